"""Scores at wells that a model never saw. Everything, from the covariance to the intervals, is fitted anew."""

from copy import copy

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.mapping.blend import Blend
from wellcast.mapping.neighbours import Neighbours
from wellcast.scoring.metrics import accuracy, coverage, interval_score

FOLDS = 5
_FEWEST_BLOCKS = 15


def folds(wells: Floats, seed: int) -> dict[str, Ints]:
    """Each well's fold, for both kinds of validation. Wells that share a position are hidden together.

    Random folds ask how well gaps between wells are filled; blocks ask how well the map does where there are none.
    """
    positions, position = np.unique(wells[:, :2], axis=0, return_inverse=True)
    random = np.random.default_rng(seed)
    return {"random": random.permutation(len(positions))[position] % FOLDS, "blocks": _blocks(positions)[position]}


def _blocks(positions: Floats) -> Ints:
    """Squares, dealt to the folds so that no two that touch are in the same one."""
    side = np.ptp(positions, axis=0).max() / 6
    for _ in range(60):
        square = ((positions - positions.min(axis=0)) // side).astype(np.int64)
        fold = (square[:, 0] + 2 * square[:, 1]) % FOLDS
        is_even = np.bincount(fold).max() <= 0.6 * len(positions)
        if is_even and len(np.unique(square, axis=0)) >= min(_FEWEST_BLOCKS, len(positions) // 2):
            return fold
        side *= 0.8
    return np.arange(len(positions)) % FOLDS


def held_out(blend: Blend, wells: Floats, levels: Floats, hidden: Mask) -> pd.DataFrame:
    """What `Blend.explain` says of the `hidden` rows, and their `distance` to the nearest well it was given."""
    said = copy(blend).fit(wells[~hidden], levels[~hidden]).explain(wells[hidden])
    distance = Neighbours(wells[~hidden]).nearest(wells[hidden], 1)[0][:, 0]
    return said.assign(distance=distance).set_axis(np.flatnonzero(hidden))


def criteria(observed: Floats, predicted: Floats) -> dict[str, float]:
    metrics = accuracy(observed, predicted)
    return {name: float(metrics["nse" if name == "r2" else name]) for name in ("mse", "rmse", "r2", "mae")}


def scores(levels: Floats, said: pd.DataFrame) -> pd.DataFrame:
    """A row for the `map` as issued, with its intervals, then one for each model in or beside it."""
    column = {str(name): values.to_numpy() for name, values in said.items()}
    intervals = {
        "coverage_80": float(coverage(levels, column["lower_80"], column["upper_80"])),
        "coverage_95": float(coverage(levels, column["lower_95"], column["upper_95"])),
        "interval_score_95": float(interval_score(levels, column["lower_95"], column["upper_95"], 0.95)),
    }
    members = said.loc[:, "upper_95":"distance"].columns[1:-1]
    rows = [{"model": "map", **criteria(levels, column["level"]), **intervals}]
    rows += [{"model": name, **criteria(levels, column[name])} for name in members]
    return pd.DataFrame(rows).assign(wells=len(levels), distance=np.median(column["distance"]))
