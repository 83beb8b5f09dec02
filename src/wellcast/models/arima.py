"""Automatic ARIMA around a regression on the season (Hyndman and Khandakar, 2008).

The KPSS test decides whether to difference once, and a stepwise search picks the orders by AICc.
Coefficients come from conditional least squares, kept stationary and invertible by construction.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Mask, known_or
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.records.cleaning import History
from wellcast.records.season import harmonics
from wellcast.records.steps import Step
from wellcast.tuning import Integer, Space

_KPSS_CRITICAL = 0.463  # level stationarity, at 5%


class _Arma(NamedTuple):
    aicc: float
    ar: Floats  # lag polynomials, starting with 1
    ma: Floats


@dataclass(frozen=True)
class Arima(Model):
    per_well = True
    max_order: int = 3

    @property
    def space(self) -> Space:
        return {"max_order": Integer(0, 5)}

    def needs(self, step: Step) -> Needs:
        return Needs(readings=max(min(2 * step.season, 24), 10), span=2 * step.season)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        levels, measured = history.record(0)
        terms = _terms(history, 0, len(levels))
        no_trend = terms * (np.arange(terms.shape[1]) != 1)
        differences = int(_kpss(levels - no_trend @ np.linalg.lstsq(no_trend, levels)[0]) > _KPSS_CRITICAL)
        regressors = np.diff(terms if differences else no_trend, differences, axis=0)
        series, counts = np.diff(levels, differences), measured[differences:]
        regression = np.linalg.lstsq(regressors, series)[0]
        best = self._search(series - regressors @ regression, counts)
        ar = np.convolve(best.ar, [1, -1]) if differences else best.ar
        ar, ma = (np.pad(polynomial, (0, self.max_order + 2 - len(polynomial))) for polynomial in (ar, best.ma))
        return {"regression": regression, "ar": ar, "ma": ma, "differences": np.array(float(differences))}

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        from scipy.signal import lfilter

        forecast = np.empty((len(history.wells), horizon))
        for row, ahead in enumerate(history.ahead(horizon)):
            levels, ar, ma = history.record(row)[0], state["ar"][row], state["ma"][row]
            course = _terms(history, row, len(levels) + ahead[-1]) @ state["regression"][row]
            course += state["differences"][row] * (levels[0] - course[0])
            shocks = lfilter(ar, ma, levels - course[: len(levels)])
            forecast[row] = (course + lfilter(ma, ar, np.pad(shocks, (0, ahead[-1]))))[-horizon:]
        return Prediction(forecast)

    def _search(self, series: Floats, counts: Mask) -> _Arma:
        tried: dict[tuple[int, int], _Arma] = {}
        untried = [(0, 0), (1, 0), (0, 1), (2, 2)]
        while untried:
            tried |= {orders: _fit_arma(series, counts, *orders) for orders in untried if max(orders) <= self.max_order}
            p, q = min(tried, key=lambda orders: tried[orders].aicc)
            around = [(p + i, q + j) for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1))]
            untried = [o for o in around if o not in tried and min(o) >= 0 and max(o) <= self.max_order]
        return tried[p, q]


def _terms(history: History, row: int, length: int) -> Floats:
    """A constant, a trend and the season, from the well's first reading on."""
    steps, per_year = history.start + history.first[row] + np.arange(length), history.step.per_year
    return np.column_stack([np.ones(length), steps / per_year, harmonics(steps, per_year)])


def _kpss(residuals: Floats) -> float:
    count = len(residuals)
    lags = np.arange(1, int(3 * np.sqrt(count) / 13) + 1)
    covariances = np.array([residuals[lag:] @ residuals[:-lag] for lag in lags])
    long_run = residuals @ residuals + 2 * (1 - lags / (len(lags) + 1)) @ covariances
    return float(np.sum(np.cumsum(residuals) ** 2) / (count * long_run + 1e-300))


def _fit_arma(series: Floats, counts: Mask, p: int, q: int) -> _Arma:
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
    return _Arma(float(known_or(aicc, np.inf)), _stable_polynomial(free[:p]), _stable_polynomial(free[p:]))


def _stable_polynomial(free: Floats) -> Floats:
    """Any real numbers, read as partial autocorrelations, give a polynomial with no explosive root."""
    polynomial = [1.0]
    for partial in (0.995 * np.tanh(free)).tolist():
        padded = [*polynomial, 0.0]
        polynomial = [ahead - partial * behind for ahead, behind in zip(padded, reversed(padded), strict=True)]
    return np.array(polynomial)
