"""Filling the gaps of daily drivers, each kind in the way that suits it. Arrays are (day,), with NaN for a gap."""

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, known_mean, known_or, ratio
from wellcast.records.steps import DAYS_A_YEAR

_YEAR, _QUARTER, _MONTH, _WEEK = 365, 91, 31, 7
_LEAST_OVERLAP = 60  # days


def from_neighbours(values: Floats, others: list[Floats], by_ratio: bool) -> Floats:
    """From other gauges, corrected by how they compared where both were read."""
    filled = values
    for other in others:
        both = ~np.isnan(values + other)
        if np.isnan(filled).any() and both.sum() >= _LEAST_OVERLAP:
            own, theirs = values[both].mean(), other[both].mean()
            filled = known_or(filled, other * ratio(own, theirs) if by_ratio else other + own - theirs)
    return filled


def bridged(values: Floats, longest: float = np.inf) -> Floats:
    """Gaps of up to a week are a straight line. Longer ones join the means of the weeks on either side.

    >>> bridged(np.array([1.0, np.nan, 3.0, np.nan]))
    array([ 1.,  2.,  3., nan])
    """
    known, filled = np.flatnonzero(~np.isnan(values)), values.copy()
    for place in np.flatnonzero((np.diff(known) > 1) & (np.diff(known) <= longest + 1)):
        before, after = known[place : place + 2]
        reach = 1 if after - before <= _WEEK + 1 else _WEEK
        ends = np.nanmean(values[max(before + 1 - reach, 0) : before + 1]), np.nanmean(values[after : after + reach])
        filled[before + 1 : after] = np.linspace(*ends, after - before + 1)[1:-1]
    return filled


def as_usual(values: Floats, days: Ints, persistent: bool) -> Floats:
    """The season's normal. A `persistent` quantity, such as a river's stage, carries its departure over short gaps."""
    if not np.isnan(values).any():
        return values
    known, slot = ~np.isnan(values), (days % DAYS_A_YEAR * _YEAR / DAYS_A_YEAR).astype(int)
    by_day = (np.bincount(slot[known], part[known], _YEAR) for part in (values, np.ones(len(values))))
    sums, counts = (np.convolve(np.pad(part, _MONTH // 2, "wrap"), np.ones(_MONTH), "valid") for part in by_day)
    normal = known_or(ratio(sums, counts), known_mean(values))[slot]
    departure = bridged(values - normal, _MONTH) if persistent else np.nan
    return known_or(values, known_or(normal + departure, normal))


def as_last_year(values: Floats) -> Floats:
    """For pumping: it goes on as in its latest year, and before its record as in its first."""
    if not np.isnan(values).any():
        return values
    by_year = np.pad(bridged(values, _MONTH), (0, -len(values) % _YEAR), constant_values=np.nan).reshape(-1, _YEAR)
    filled = known_or(pd.DataFrame(by_year).ffill().bfill().to_numpy().ravel()[: len(values)], known_mean(values))
    if (end := int(np.flatnonzero(~np.isnan(values))[-1]) + 1) >= _YEAR + _QUARTER:
        # A recent change in rate carries on, fading out by the time that last year's pattern includes it.
        recent, earlier = (filled[last - _QUARTER : last].mean() for last in (end, end - _YEAR))
        cushion = 0.1 * np.abs(filled[end - _YEAR : end]).mean() + 1e-12
        fading = np.clip(3 * (1 - np.arange(len(values) - end) / (_YEAR - _QUARTER)), 0, 1)
        filled[end:] *= 1 + fading * (np.clip((recent + cushion) / (abs(earlier) + cushion), 0, 3) - 1)
    return filled


def from_past_year(values: Floats, known: int, draw: int) -> Floats:
    """Continue beyond the first `known` days by replaying them from `draw` years earlier, round and round."""
    years = int(known // DAYS_A_YEAR)
    if not years or known >= len(values):
        return values
    ahead = np.arange(known, len(values))
    passed = ((ahead - known) // DAYS_A_YEAR).astype(int)
    back = passed + 1 + (draw - passed) % years
    return np.concatenate(
        [values[:known], values[np.clip(ahead - np.ceil(back * DAYS_A_YEAR).astype(int), 0, known - 1)]]
    )
