"""Where a rolling-origin backtest trains, and where it forecasts from."""

import math
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Ints
from wellcast.records.steps import Step

_CUTOFFS = 3


class Fold(NamedTuple):
    cutoff: int
    origins: tuple[int, ...]  # the first is the cutoff


def rolling_folds(end: int, record: int, horizon: int, step: Step, most_origins: int) -> list[Fold]:
    """Origins spread over the last ten years or three horizons, leaving 40% of a `record` of steps to train on.

    >>> rolling_folds(end=100, record=10, horizon=2, step=Step("yearly", "years", 1), most_origins=9)[-1]
    Fold(cutoff=98, origins=(98, 99))
    """
    span = min(max(3 * horizon, 10 * step.season), int(0.6 * record))
    origins = spread_origins(end, span, step, most_origins)
    return [Fold(int(part[0]), tuple(part.tolist())) for part in np.array_split(origins, _CUTOFFS) if part.size]


def spread_origins(end: int, span: int, step: Step, most: int) -> Ints:
    """Evenly spaced over the `span` steps before `end`."""
    stride = max(math.ceil(span / most), 1)
    while math.gcd(stride, step.season) > 1:  # or some seasons would never be an origin
        stride += 1
    return np.arange(end - 1, end - 1 - span, -stride)[::-1]
