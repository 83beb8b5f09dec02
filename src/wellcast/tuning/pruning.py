"""Ending a hopeless trial early, by the median rule of Golovin et al. (2017)."""

import math
from collections.abc import Sequence

import numpy as np


class Pruner:
    """Judges a trial's course: its validation errors so far, stage by stage.

    It knows only finished generations, so the order in which a generation's trials run changes nothing.

    >>> pruner = Pruner()
    >>> pruner.learn([[0.9, 0.5], [0.8, 0.6], [1.0, 0.9]])
    >>> pruner.hopeless([1.2, 0.55]), pruner.hopeless([1.2, 0.7])
    (False, True)
    """

    def __init__(self, grace: int = 2, patience: int = 4) -> None:
        """A trial is not compared with others before `grace` stages, and ends after `patience` without a gain."""
        self.grace, self.patience = grace, patience
        self._courses: list[Sequence[float]] = []

    def learn(self, courses: Sequence[Sequence[float]]) -> None:
        self._courses += courses

    def hopeless(self, course: Sequence[float]) -> bool:
        if math.isinf(course[-1]) or len(course) - 1 - np.argmin(course) >= self.patience:
            return True
        others = [min(other[: len(course)]) for other in self._courses]
        return len(course) >= self.grace and bool(others) and bool(min(course) > np.median(others))
