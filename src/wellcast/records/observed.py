"""One well's readings beside its forcing, each weighted by the time that it stands for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask
from wellcast.records.forcing import Forcing

_LONGEST_SHARE = 0.25  # years that one reading can stand for
_HALF_LIFE = 20.0  # years after which a reading counts half


@dataclass(frozen=True)
class Observed:
    at: Ints  # positions in the forcing, rising
    level: Floats
    years: Floats  # so that a year of logger readings counts as much as a year of manual ones

    @classmethod
    def of(cls, levels: Floats, start: int, forcing: Forcing) -> Self:
        """From a (step,) row that begins at step `start`, with NaN where there is no reading."""
        at = np.flatnonzero(~np.isnan(levels)) + start - forcing.start
        at = at[(at >= 0) & (at < len(forcing))]
        waits = np.diff(at, prepend=-np.inf, append=np.inf) / forcing.per_year
        shorter = np.minimum(np.minimum(waits[:-1], waits[1:]), _LONGEST_SHARE)
        years = np.minimum((waits[:-1] + waits[1:]) / 2, np.minimum(2 * shorter, _LONGEST_SHARE))
        return cls(at, levels[at + forcing.start - start], years * (1 - 0.95 * forcing.guessed[at]))

    def __len__(self) -> int:
        return len(self.at)

    def keep(self, kept: Mask | Ints) -> Self:
        return replace(self, at=self.at[kept], level=self.level[kept], years=self.years[kept])

    def evenly(self) -> Ints:
        """As many picks as there are readings, spread evenly over the time that they stand for."""
        return np.searchsorted(np.cumsum(self.years), (np.arange(len(self)) + 0.5) / len(self) * self.years.sum())

    def blocks(self, count: int) -> Ints:
        """Each reading's number among `count` runs that stand for equal times."""
        middle = (np.cumsum(self.years) - self.years / 2) / self.years.sum()
        return np.unique((count * middle).astype(int), return_inverse=True)[1]

    def weights(self, per_year: float) -> Floats:
        """In years, less for readings long before the last: aquifers and their surroundings change."""
        return self.years * 0.5 ** ((self.at[-1] - self.at) / per_year / _HALF_LIFE)
