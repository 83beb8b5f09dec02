"""Automatic ARIMA around a regression on the season (Hyndman and Khandakar, 2008).

The KPSS test decides whether to difference once, and a stepwise search picks the orders by AICc.
"""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats
from wellcast.models.arma import continued, search_orders
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.records.cleaning import History
from wellcast.records.season import harmonics
from wellcast.records.steps import Step
from wellcast.tuning import Integer, Space

_KPSS_CRITICAL = 0.463  # level stationarity, at 5%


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
        best = search_orders(series - regressors @ regression, counts, self.max_order)
        ar = np.convolve(best.ar, [1, -1]) if differences else best.ar
        ar, ma = (np.pad(polynomial, (0, self.max_order + 2 - len(polynomial))) for polynomial in (ar, best.ma))
        return {"regression": regression, "ar": ar, "ma": ma, "differences": np.array(float(differences))}

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        forecast = np.empty((len(history.wells), horizon))
        for row, ahead in enumerate(history.ahead(horizon)):
            levels, ar, ma = history.record(row)[0], state["ar"][row], state["ma"][row]
            course = _terms(history, row, len(levels) + ahead[-1]) @ state["regression"][row]
            course += state["differences"][row] * (levels[0] - course[0])
            forecast[row] = (course + continued(ar, ma, levels - course[: len(levels)], ahead[-1]))[-horizon:]
        return Prediction(forecast)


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
