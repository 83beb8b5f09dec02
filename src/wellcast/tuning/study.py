"""One ask-and-tell interface over every search."""

import math
import time
from collections.abc import Hashable, Sequence

import numpy as np

from wellcast.errors import InputError, choose
from wellcast.tuning.batches import Batch
from wellcast.tuning.budget import Budget
from wellcast.tuning.record import Outcome, Trial, Tuning
from wellcast.tuning.searches import Annealing, Genetic, ParticleSwarm, RandomSearch, Search
from wellcast.tuning.space import Settings, Space

METHODS: dict[str, type[Search]] = {"pso": ParticleSwarm, "ga": Genetic, "annealing": Annealing, "random": RandomSearch}
_MOST_REPEATS = 500  # proposals in a row with nothing new: the space is used up, or the search has come to rest


class Study:
    """Call `ask` for candidates never tried before and `tell` their errors, until `ask` returns none.

    `start` lists settings to try first, such as a model's defaults. The population never follows the number of
    cores, so a seed gives the same search on any machine.

    >>> from wellcast.tuning import Integer
    >>> study = Study({"units": Integer(1, 40)}, "ga", Budget(trials=30))
    >>> while candidates := study.ask():
    ...     study.tell([abs(settings["units"] - 17) for settings in candidates])
    >>> study.result().best.settings
    {'units': 17}
    """

    def __init__(
        self,
        space: Space,
        method: str,
        budget: Budget,
        *,
        seed: int = 0,
        population: int | None = None,
        start: Sequence[Settings] = (),
    ) -> None:
        self.space, self.method, self.budget = space, choose("tuning method", method, METHODS), budget
        self.best_error = math.inf
        random = np.random.default_rng(seed)
        first = random.random((max(population or self._usual_population(), len(start)), len(space)))
        for point, settings in zip(first, start, strict=False):
            point[:] = np.clip([kind.position(settings[name]) for name, kind in space.items()], 0, 1)
        self._search = METHODS[self.method](first, random)
        self._trials: dict[tuple[Hashable, ...], Trial] = {}
        self._proposed: list[tuple[Hashable, ...]] = []
        self._asked: list[tuple[Hashable, ...]] = []
        self._generations = self._stalled = self._repeats = 0
        self._error_to_beat = math.inf
        self._began, self._seconds = time.monotonic(), 0.0
        self._stopped_by = ""

    def ask(self) -> list[Settings]:
        while not self._asked and not self._stopped_by:
            self._proposed = [
                tuple(kind.value(position) for kind, position in zip(self.space.values(), point, strict=True))
                for point in self._search.ask().tolist()
            ]
            new = [values for values in dict.fromkeys(self._proposed) if values not in self._trials]
            self._asked = new[: self.budget.trials - len(self._trials)] if self.budget.trials else new
            if not new:
                self.tell([])
        return [dict(zip(self.space, values, strict=True)) for values in self._asked]

    def tell(self, errors: Sequence[float | Outcome]) -> None:
        """Take one error for each candidate of the last `ask`. One that is not finite marks a diverged trial."""
        before, self._seconds = self._seconds, time.monotonic() - self._began
        self._generations += 1
        for values, told in zip(self._asked, errors, strict=True):
            outcome = told if isinstance(told, Outcome) else Outcome(told)
            error = float(outcome.error) if math.isfinite(outcome.error) else math.inf
            settings = dict(zip(self.space, values, strict=True)) | outcome.found
            self._trials[values] = Trial(settings, error, self._generations, self._seconds)
            self.best_error = min(self.best_error, error)
        self._count_stall()
        self._asked = []
        spent = self.budget.spent(len(self._trials), 2 * self._seconds - before, self._generations)
        self._stopped_by = self._reason_to_stop(spent)
        if not self._stopped_by:
            self._search.tell(np.array([self._trials[values].error for values in self._proposed]), max(spent.values()))

    def result(self) -> Tuning:
        if math.isinf(self.best_error):
            raise InputError(f"All {len(self._trials)} trials of the search diverged. Narrow the settings' ranges.")
        return Tuning(self.method, tuple(self._trials.values()), self._stopped_by)

    def _usual_population(self) -> int:
        if self.method == "annealing":
            return 2
        return 2 * min(max(round(math.sqrt(self.budget.trials or 100) / 2.5), 2), 15)

    def _count_stall(self) -> None:
        self._repeats = 0 if self._asked else self._repeats + len(self._proposed)
        self._stalled += len(self._proposed)
        if self.best_error < self._error_to_beat:
            self._stalled = 0
            self._error_to_beat = self.best_error - self.budget.tolerance * abs(self.best_error)

    def _reason_to_stop(self, spent: dict[str, float]) -> str:
        reached = {name: share >= 1 for name, share in spent.items()}
        reached["stall"] = self._stalled >= (self.budget.stall or math.inf)
        reached["exhaustion"] = self._repeats >= _MOST_REPEATS
        return next((name for name, is_reached in reached.items() if is_reached), "")


def tune(
    evaluate: Batch,
    space: Space,
    method: str,
    budget: Budget,
    *,
    seed: int = 0,
    population: int | None = None,
    start: Sequence[Settings] = (),
) -> Tuning:
    """Run a `Study` to its end, giving each generation to `evaluate`.

    >>> from wellcast.tuning import Real, each
    >>> error = each(lambda settings: (settings["rate"] - 0.3) ** 2)
    >>> round(tune(error, {"rate": Real(0, 1)}, "pso", Budget(trials=100)).best.settings["rate"], 1)
    0.3
    """
    study = Study(space, method, budget, seed=seed, population=population, start=start)
    while candidates := study.ask():
        study.tell(evaluate(candidates))
    return study.result()
