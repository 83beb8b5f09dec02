"""The physical model's parameters, and what is believed of them before a well's readings are seen.

Gains are in standard deviations of the well's level. None can be negative, which fixes the sign of every
response. Memories are logarithms of years, and the other names that begin with `log_` say so themselves.
"""

from math import inf, log
from typing import Any, NamedTuple

import numpy as np

from wellcast.arrays import Floats


class Prior(NamedTuple):
    centre: float
    spread: float
    low: float = -inf
    high: float = inf


def _memory(years: float, spread: float = 1.5) -> Prior:
    return Prior(log(years), spread, log(1e-4), log(30))


WEATHER = {
    "freezing": Prior(0, 1.5, -6, 6),  # degrees Celsius
    "log_melt": Prior(log(3), 0.6, -2, 3),  # mm a degree and day
    "log_crop": Prior(0, 0.4, -2, 1.5),  # actual over given potential evaporation
    "crop_cos": Prior(0, 0.4, -2, 2),
    "crop_sin": Prior(0, 0.4, -2, 2),
    "log_capacity": Prior(log(100), 1.2, 0, 8),  # of the soil, in mm
    "log_sharpness": Prior(log(4), 0.7, 0.05, 3.5),  # of its spilling
    "bypass": Prior(0.1, 0.3, 0, 1),  # the share of rain that the soil does not hold up
    "uptake": Prior(0.2, 0.5, 0, 2),  # the share of unmet evaporation that groundwater supplies
    "delay": _memory(0.02),
    "quick_memory": _memory(0.03),
    "main_memory": _memory(0.3),
    "slow_memory": _memory(3, 1),
    "quick_gain": Prior(0.1, 1, 0),
    "main_gain": Prior(0.8, 3, 0),
    "slow_gain": Prior(0.2, 1, 0),
    "drain_level": Prior(0.5, 1.5),
    "drain_rate": Prior(0, 30, 0),  # a year
    "ceiling": Prior(2, 0.7),
    "log_above": Prior(-2, 1, -5, 2),  # the slope beyond the ceiling
    "floor": Prior(-1, 1.5),
    "log_below": Prior(0, 1, -5, 2),
    "datum": Prior(0, 30),
}
# Water seldom stands far above its highest on record, unless pumping has held it down all along.
_IF_PUMPED = {"ceiling": Prior(1, 1.5), "log_above": Prior(0, 1, -5, 2)}
EACH_SOURCE = {  # for each well field, and each river gauge
    "gain": Prior(0, 10, 0),
    "memory": _memory(0.2),
    "source_delay": _memory(0.02),
    "prompt": Prior(0.3, 0.5, 0, 1),  # the share of the direct response that comes after the delay alone
    "shared": Prior(0.5, 0.3, 0, 1),  # the share that acts through the main reservoir, and so captures its drainage
}


def priors(roles: tuple[str, ...]) -> Floats:
    """(centre, spread, low or high; parameter), for a forcing with columns of these roles."""
    weather, sources = (
        WEATHER | (_IF_PUMPED if "pumping" in roles else {}),
        roles.count("pumping") + roles.count("stage"),
    )
    return np.array([*weather.values(), *(prior for prior in EACH_SOURCE.values() for _ in range(sources))]).T


def first_guess(roles: tuple[str, ...]) -> Floats:
    """The priors' centres, but off the bounds where a gain of zero would leave its memory without a gradient."""
    guess = priors(roles)[0].copy()
    guess[list(WEATHER).index("drain_rate")] = 1
    by_name(*np.split(guess, [len(WEATHER)]))["gain"][:] = 0.5
    return guess


def by_name(weather: Any, sources: Any) -> dict[str, Any]:
    """Numbers for the weather's parameters, and (source,) arrays for the others."""
    each = sources.reshape(len(EACH_SOURCE), len(sources) // len(EACH_SOURCE))
    return dict(zip(WEATHER, weather, strict=True)) | dict(zip(EACH_SOURCE, each, strict=True))
