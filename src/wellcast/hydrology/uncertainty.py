"""How well a record settles the parameters, for the uncertainty of a scenario's change."""

import numpy as np
from scipy.linalg import block_diag

from wellcast.arrays import Floats
from wellcast.hydrology.aquifer import Aquifer
from wellcast.hydrology.drift import Drift
from wellcast.hydrology.parameters import priors
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed

_TREND_DOUBT = 10.0  # standard deviations of the level over the whole record: all but free


def parameter_covariance(aquifer: Aquifer, forcing: Forcing, observed: Observed) -> Floats:
    """The model is linearised, with a free trend beside the drift that could explain the same decline.

    Errors that persist count as fewer, independent ones. How far the parameters would move to make room for
    that trend is added to their doubt.
    """
    errors = (observed.level - aquifer.run(forcing).level[observed.at]) / aquifer.spread
    drift, (expected, doubt, *_) = Drift.under(observed, forcing.per_year), priors(forcing.roles)
    trend = np.linspace(-0.5, 0.5, len(drift.knots))
    columns = np.column_stack(
        [aquifer.gradient(forcing)[observed.at] / aquifer.spread, drift.basis, drift.basis @ trend]
    )
    variance = np.average(errors**2, weights=observed.years) + 1e-6
    weights = np.minimum(observed.years / _persistence(errors, observed, forcing.per_year), 1) / variance
    prior = block_diag(np.diag(doubt**-2), drift.precision.astype(float), [_TREND_DOUBT**-2])
    covariance = np.linalg.inv((columns.T * weights) @ columns + prior)

    own = slice(len(expected))
    shift = covariance[own, -1] * (trend @ drift.precision @ aquifer.drift)
    return covariance[own, own] + np.outer(shift, shift)


def _persistence(errors: Floats, observed: Observed, per_year: float) -> float:
    """The years that hold one independent error, from the autocorrelation of quarterly means."""
    quarter = np.unique((4 * observed.at / per_year).astype(int), return_inverse=True)[1]
    years = np.bincount(quarter, observed.years)
    means = np.bincount(quarter, observed.years * errors) / years
    carried = np.clip(means[1:] @ means[:-1] / (means @ means + 1e-12), 0, 0.95)
    share = np.average(means**2, weights=years) / (np.average(errors**2, weights=observed.years) + 1e-12)
    return max(float(share * (1 + carried) / (1 - carried) / 4), 1 / 52)
