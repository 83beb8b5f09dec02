"""One pass over a forecast's sample paths, keeping only what decisions need of them."""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.decisions.crossing import first_crossing
from wellcast.ensemble.forecaster import Outlook

_PATHS = 400


class Futures(NamedTuple):
    """Arrays are (path, well). Wells move together in them as they did in the backtest."""

    final: Floats  # the level at the horizon
    crossing: Ints  # as `first_crossing` gives it


def sample_futures(outlook: Outlook, threshold: Floats, drier: int, needed: int, seed: int) -> Futures:
    wells, horizon = outlook.level.shape
    futures = Futures(np.empty((_PATHS, wells), np.float32), np.full((_PATHS, wells), horizon, np.int16))
    watched = not np.isnan(threshold).all()
    for rows, paths in outlook.path_blocks(_PATHS, seed, slice(None if watched else -1, None)):
        futures.final[:, rows] = paths[..., -1]
        if watched:
            futures.crossing[:, rows] = first_crossing(paths, threshold[rows], drier, needed)
    return futures
