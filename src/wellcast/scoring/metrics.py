"""Goodness of fit along the last axis. Pairs with a NaN are left out, and an undefined metric is NaN."""

import numpy as np

from wellcast.arrays import Floats, known_mean, known_quantile, ratio


def accuracy(observed: Floats, predicted: Floats) -> dict[str, Floats]:
    """Every point metric by name. `a20`, `nrmse` and `kge` depend on the datum.

    >>> scores = accuracy(np.array([1.0, 2.0, 3.0]), np.array([2.0, 2.0, 2.0]))
    >>> float(scores["nse"]), float(scores["r"])
    (0.0, nan)
    """
    error = np.asarray(predicted, float) - observed
    observed, predicted = (np.where(np.isnan(error), np.nan, series) for series in (observed, predicted))
    mean, seen, said = known_mean(observed), _centred(observed), _centred(predicted)
    variance, said_variance, mse = known_mean(seen**2), known_mean(said**2), known_mean(error**2)
    r = ratio(known_mean(seen * said), np.sqrt(variance * said_variance))
    potential = known_mean((np.abs(predicted - mean[..., None]) + np.abs(seen)) ** 2)
    share = ratio(observed, predicted)
    departures = (r, np.sqrt(ratio(said_variance, variance)), ratio(known_mean(predicted), mean))
    mad, max_error = np.moveaxis(known_quantile(np.abs(error), [0.5, 1]), -1, 0)
    return {
        "r": r,
        "ioa": np.where(variance > 0, 1 - ratio(mse, potential), np.nan),
        "a20": known_mean(np.where(np.isnan(error), np.nan, (share >= 0.8) & (share <= 1.2))),
        "rmse": np.sqrt(mse),
        "nrmse": ratio(np.sqrt(mse), np.abs(mean)),
        "mae": known_mean(np.abs(error)),
        "mad": mad,
        "max_error": max_error,
        "mse": mse,
        "nse": 1 - ratio(mse, variance),
        "kge": 1 - np.sqrt(sum((part - 1) ** 2 for part in departures)),
    }


def skill(errors: Floats, reference_errors: Floats) -> Floats:
    """One minus the absolute error over the reference's, on the pairs that both have: 1 is perfect."""
    both = ~np.isnan(errors + reference_errors)
    ours, theirs = (np.sum(np.abs(side), axis=-1, where=both) for side in np.broadcast_arrays(errors, reference_errors))
    return 1 - ratio(ours, theirs)


def coverage(observed: Floats, lower: Floats, upper: Floats) -> Floats:
    return known_mean(np.where(np.isnan(observed + lower + upper), np.nan, (lower <= observed) & (observed <= upper)))


def interval_score(observed: Floats, lower: Floats, upper: Floats, confidence: float) -> Floats:
    """Gneiting and Raftery (2007): the width, plus a penalty for each miss. Smaller is better."""
    miss = np.maximum(lower - observed, 0) + np.maximum(observed - upper, 0)
    return known_mean(upper - lower + 2 / (1 - confidence) * miss)


def _centred(series: Floats) -> Floats:
    # Taking a member off first leaves a constant series exactly zero, and not rounding noise.
    shifted = series - np.fmax.reduce(series, axis=-1, keepdims=True, initial=-np.inf)
    return shifted - known_mean(shifted)[..., None]
