"""Any model, with its settings searched on the last part of its training record and then fitted to all of it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wellcast.models.fitted import NUMERICAL_FAILURES, Fitted
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.models.states import as_row, own_state, with_shapes
from wellcast.models.validation import Stage, Staged, Validation
from wellcast.parallel import Workers
from wellcast.records.cleaning import History
from wellcast.records.steps import Step
from wellcast.tuning import METHODS, Budget, Choice, Outcome, Real, Settings, Tuning, tune
from wellcast.tuning.pruning import Pruner

USUAL_TRIALS = 12
_SEARCH = "search."  # begins the names of the state's record of the trials: their errors, and each setting


@dataclass(frozen=True)
class Tuned(Model):
    """One search for each well, or for the network if the model is not a per-well one.

    A record too short to spare a validation period keeps the model's own settings.
    """

    model: Model
    method: str
    trials: int | None = None
    minutes: float | None = None
    cores: int = 1  # candidates evaluated at once; it changes no result

    @property
    def per_well(self) -> bool:  # type: ignore[override]
        return self.model.per_well

    @property
    def trust(self) -> float:  # type: ignore[override]
        return self.model.trust

    @property
    def sizes_errors(self) -> bool:  # type: ignore[override]
        return self.model.sizes_errors

    def needs(self, step: Step) -> Needs:
        return self.model.needs(step)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        validation = Validation.of(history, horizon, self.needs(history.step)) if history.wells else None
        record = self._encoded(self.search(validation, seed)) if validation else {}
        while True:
            model, errors = self.chosen(record), record.get(_SEARCH + "error", np.empty(0))
            state = model.fit(history, horizon, seed)
            if np.isfinite(errors).sum() < 2 or _is_sound(model, state, history, horizon):
                return with_shapes(state | record) if self.per_well else state | record
            errors[errors.argmin()] = np.inf  # it diverged on the longer record, so the runner-up takes its place

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        if not self.per_well:
            return self.chosen(state).predict(_untuned(state), history, horizon)
        levels = []
        for row in range(len(history.wells)):
            own, well = own_state(state, row), history.select(np.array([row]))
            levels.append(self.chosen(own).predict(as_row(_untuned(own)), well, horizon).level)
        return Prediction(np.concatenate(levels))

    def search(self, validation: Validation, seed: int) -> Tuning:
        trials = self.trials or (None if self.minutes else USUAL_TRIALS)
        budget = Budget(trials, self.minutes, stall=max((trials or 0) // 2, 12))
        space, pruner = self.model.space, Pruner()

        def evaluate(candidates: list[Settings]) -> list[Outcome]:
            tasks = [partial(self._trial, validation, seed, pruner, settings) for settings in candidates]
            # Processes, since the threads of one would queue for its JAX device.
            courses = Workers(self.cores).run("Tuning", tasks) if self.cores > 1 else [task() for task in tasks]
            pruner.learn([[outcome.error for outcome in course] for course in courses])
            return [min(course, key=lambda outcome: outcome.error) for course in courses]

        own = {name: getattr(self.model, name) for name in space}
        # Two methods with one seed would spend their first generation on the same candidates.
        return tune(evaluate, space, self.method, budget, seed=seed + list(METHODS).index(self.method), start=[own])

    def trials_of(self, state: State) -> pd.DataFrame:
        """A row for each trial that one search's state records: its error (NaN if it diverged) and its settings."""
        columns = {name.removeprefix(_SEARCH): values for name, values in state.items() if name.startswith(_SEARCH)}
        errors = columns.pop("error", np.empty(0))
        settings = {name: [self._decoded(name, value) for value in values] for name, values in columns.items()}
        return pd.DataFrame({"error": np.where(np.isinf(errors), np.nan, errors), **settings})

    def _trial(self, validation: Validation, seed: int, pruner: Pruner, settings: Settings) -> list[Outcome]:
        course: list[Outcome] = []
        try:
            for found, levels in _stages(_with(self.model, settings), validation, seed):
                error = validation.error(levels)
                course.append(Outcome(error if math.isfinite(error) else math.inf, found))
                if pruner.hopeless([outcome.error for outcome in course]):
                    break
        except NUMERICAL_FAILURES:
            course.append(Outcome(math.inf))
        return course

    def _encoded(self, tuning: Tuning) -> State:
        def number(name: str, value: Any) -> float:
            kind = self.model.space.get(name)
            return kind.options.index(value) if isinstance(kind, Choice) else value

        columns = {
            name: [number(name, trial.settings.get(name, getattr(self.model, name))) for trial in tuning.trials]
            for name in tuning.best.settings
        }
        columns["error"] = [trial.error for trial in tuning.trials]
        return {_SEARCH + name: np.array(values, float) for name, values in columns.items()}

    def _decoded(self, name: str, number: float) -> Any:
        kind = self.model.space.get(name)
        if isinstance(kind, Choice):
            return kind.options[int(number)]
        return float(number) if isinstance(kind, Real) else int(number)

    def chosen(self, state: State) -> Model:
        """The model with the settings that won the search which `state` records."""
        if _SEARCH + "error" not in state:
            return self.model
        best = state[_SEARCH + "error"].argmin()
        names = {name.removeprefix(_SEARCH) for name in state if name.startswith(_SEARCH)} - {"error"}
        return _with(self.model, {name: self._decoded(name, state[_SEARCH + name][best]) for name in names})


def _stages(model: Model, validation: Validation, seed: int) -> Iterator[Stage]:
    if isinstance(model, Staged):
        yield from model.stages(validation, seed)
    else:
        pasts, rows = validation.pasts, np.arange(len(validation.history.wells))
        fitted = Fitted.fit(model, pasts[0], validation.horizon, seed)
        yield Stage({}, np.stack([fitted.predict(past, validation.horizon, rows)[0] for past in pasts]))


def _is_sound(model: Model, state: State, history: History, horizon: int) -> bool:
    level = model.predict(as_row(state) if model.per_well else state, history, horizon).level
    return bool(np.isfinite(level).any())


def _with(model: Any, settings: Settings) -> Model:
    return replace(model, **settings)


def _untuned(state: State) -> State:
    return {name: array for name, array in state.items() if not name.startswith(_SEARCH)}
