"""Spikes: readings that leave a well's course and come straight back."""

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, known_mean, known_quantile
from wellcast.records.esd import generalized_esd
from wellcast.records.neighbours import nearest_readings

_FEWEST_READINGS = 12
_MOST_OUTLIERS = 0.05
_STANDS_OUT = 3


def find_spikes(anomalies: Floats) -> Mask:
    """(well, step), from levels that have had their season removed.

    The trend is the median of the six readings around each one, and the generalized ESD test runs on what
    remains. Recharge and drawdown fail that test too, so an outlier must also stand clear of its neighbours.
    """
    seen = ~np.isnan(anomalies)
    seen &= seen.sum(axis=1, keepdims=True) >= _FEWEST_READINGS
    (well, step), level = np.nonzero(seen), anomalies[seen]
    each = np.arange(len(level))
    around = np.sort(nearest_readings(well, level, well, each - 1, each + 1, reach=3), axis=1)
    residuals = np.full(anomalies.shape, np.nan)
    residuals[seen] = level - around[:, 2:4].mean(axis=1)
    outliers = generalized_esd(residuals, np.ceil(_MOST_OUTLIERS * seen.sum(axis=1)).astype(int) + 1).outliers

    low, high = around[:, 1], around[:, -2]  # one neighbour may be a spike as well
    noise = np.sqrt(known_mean(np.where(outliers, np.nan, residuals) ** 2))
    tolerance = np.fmax(high - low, np.fmax(noise, _resolution(anomalies))[well])
    excess = np.maximum(level - high, low - level) / _isolation(well, step)
    spike = outliers[seen] & (excess > _STANDS_OUT * tolerance)

    spikes = np.zeros(anomalies.shape, bool)
    spikes[seen] = spike & ~_too_early_to_tell(well, level, excess, spike)
    return spikes


def _too_early_to_tell(well: Ints, level: Floats, excess: Floats, spike: Mask) -> Mask:
    """A record's end has had no time to come back. Two newest readings that agree are a new level, and the
    newest alone must outdo every earlier move."""
    last = np.searchsorted(well, well, side="right") - 1
    from_end = last - np.arange(len(well))
    calm = ~spike & (from_end > 1)
    largest_move = np.zeros(well.max(initial=0) + 1)
    np.maximum.at(largest_move, well[calm][1:], np.abs(np.diff(level[calm])) * (np.diff(well[calm]) == 0))
    confirmed = np.abs(level[last] - level[last - 1]) < excess / 2
    return ((from_end <= 1) & confirmed) | ((from_end == 0) & (excess <= 1.5 * largest_move[well]))


def _resolution(anomalies: Floats) -> Floats:
    """The smallest departure that matters: a hundredth of the well's range."""
    return np.diff(known_quantile(anomalies, [0.05, 0.95]), axis=1)[:, 0] / 100


def _isolation(well: Ints, step: Ints) -> Floats:
    """The level may really move further where most of the neighbours are many steps away."""
    each = np.arange(len(well))
    distance = np.abs(nearest_readings(well, step * 1.0, well, each - 1, each + 1, reach=3) - step[:, None])
    return np.maximum(np.sort(distance, axis=1)[:, 2] / 3, 1)
