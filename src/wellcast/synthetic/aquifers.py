"""Hydrographs of many kinds, so that a pooled network knows groundwater even when real wells are few."""

import numpy as np

from wellcast.arrays import Floats, Mask
from wellcast.records.cleaning import History
from wellcast.records.steps import Step
from wellcast.synthetic.stores import reservoir, soil_overflow

_WARM_UP_YEARS = 5
_MOST_CELLS = 1_000_000


def random_aquifers(step: Step, years: float, rng: np.random.Generator) -> History:
    """Temperate and monsoon wells, quick and slow, steady and depleting; half are heads and half depths."""
    substeps = int(np.ceil(24 / step.per_year))  # the soil needs at least two steps a month
    warm_up, length = (int(span * step.per_year) * substeps for span in (_WARM_UP_YEARS, years))
    draw = _Draws(rng, warm_up + length, min(_MOST_CELLS // length, 1000), 1 / (step.per_year * substeps))
    angle = 2 * np.pi * (np.arange(draw.times)[:, None] * draw.dt + draw.between(0, 1))
    heads = (_response(_recharge(angle, draw), draw) + _human_influence(angle, draw))[warm_up::substeps]

    noise = draw.log_between(0.02, 0.6) * np.abs(np.diff(heads, axis=0)).mean(axis=0)
    levels = ((heads + noise * rng.standard_t(3, heads.shape)) * np.where(draw.chance(0.5), 1, -1)).T.copy()
    late_start = draw.chance(0.5) * draw.between(0, 0.7) * len(heads)
    levels[np.arange(len(heads)) < late_start[:, None]] = np.nan
    return History(tuple(map(str, range(draw.wells))), step, len(heads) - 1, levels, ~np.isnan(levels), levels)


class _Draws:
    """Random numbers, one for each well unless they are a (time, well) series."""

    def __init__(self, rng: np.random.Generator, times: int, wells: int, dt: float) -> None:
        self.rng, self.times, self.wells, self.dt = rng, times, wells, dt

    def between(self, low: float, high: float) -> Floats:
        return self.rng.uniform(low, high, self.wells)

    def log_between(self, low: float, high: float) -> Floats:
        return np.exp(self.between(np.log(low), np.log(high)))

    def chance(self, share: float) -> Mask:
        return self.rng.random(self.wells) < share

    def wander(self, shortest: float, longest: float) -> Floats:
        """Red noise of unit variance, with a memory between the two."""
        memory = self.log_between(shortest, longest)
        white = self.rng.normal(size=(self.times, self.wells))
        return reservoir(white, memory, self.dt) / np.sqrt(np.tanh(self.dt / memory / 2))


def _recharge(angle: Floats, draw: _Draws) -> Floats:
    """In units of the mean rainfall."""
    monsoon = draw.chance(0.35)
    peak = np.where(monsoon, np.pi, draw.between(0, 2 * np.pi))
    wetness = np.exp(np.where(monsoon, draw.between(1, 4), draw.between(0, 0.7)) * np.cos(angle + peak))
    wetness /= wetness.mean(axis=0)
    storms = draw.log_between(15, 70) * draw.dt * np.minimum(wetness, 1) + 1e-3
    rain = wetness * draw.rng.gamma(storms) / storms * np.exp(draw.between(0.05, 0.25) * draw.wander(0.2, 1.5))
    demand = draw.between(0.4, 1) * (1 - np.where(monsoon, 0.2, 0.95) * np.cos(angle))
    bypass, uptake = draw.between(0, 0.25), draw.chance(0.6) * draw.between(0, 0.4)
    overflow = soil_overflow(rain * (1 - bypass), demand, draw.log_between(0.02, 0.25), draw.dt)
    return overflow + bypass * rain - uptake * demand


def _response(recharge: Floats, draw: _Draws) -> Floats:
    memory = draw.log_between(0.05, 3)
    percolation = reservoir(recharge, draw.log_between(0.003, 0.15) * np.sqrt(memory), draw.dt)
    main, slow = (_standard(reservoir(percolation, m, draw.dt)) for m in (memory, draw.log_between(1, 8)))
    quick = _standard(reservoir(recharge, draw.log_between(0.01, 0.08), draw.dt))
    heads = _standard(
        main + draw.chance(0.6) * draw.between(0, 1) * slow + draw.chance(0.4) * draw.between(0, 0.6) * quick
    )
    drain = np.where(draw.chance(0.3), draw.between(-0.3, 1.5), np.inf)  # ditches cap a shallow water table
    return heads - 0.8 * np.logaddexp(0, 3 * (heads - drain)) / 3


def _human_influence(angle: Floats, draw: _Draws) -> Floats:
    irrigation = np.cos(angle + draw.between(0, 2 * np.pi)) * (1 + 0.2 * draw.wander(0.5, 3))
    rate = np.where(draw.chance(0.85), -1, 1) * (1 + draw.between(0.1, 0.8) * draw.wander(1, 15))
    jumps = (draw.rng.random(angle.shape) < 0.1 * draw.dt) * draw.rng.normal(size=angle.shape)
    return (
        draw.chance(0.3) * draw.log_between(0.2, 3) * irrigation
        + draw.chance(0.3) * draw.log_between(0.1, 0.8) * draw.wander(3, 20)
        + draw.chance(0.3) * draw.log_between(0.1, 10) * np.cumsum(rate, axis=0) * draw.dt
        + draw.chance(0.2) * draw.log_between(0.3, 3) * np.cumsum(jumps, axis=0)
    )


def _standard(series: Floats) -> Floats:
    return (series - series.mean(axis=0)) / series.std(axis=0)
