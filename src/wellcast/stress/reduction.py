"""The `india` recipe's table: filled, standardised, thinned by VIF, and approximated at a low rank."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Ints, known_or, known_quantile
from wellcast.features.collinearity import select_by_vif
from wellcast.features.low_rank import low_rank_projection

RANK = 3
_COLUMNS_A_RANK = 4


@dataclass(frozen=True)
class Standardiser:
    median: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def fit(cls, values: Floats) -> Self:
        median = known_or(known_quantile(values.T, 0.5), 0)
        filled = known_or(values, median)
        return cls(median, filled.mean(axis=0), np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1))

    def of(self, values: Floats) -> Floats:
        return np.clip((known_or(values, self.median) - self.mean) / self.spread, -1e3, 1e3)


@dataclass(frozen=True)
class Reduction:
    standardiser: Standardiser
    kept: Ints
    projection: Floats  # the identity for the plain table

    @classmethod
    def fit(cls, values: Floats, rank: int | None, seed: int) -> Self:
        """Without a rank the table stays plain."""
        standardiser = Standardiser.fit(values)
        table = standardiser.of(values)
        kept = select_by_vif(table).kept
        kept = kept if kept.size else np.zeros(1, int)
        return cls(standardiser, kept, np.eye(len(kept)) if rank is None else approximation(table[:, kept], rank, seed))

    def of(self, values: Floats) -> Floats:
        return self.standardiser.of(values)[:, self.kept] @ self.projection


def approximation(table: Floats, rank: int, seed: int) -> Floats:
    # Standardised columns all have the same norm, so taking the largest would be an accident of rounding.
    return low_rank_projection(table, rank, _COLUMNS_A_RANK * rank, np.random.default_rng(seed))
