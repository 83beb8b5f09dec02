"""ARMA models by conditional least squares, kept stationary and invertible by construction."""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Mask, known_or


class Arma(NamedTuple):
    aicc: float
    ar: Floats  # lag polynomials, starting with 1
    ma: Floats


def search_orders(series: Floats, counts: Mask, max_order: int) -> Arma:
    """Stepwise by AICc. Only the steps that `counts` marks are scored."""
    tried: dict[tuple[int, int], Arma] = {}
    untried = [(0, 0), (1, 0), (0, 1), (2, 2)]
    while untried:
        tried |= {orders: _fit_arma(series, counts, *orders) for orders in untried if max(orders) <= max_order}
        p, q = min(tried, key=lambda orders: tried[orders].aicc)
        around = [(p + i, q + j) for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1))]
        untried = [o for o in around if o not in tried and min(o) >= 0 and max(o) <= max_order]
    return tried[p, q]


def continued(ar: Floats, ma: Floats, series: Floats, steps: int) -> Floats:
    """`series`, and its expected course for `steps` more."""
    from scipy.signal import lfilter

    return lfilter(ma, ar, np.pad(lfilter(ar, ma, series), (0, steps)))


def _fit_arma(series: Floats, counts: Mask, p: int, q: int) -> Arma:
    from scipy.optimize import leastsq
    from scipy.signal import lfilter

    def shocks(free: Floats) -> Floats:
        return lfilter(_stable_polynomial(free[:p]), _stable_polynomial(free[p:]), series)[counts]

    size, parameters, free = int(counts.sum()), p + q + 1, np.zeros(p + q)
    if p + q:
        # Unequal starting values, since equal AR and MA parts cancel and leave no gradient.
        free = leastsq(shocks, np.repeat([0.2, -0.1], [p, q]), ftol=1e-5, maxfev=200, full_output=True)[0]
    penalty = 2 * parameters * size / max(size - parameters - 1, 1e-9)
    aicc = size * np.log(np.mean(shocks(free) ** 2) + 1e-20) + penalty
    return Arma(float(known_or(aicc, np.inf)), _stable_polynomial(free[:p]), _stable_polynomial(free[p:]))


def _stable_polynomial(free: Floats) -> Floats:
    """Any real numbers, read as partial autocorrelations, give a polynomial with no explosive root."""
    polynomial = [1.0]
    for partial in (0.995 * np.tanh(free)).tolist():
        padded = [*polynomial, 0.0]
        polynomial = [ahead - partial * behind for ahead, behind in zip(padded, reversed(padded), strict=True)]
    return np.array(polynomial)
