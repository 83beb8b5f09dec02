"""How a simulation's departure from the readings carries on, so that a forecast starts from the latest of them."""

import numpy as np

from wellcast.arrays import Floats
from wellcast.features.memories import fading_mean
from wellcast.models.arma import continued, search_orders
from wellcast.models.protocol import State
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed

_LATEST = 1000  # steps
_LASTING, _HALF_LIFE = 0.7, 2.0  # a share, and years


def learn_departures(errors: Floats, observed: Observed) -> State:
    series = _every_step(errors, observed)
    best = search_orders(series, np.isin(observed.at[-1] + np.arange(1 - len(series), 1), observed.at), max_order=3)
    return {"ar": best.ar, "ma": best.ma}


def carry_on(state: State, errors: Floats, observed: Observed, forcing: Forcing) -> Floats:
    """The expected departure on each step after the last reading. Part of the last years' mean is there to stay."""
    series = _every_step(errors, observed)
    lasting = _LASTING * fading_mean(series, _HALF_LIFE * forcing.per_year)[-1]
    return (
        lasting
        + continued(state["ar"], state["ma"], series - lasting, len(forcing) - 1 - observed.at[-1])[len(series) :]
    )


def _every_step(errors: Floats, observed: Observed) -> Floats:
    first = min(max(observed.at[0], observed.at[-1] - _LATEST), observed.at[-12:][0])
    return np.interp(np.arange(first, observed.at[-1] + 1), observed.at, errors)
