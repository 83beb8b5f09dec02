"""The default: validate every learner, blend and calibrate them, and test that whole procedure on other rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.parallel import Workers
from wellcast.scoring.classes import brier
from wellcast.stress.panel import LEARNERS, STACK, Panel
from wellcast.stress.sample import Sample
from wellcast.stress.trials import FOLDS, Assessment, Tested, Trial, likeliest, validation_parts
from wellcast.stress.verdict import Classifier, Verdict


def assess(
    sample: Sample, folds: Ints, trials: list[Trial], names: Sequence[str], balanced: bool, seed: int, workers: Workers
) -> Assessment:
    """Nested cross-validation: a trial's members, weights, calibration and stakes come from its training rows."""
    trainings = [*(trial.train for trial in trials), np.ones(len(sample), bool)]
    checks = [validation_parts(folds, train) for train in trainings]
    if len(trials) == FOLDS and all((~trial.train == trial.test).all() for trial in trials):
        checks[-1] = [trial.test for trial in trials]  # those fits are made in any case
    fits = _Fits(sample, seed, workers, {train.tobytes() for train in trainings})

    # Whatever is needed in any case goes into one round, which keeps every core busy.
    compared = [name for name in names if name != STACK]
    wanted = [(train, compared) for train in reversed(trainings)]
    for train, (first, *others) in zip(trainings, checks, strict=True):
        wanted += [(train & ~first, list(names)), *((train & ~part, compared) for part in others)]
    fits.ensure("Trying the models", wanted)
    auditions = [fits.opinions(train, parts[:1], names) for train, parts in zip(trainings, checks, strict=True)]
    entrants = [_entrants(*audition) for audition in auditions]
    rounds = list(zip(trainings, checks, entrants, strict=True))
    fits.ensure("Validating", [(train & ~part, entered) for train, parts, entered in rounds for part in parts])
    verdicts = [Verdict.fit(*fits.opinions(*each), balanced) for each in rounds]

    fits.ensure("Training", [(train, verdict.weights) for train, verdict in zip(trainings, verdicts, strict=True)])
    *tried, final = (Classifier(fits.panel(t).only(v.weights), v) for t, v in zip(trainings, verdicts, strict=True))

    opinions = [fits.said(train, test) for train, test in trials]
    said = [verdict.probabilities(each) for verdict, each in zip(verdicts, opinions, strict=False)]
    decided = [verdict.decide(each) for verdict, each in zip(verdicts, said, strict=False)]
    results = {"default": Tested(np.vstack(said), np.concatenate(decided))}
    if balanced:
        results["default_likeliest"] = likeliest(np.vstack(said))
    results |= {name: likeliest(np.vstack([each[name] for each in opinions])) for name in compared}
    return Assessment(final, trials, tried, results, {"candidates": _candidates(*auditions[-1], final.verdict)})


def _entrants(opinions: dict[str, Floats], truth: Ints) -> list[str]:
    """The stack costs more than the rest together, so it goes on only if it leads on the first validation part."""
    scores = {name: brier(truth, said) for name, said in opinions.items()}
    return [name for name in scores if name != STACK or scores[name] == min(scores.values())]


def _candidates(opinions: dict[str, Floats], truth: Ints, verdict: Verdict) -> pd.DataFrame:
    rows = [(name, brier(truth, said), verdict.weights.get(name, 0.0)) for name, said in opinions.items()]
    return pd.DataFrame(rows, columns=["model", "validation_brier", "weight"])


class _Job(NamedTuple):
    rows: bytes  # a mask
    names: set[str]
    keep: bool


@dataclass
class _Fits:
    """Fits each learner once to each set of rows, and remembers what it says of all the other rows."""

    sample: Sample
    seed: int
    workers: Workers
    needed_later: set[bytes]  # the sets of rows whose models are worth their memory
    _panels: dict[bytes, Panel] = field(default_factory=dict)
    _said: dict[bytes, dict[str, Floats]] = field(default_factory=dict)

    def ensure(self, label: str, wanted: Iterable[tuple[Mask, Iterable[str]]]) -> None:
        missing: dict[bytes, set[str]] = {}
        for rows, names in wanted:
            if new := set(names) - self._said.setdefault(rows.tobytes(), {}).keys():
                missing.setdefault(rows.tobytes(), set()).update(new)
        # One task takes every stack, so that only one worker spends the time and memory that JAX needs to start.
        stacks = [_Job(key, {STACK}, key in self.needed_later) for key, names in missing.items() if STACK in names]
        trees = [[_Job(key, rest, key in self.needed_later)] for key, n in missing.items() if (rest := n - {STACK})]
        tasks = [partial(_fit_each, self.sample, jobs, self.seed) for jobs in (stacks, *trees) if jobs]
        for (key, *_), (panel, said) in zip(chain(stacks, *trees), chain(*self.workers.run(label, tasks)), strict=True):
            self._said[key] |= said
            if panel:
                earlier = self._panels.get(key, panel)
                tree_inputs = earlier.tree_inputs or panel.tree_inputs
                self._panels[key] = replace(panel, tree_inputs=tree_inputs, members=earlier.members | panel.members)

    def panel(self, rows: Mask) -> Panel:
        return self._panels[rows.tobytes()]

    def said(self, fitted: Mask, asked: Mask) -> dict[str, Floats]:
        return {name: said[asked[~fitted]] for name, said in self._said[fitted.tobytes()].items()}

    def opinions(self, train: Mask, parts: list[Mask], names: Sequence[str]) -> tuple[dict[str, Floats], Ints]:
        """What was said of each part without it, and the parts' true classes."""
        each = [self.said(train & ~part, part) for part in parts]
        truth = np.concatenate([self.sample.labels[part] for part in parts])
        return {name: np.vstack([said[name] for said in each]) for name in names}, truth


def _fit_each(sample: Sample, jobs: list[_Job], seed: int) -> list[tuple[Panel | None, dict[str, Floats]]]:
    return [_fit(sample, np.frombuffer(rows, bool), names, seed, keep) for rows, names, keep in jobs]


def _fit(sample: Sample, rows: Mask, names: set[str], seed: int, keep: bool) -> tuple[Panel | None, dict[str, Floats]]:
    panel = Panel.fit(sample.rows(rows), {name: LEARNERS[name] for name in LEARNERS if name in names}, seed)[0]
    nothing: Floats = np.zeros((0, sample.classes))
    said = dict.fromkeys(names, nothing) if rows.all() else panel.opinions(sample.values[~rows])
    return panel if keep else None, said
