"""Scoring and ranking the models of a backtest, well by well."""

import numpy as np

from wellcast.arrays import Floats
from wellcast.scoring.metrics import accuracy
from wellcast.scoring.ranking import APPRAISALS


def by_well(array: Floats) -> Floats:
    """(..., origin, well, lead) to (..., well, forecast)."""
    return np.swapaxes(array, -2, -3).reshape(*array.shape[:-3], array.shape[-2], -1)


def common_ground(levels: Floats, observed: Floats) -> Floats:
    """`observed`, less the readings that one of a well's tested models has no forecast for."""
    scored = ~np.isnan(levels + observed)
    return np.where((scored | ~scored.any(axis=(1, 3), keepdims=True)).all(axis=0), observed, np.nan)


def model_scores(levels: Floats, observed: Floats) -> dict[str, Floats]:
    """(well, model) metrics over all origins and leads."""
    seen = by_well(observed)
    scores = [accuracy(seen, by_well(level)) for level in levels]
    return {name: np.column_stack([score[name] for score in scores]) for name in scores[0]}


def winners(levels: Floats, observed: Floats, criteria: str) -> Floats:
    """(model, well): 1 for each well's best model by CRITIC-EDAS, and 0 throughout where none was tested."""
    edas = APPRAISALS[criteria](model_scores(levels, common_ground(levels, observed)))
    return np.eye(len(levels))[:, np.nan_to_num(edas, nan=-1).argmax(axis=1)] * ~np.isnan(edas).all(axis=1)
