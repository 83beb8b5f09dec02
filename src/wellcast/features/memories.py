"""Drivers as an aquifer might remember them: means over ever longer pasts."""

import numpy as np

from wellcast.arrays import Floats
from wellcast.records.forcing import WEATHER, Forcing

_HALF_LIVES = (3, 10, 30, 90, 270)  # days
_LAGS = (1, 7, 30)  # steps


def fading_mean(values: Floats, half_life: float, start: Floats | float = 0.0) -> Floats:
    """Along the first axis, with the half-life in steps.

    >>> fading_mean(np.array([2.0, 2.0]), half_life=1)
    array([1. , 1.5])
    """
    from scipy.signal import lfilter

    kept = 0.5 ** (1 / half_life)
    return start + lfilter([1 - kept], [1, -kept], values - start, axis=0)


def natural_drivers(forcing: Forcing) -> Floats:
    """(time, column): every driver but pumping, with the gauges of each kind of weather averaged."""
    weather = [series for role in WEATHER if (series := forcing.mean_of(role)) is not None]
    return np.column_stack([*weather, forcing.of("stage"), forcing.of("other")])


def memories(values: Floats, forcing: Forcing) -> Floats:
    """(time, memory and column): today's values, then their fading means."""
    step = forcing.calendar.step
    start = values[: step.season].mean(axis=0)
    lives = [days / step.days for days in _HALF_LIVES if days > step.days * 0.7]
    return np.column_stack([values, *(fading_mean(values, life, start) for life in lives)])


def lagged_inputs(forcing: Forcing) -> Floats:
    """(time, input) as in the Tailan paper: every driver, rain and pumping earlier, and temperature times rain."""
    rain, temperature = forcing.mean_of("rain"), forcing.mean_of("temperature")
    pumping = forcing.of("pumping").sum(axis=1) if "pumping" in forcing.roles else None
    key = [series for series in (rain, pumping) if series is not None]
    lagged = [series[np.maximum(np.arange(len(series)) - lag, 0)] for series in key for lag in _LAGS]
    product = [] if rain is None or temperature is None else [rain * temperature]
    return np.column_stack([natural_drivers(forcing), *key[rain is not None :], *lagged, *product])
