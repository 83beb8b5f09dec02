"""CRITIC weights (Diakoulaki et al., 1995) and EDAS scores (Keshavarz Ghorabaee et al., 2015).

Matrices are (..., model, criterion); a model that is NaN throughout takes no part. `direction` is 1 for a
criterion where larger is better, and -1 for a cost.
"""

from collections.abc import Callable

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean, known_or, ratio

CRITERIA = ("r", "ioa", "nse", "rmse", "mae", "mad")  # none depends on the datum
_BEST_AT_ONE = ("r", "ioa", "nse")
RAJSHAHI_CRITERIA = {"r": 1, "ioa": 1, "a20": 1, "nrmse": -1, "mae": -1, "mad": -1}  # and their directions


def critic_weights(matrix: Floats, direction: Ints | int) -> Floats:
    """(..., criterion). Where the criteria all agree, CRITIC is undefined and they share equally."""
    gain = matrix * direction
    worst, best = (extreme.reduce(gain, axis=-2, keepdims=True) for extreme in (np.fmin, np.fmax))
    scaled = ratio(gain - worst, best - worst)
    centred = known_or(scaled - known_mean(scaled, axis=-2)[..., None, :], 0)
    spread = np.sqrt(np.sum(centred**2, axis=-2))
    correlation = ratio(np.swapaxes(centred, -1, -2) @ centred, spread[..., :, None] * spread[..., None, :])
    information = spread * np.nansum(1 - correlation, axis=-1)
    information = np.where(information.sum(axis=-1, keepdims=True) > 1e-9, information, spread > 0)
    return known_or(ratio(information, information.sum(axis=-1, keepdims=True)), 1 / matrix.shape[-1])


def edas_scores(matrix: Floats, direction: Ints | int, weights: Floats) -> Floats:
    """(..., model), from 0 to 1; larger is better."""
    mean = known_mean(matrix, axis=-2)[..., None, :]
    distance = known_or(ratio((matrix - mean) * direction, np.abs(mean)), 0) * weights[..., None, :]
    ahead, behind = (np.maximum(side, 0).sum(axis=-1) for side in (distance, -distance))
    ahead, behind = (known_or(ratio(side, side.max(axis=-1, keepdims=True)), 0) for side in (ahead, behind))
    return np.where(np.isnan(matrix).all(axis=-1), np.nan, (ahead + 1 - behind) / 2)


def appraise(scores: dict[str, Floats]) -> Floats:
    """The EDAS score from (..., model) metrics.

    R, IOA and NSE enter as their distance from 1, because EDAS divides by a criterion's mean and theirs can
    be zero or negative. A metric that is undefined for one model counts as the worst of the others.
    """
    costs = np.stack([1 - scores[name] if name in _BEST_AT_ONE else scores[name] for name in CRITERIA], axis=-1)
    absent = np.isnan(costs).all(axis=-1, keepdims=True)
    costs = np.where(absent, np.nan, known_or(costs, np.fmax.reduce(costs, axis=-2, keepdims=True)))
    return edas_scores(costs, -1, critic_weights(costs, -1))


def weigh_as_rajshahi(scores: dict[str, Floats]) -> tuple[Floats, Floats]:
    """CRITIC weights and EDAS scores in their textbook form, on the six criteria of the Rajshahi paper.

    EDAS needs positive values, so R enters as 1 + R wherever some model's is not above zero.
    """
    direction = np.array(list(RAJSHAHI_CRITERIA.values()))
    scores = scores | {"r": scores["r"] + (scores["r"] <= 0).any(axis=-1, keepdims=True)}
    gains = np.stack([scores[name] for name in RAJSHAHI_CRITERIA], axis=-1) * direction
    absent = np.isnan(gains).all(axis=-1, keepdims=True)
    matrix = np.where(absent, np.nan, known_or(gains, np.fmin.reduce(gains, axis=-2, keepdims=True))) * direction
    weights = critic_weights(matrix, direction)
    return weights, edas_scores(matrix, direction, weights)


APPRAISALS: dict[str, Callable[[dict[str, Floats]], Floats]] = {
    "datum-free": appraise,
    "rajshahi": lambda scores: weigh_as_rajshahi(scores)[1],
}


def ranks(scores: Floats) -> Floats:
    """1 for the largest along the last axis; equal scores share a rank."""
    return np.where(np.isnan(scores), np.nan, 1 + np.sum(scores[..., None, :] > scores[..., :, None], axis=-1))
