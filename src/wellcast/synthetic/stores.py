"""The two stores that made-up aquifers are built from. Arrays are (time, well); time is in years."""

import numpy as np
from numpy.typing import ArrayLike

from wellcast.arrays import Floats


def reservoir(inflow: Floats, memory: ArrayLike, dt: float) -> Floats:
    """A linear reservoir with unit gain, starting from the mean inflow."""
    keep, state = np.exp(-dt / np.asarray(memory)), inflow.mean(axis=0)
    outflow = (1 - keep) * inflow
    for now in outflow:
        now += keep * state
        state = now
    return outflow


def soil_overflow(rain: Floats, demand: Floats, capacity: ArrayLike, dt: float) -> Floats:
    """The rate at which a soil bucket, filled by rain and emptied by evaporation, spills into the aquifer."""
    full = np.asarray(capacity)
    water, overflow = full / 2, np.empty_like(rain)
    for time in range(len(rain)):
        water = water + dt * (rain[time] - demand[time] * np.minimum(2 * water / full, 1))
        overflow[time] = np.maximum(water - full, 0) / dt
        water = np.clip(water, 0, full)
    return overflow
