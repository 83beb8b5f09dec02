"""Rosner's generalized extreme Studentized deviate test, on many samples at once."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from wellcast.arrays import Floats, Ints, Mask, known_mean, ratio


class EsdTest(NamedTuple):
    outliers: Mask  # (sample, value)
    statistic: Floats  # (sample, round)
    critical: Floats  # (sample, round)


def generalized_esd(samples: Floats, max_outliers: Ints, alpha: float = 0.05) -> EsdTest:
    """Two-sided, on each row; NaN is ignored. The last round that rejects sets the number of outliers."""
    rows, size = np.arange(len(samples)), np.sum(~np.isnan(samples), axis=1)
    order = np.argsort(samples, axis=1)
    ordered = np.take_along_axis(samples, order, axis=1) - known_mean(samples)[:, None]
    total, squares = np.nansum(ordered, axis=1), np.nansum(ordered**2, axis=1)

    rounds = np.arange(max_outliers.max(initial=0))
    left = np.where(rounds < np.minimum(max_outliers, size - 2)[:, None], size[:, None] - rounds, np.nan)
    statistic, removed = np.empty(left.shape), np.empty(left.shape, int)
    low, high = np.zeros_like(size), size - 1
    for turn, count in enumerate(left.T):
        # The most extreme value is always at one end of what is left of the sorted sample.
        mean = total / count
        at_top = ordered[rows, high] - mean >= mean - ordered[rows, low]
        removed[:, turn] = np.where(at_top, high, low)
        extreme = ordered[rows, removed[:, turn]]
        deviation = np.sqrt(np.maximum(squares - count * mean**2, 0) / (count - 1))
        statistic[:, turn] = ratio(np.abs(extreme - mean), deviation)
        total, squares = total - extreme, squares - extreme**2
        low, high = low + ~at_top, np.maximum(high - at_top, 0)

    critical = _critical_values(left, alpha)
    found = np.max(np.where(statistic > critical, rounds + 1, 0), axis=1, initial=0)
    row, turns = np.nonzero(rounds < found[:, None])
    outliers = np.zeros(samples.shape, bool)
    outliers[row, order[row, removed[row, turns]]] = True
    return EsdTest(outliers, statistic, critical)


def _critical_values(left: Floats, alpha: float) -> Floats:
    count, back = np.unique(left, return_inverse=True)
    t = stdtrit(count - 2, 1 - alpha / (2 * count))
    return ((count - 1) * t / np.sqrt((count - 2 + t**2) * count))[back].reshape(left.shape)
