"""How far a simulation may be from the readings, learnt from its errors on years that it had not seen."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from wellcast.arrays import Floats
from wellcast.features.memories import fading_mean
from wellcast.models.simulator import Basis
from wellcast.records.observed import Observed

_PROBABILITIES = np.array([0.9, 0.975])  # of the upper 80% and 95% bounds
_UNTESTED = stdtrit(6, _PROBABILITIES) / 0.92  # in mean absolute errors
_DOUBT_YEARS = 10.0  # of readings that count as much as that
_DRIFT_ALLOWANCE = 2.0  # times the variance that the fitted drift gains a year, which its prior has smoothed
_REFIT_GAIN = 0.92  # the final fit has more years than those whose errors were seen, and errs less
_GUESS_ERROR = 0.8  # standard deviations of the level, when a driver that matters is made up


class Setting(NamedTuple):
    """What the size of an error depends on. Series are (time,)."""

    traits: Floats  # (time, trait): how high the water stands, and the season
    drift: Floats  # the variance that unexplained drift has added since the nearest reading
    guessing: Floats  # the variance that made-up drivers add

    @classmethod
    def of(cls, basis: Basis, observed: Observed) -> Self:
        forcing, aquifer, time = basis.forcing, basis.aquifer, np.arange(len(basis.forcing))
        after = np.minimum(np.searchsorted(observed.at, time), len(observed) - 1)
        nearest = np.minimum(np.abs(observed.at[after] - time), np.abs(time - observed.at[np.maximum(after - 1, 0)]))
        rate = np.mean(np.diff(aquifer.drift) ** 2 / np.diff(aquifer.drift_at))
        natural = basis.features[:, 0]
        height = np.clip((natural - natural[observed.at].mean()) / (natural[observed.at].std() + 1e-6), -2.5, 2.5)
        angle = 2 * np.pi * forcing.year_share
        guessed = np.maximum(fading_mean(forcing.guessed, forcing.per_year / 4), forcing.guessed / 4)
        return cls(
            np.column_stack([np.ones(len(time)), height, height**2 / 2, np.cos(angle), np.sin(angle)]),
            _DRIFT_ALLOWANCE * aquifer.spread**2 * rate * nearest,
            (_GUESS_ERROR * aquifer.spread) ** 2 * guessed,
        )

    def at(self, positions: np.ndarray) -> "Setting":
        return Setting._make(series[positions] for series in self)


@dataclass(frozen=True)
class Errors:
    coefficients: Floats  # of the logarithm of the mean absolute error, on the traits
    reach: Floats  # of the 80% and 95% bounds, in those

    @classmethod
    def learn(cls, errors: Floats, setting: Setting, years: Floats) -> Self:
        """`errors` are the absolute ones; `years` are the times that they stand for."""
        usual = max(float(np.average(errors, weights=years)), 1e-6)
        errors, coefficients = np.minimum(errors, 6 * usual), np.zeros(setting.traits.shape[1])
        coefficients[0], ridge = np.log(usual), np.diag([1e-6, *[_DOUBT_YEARS] * (len(coefficients) - 1)])
        weighted = setting.traits.T * years
        for _ in range(12):  # Fisher scoring for an exponential likelihood
            own = np.exp(2 * setting.traits @ coefficients)
            size = np.sqrt(own + np.minimum(setting.drift + setting.guessing, 3 * own))
            pull = weighted @ (errors / size - 1) - ridge @ (coefficients * (np.arange(len(coefficients)) > 0))
            coefficients += np.linalg.solve(weighted @ setting.traits + ridge, pull)
        seen = np.quantile(errors / size, 2 * _PROBABILITIES - 1, weights=years, method="inverted_cdf")
        belief = years.sum() / (years.sum() + _DOUBT_YEARS)
        # Few years have shown only part of what can happen.
        return cls(
            coefficients, (belief * seen + (1 - belief) * _UNTESTED) * _REFIT_GAIN * np.sqrt(1 + 2 / years.sum())
        )

    def half_widths(self, setting: Setting, other_variance: Floats | float = 0.0) -> Floats:
        """(80% or 95%, time)."""
        variance = np.exp(2 * setting.traits @ self.coefficients) + setting.drift + setting.guessing
        return self.reach[:, None] * np.sqrt(variance + other_variance)


def bounds_around(level: Floats, half_widths: Floats) -> Floats:
    """(bound, time), in the order of `BOUNDS`."""
    return level + np.repeat(half_widths, 2, axis=0) * np.array([-1, 1, -1, 1])[:, None]
