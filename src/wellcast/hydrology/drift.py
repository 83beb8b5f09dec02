"""Slow change that no driver explains."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wellcast.arrays import Floats, interpolation
from wellcast.hydrology.aquifer import DRIFT_MEMORY
from wellcast.records.observed import Observed

_SIZE = 0.35  # in standard deviations of the level


@dataclass(frozen=True)
class Drift:
    """A line through yearly knots, expected to wander about zero. Being linear, it is solved for directly."""

    knots: Floats
    basis: Floats  # (reading, knot)
    precision: Floats  # (knot, knot), of the prior

    @classmethod
    def under(cls, observed: Observed, per_year: float) -> Self:
        first, last = observed.at[[0, -1]]
        knots = np.linspace(first, max(last, first + 1), max(round((last - first) / per_year), 1) + 1)
        covariance = _SIZE**2 * np.exp(-np.abs(knots - knots[:, None]) / per_year / DRIFT_MEMORY)
        return cls(knots, interpolation(observed.at, knots), np.linalg.inv(covariance))
