"""Labelled rows, as every learner takes them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Sample:
    values: Floats  # (row, attribute); NaN is missing, and text is a code from zero
    is_text: Mask  # by attribute
    labels: Ints
    groups: Ints  # rows of one group stay on one side of every split
    classes: int
    ordered: int  # this many of the first classes run from the least to the most stressed

    def __len__(self) -> int:
        return len(self.labels)

    def rows(self, chosen: Mask | Ints) -> Self:
        return replace(self, values=self.values[chosen], labels=self.labels[chosen], groups=self.groups[chosen])

    def at_most(self, count: int, seed: int) -> Self:
        return self.rows(np.sort(np.random.default_rng(seed).permutation(len(self))[:count]))

    def without(self, attributes: list[int]) -> Self:
        """Blanked rather than removed, so that the others keep their numbers."""
        return replace(self, values=np.where(np.isin(np.arange(len(self.is_text)), attributes), np.nan, self.values))

    def holding(self, numbers: Floats) -> Self:
        return replace(self, values=numbers, is_text=np.zeros(numbers.shape[1], bool))

    @property
    def shares(self) -> Floats:
        return np.bincount(self.labels, minlength=self.classes) / len(self)


class Model(Protocol):
    def probabilities(self, values: Floats) -> Floats:
        """From (row, input) to (row, class)."""


Learner = Callable[[Sample, int], Model]  # from numeric rows and a seed
