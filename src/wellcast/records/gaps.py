"""Filling the gaps between a well's first and last reading. Nothing is extrapolated."""

from collections.abc import Callable

import numpy as np

from wellcast.arrays import Floats, Ints, known_quantile
from wellcast.records.neighbours import nearest_readings


def fill_gaps(levels: Floats, method: str) -> Floats:
    """(well, step) with its inner NaN replaced.

    >>> fill_gaps(np.array([[np.nan, 1, np.nan, 3, np.nan]]), "linear")
    array([[nan,  1.,  2.,  3., nan]])
    """
    seen = ~np.isnan(levels)
    inside = np.logical_or.accumulate(seen, axis=1) & np.logical_or.accumulate(seen[:, ::-1], axis=1)[:, ::-1]
    known, wanted = np.flatnonzero(seen), np.flatnonzero(inside & ~seen)
    filled = levels.copy()
    if wanted.size:
        filled.flat[wanted] = FILLS[method](known, levels[seen], wanted, levels.shape[1])
    return filled


# Each fill sees all wells laid end to end: cells are numbered along rows of `width` steps.


def _linear(known: Ints, level: Floats, wanted: Ints, width: int) -> Floats:
    return np.interp(wanted, known, level)


def _pchip(known: Ints, level: Floats, wanted: Ints, width: int) -> Floats:
    from scipy.interpolate import PchipInterpolator

    # Each gap is given its own four points, so that one call serves all wells and none sees the next.
    gaps, gap = np.unique(np.searchsorted(known, wanted), return_inverse=True)
    points = np.clip(gaps[:, None] + np.arange(-2, 2), 0, len(known) - 1)
    x, y = known[points] - known[gaps - 1, None], level[points]
    for outer, inner, other, side in ((0, 1, 2, -1), (3, 2, 1, 1)):
        at_end = (known[points[:, outer]] // width != known[gaps] // width) | (x[:, outer] == x[:, inner])
        x[at_end, outer] = x[at_end, inner] + side * x[at_end, 2]
        y[at_end, outer] = 2 * y[at_end, inner] - y[at_end, other]
    shift = 4 * width * np.arange(len(gaps))
    return PchipInterpolator((x + shift[:, None]).ravel(), y.ravel())(wanted - known[gaps - 1][gap] + shift[gap])


def _moving_median(known: Ints, level: Floats, wanted: Ints, width: int) -> Floats:
    after = np.searchsorted(known, wanted)
    return known_quantile(nearest_readings(known // width, level, wanted // width, after - 1, after, 2), 0.5)


FILLS: dict[str, Callable[[Ints, Floats, Ints, int], Floats]] = {
    "pchip": _pchip,
    "linear": _linear,
    "moving-median": _moving_median,
}
