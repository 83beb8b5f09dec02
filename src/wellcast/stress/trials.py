"""Which rows train, validate and test, and what a tested procedure leaves behind."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.scoring.classes import deal
from wellcast.stress.sample import Sample
from wellcast.stress.verdict import Classifier

FOLDS = 5
_ENOUGH_TO_VALIDATE = 1400  # rows; a long table needs only one of its folds


class Trial(NamedTuple):
    train: Mask
    test: Mask


class Tested(NamedTuple):
    """Predictions for the tested rows, each from a model that had no sight of it."""

    probabilities: Floats
    said: Ints


@dataclass(frozen=True)
class Assessment:
    classifier: Classifier  # trained on every row
    trials: list[Trial]
    tried: list[Classifier]  # one for each trial
    results: dict[str, Tested]  # by model; the procedure's own comes first
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    untrained: Mask | None = None  # rows that a recipe declined to train on

    @property
    def rows(self) -> Ints:
        """The tested rows, in the order of `results`."""
        return np.concatenate([np.flatnonzero(trial.test) for trial in self.trials])

    @property
    def own(self) -> Tested:
        return next(iter(self.results.values()))


def folds_of(sample: Sample, seed: int, unseen: Mask | None = None) -> Ints:
    """The labels of `unseen` rows have no say in it."""
    labels = sample.labels if unseen is None else np.where(unseen, sample.classes, sample.labels)
    return deal(labels, sample.groups, FOLDS, seed)


def plan(folds: Ints, latest: Mask | None = None, held_out: int = 1, rotate: bool = True) -> list[Trial]:
    """Test on `held_out` folds at a time: each in turn, or only the first. With none, time alone divides the rows.

    Where `latest` marks the last assessment, only it is tested, and only the earlier ones train.
    """
    past, next_time = (np.ones(len(folds), bool),) * 2 if latest is None else (~latest, latest)
    if not held_out:
        return [Trial(past, next_time)]
    parts = [folds == fold for fold in np.unique(folds)] if rotate else [folds < held_out]
    trials = [Trial(past & ~part, next_time & part) for part in parts]
    return [trial for trial in trials if trial.test.any() and trial.train.any()]


def validation_parts(folds: Ints, train: Mask) -> list[Mask]:
    """Folds validate each other in pairs where they can: the fit without both then serves two trials."""
    present = np.unique(folds[train])
    if len(present) < 2:  # one group is all there is to train on
        return [train & (np.cumsum(train) % 2 == 0)]
    absent = next((fold for fold in range(FOLDS) if fold not in present), 1)
    order = sorted(
        present, key=lambda fold: (fold != absent ^ 1, min((fold - absent) % FOLDS, (absent - fold) % FOLDS))
    )
    parts = [train & (folds == fold) for fold in order]
    return parts[: 1 + int(np.searchsorted(np.cumsum([part.sum() for part in parts]), _ENOUGH_TO_VALIDATE))]


def likeliest(probabilities: Floats) -> Tested:
    return Tested(probabilities, probabilities.argmax(axis=1))


def majority(sample: Sample, trials: list[Trial]) -> Tested:
    """The commonest class of the training rows, with their class shares as the probabilities."""
    return likeliest(np.vstack([np.tile(sample.rows(train).shares, (test.sum(), 1)) for train, test in trials]))
