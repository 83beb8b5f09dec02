"""What no driver explains, as lines through knots that wander about zero. Being linear, they need no search."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.interpolate import BSpline
from scipy.sparse import csr_array

from wellcast.arrays import Floats
from wellcast.hydrology.aquifer import DRIFT_MEMORY
from wellcast.records.observed import Observed


@dataclass(frozen=True)
class Drift:
    """Sizes are in standard deviations of the level, and memories in years."""

    knots: Floats
    basis: csr_array  # (reading, knot)
    precision: Floats  # (knot, knot), of the prior

    @classmethod
    def lasting(cls, observed: Observed, per_year: float) -> Self:
        """Slow change in the aquifer or its surroundings, which a simulation carries on."""
        return cls._under(observed, per_year, size=0.35, memory=DRIFT_MEMORY, knots_a_year=1)

    @classmethod
    def passing(cls, observed: Observed, per_year: float) -> Self:
        """Errors that last for months. Allowed for, they count once and not at each of their readings."""
        return cls._under(observed, per_year, size=0.12, memory=0.5, knots_a_year=min(per_year / 3, 4))

    @classmethod
    def _under(cls, observed: Observed, per_year: float, size: float, memory: float, knots_a_year: float) -> Self:
        first, last = observed.at[[0, -1]]
        knots = np.linspace(first, max(last, first + 1), max(round(knots_a_year * (last - first) / per_year), 1) + 1)
        covariance = size**2 * np.exp(-np.abs(knots - knots[:, None]) / per_year / memory)
        return cls(knots, BSpline.design_matrix(observed.at, np.pad(knots, 1, "edge"), 1), np.linalg.inv(covariance))
