"""The partial autocorrelation function, and the lags that it points to."""

import numpy as np

from wellcast.arrays import Floats, Ints


def pacf(series: Floats, most: int) -> Floats:
    """At lags 1 to `most`, by the Durbin-Levinson recursion. It is zero throughout for a constant series."""
    centred, partial = series - series.mean(), np.zeros(most)
    covariances = np.array([centred[lag:] @ centred[: max(len(centred) - lag, 0)] for lag in range(most + 1)])
    coefficients, unexplained = np.empty(0), covariances[0]
    for lag in range(1, most + 1):
        if unexplained <= 1e-12 * covariances[0] or not np.ptp(series):
            break
        partial[lag - 1] = last = (covariances[lag] - coefficients @ covariances[lag - 1 : 0 : -1]) / unexplained
        coefficients, unexplained = (
            np.append(coefficients - last * coefficients[::-1], last),
            unexplained * (1 - last**2),
        )
    return partial


def significance(readings: int) -> float:
    """The size that the partial autocorrelations of white noise pass one time in twenty."""
    return 1.96 / np.sqrt(readings)


def strongest_lags(partial: Floats, readings: int, count: int) -> Ints:
    """Lag 1 and the strongest significant others, at most `count` in all, in rising order.

    >>> strongest_lags(np.array([0.9, 0.01, -0.3, 0.25, 0.4]), readings=100, count=3)
    array([1, 3, 5])
    """
    others = 1 + np.argsort(-np.abs(partial[1:]), kind="stable")[: count - 1]
    return 1 + np.sort([0, *others[np.abs(partial[others]) > significance(readings)]])
