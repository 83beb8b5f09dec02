"""A line and a yearly cycle through the recent past, towards which today's departure fades."""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats, Ints, known_or, ratio
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.records.cleaning import History
from wellcast.records.season import harmonics
from wellcast.records.steps import Step
from wellcast.tuning import Real, Space


@dataclass(frozen=True)
class TrendSeason(Model):
    """Fitted at each origin by least absolute deviations. Without the trend it is the well's climatology."""

    trend: bool = True
    half_life: float = 3.0  # years after which a reading counts half

    @property
    def space(self) -> Space:
        return {"half_life": Real(1, 20, log=True)}

    def needs(self, step: Step) -> Needs:
        return Needs(readings=max(min(step.season, 12), 4) + 2 * self.trend, span=(1 + self.trend) * step.season)

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        per_year = history.step.per_year
        lags = np.arange(min(round(6 * self.half_life * per_year), history.levels.shape[1]))
        columns = history.last[:, None] - lags
        cells = np.arange(len(columns))[:, None], np.maximum(columns, 0)
        measured = history.measured[cells]
        levels = np.where(columns < 0, np.nan, history.levels[cells] - history.last_level[:, None])
        # Filled steps count a little, which holds the cycle in place over seasons that are never read.
        weight = np.where(measured, 1, 0.1) * ~np.isnan(levels) * 0.5 ** (lags / per_year / self.half_life)

        terms = self._terms(-lags, per_year)
        coefficients = _least_deviations(terms, known_or(levels, 0), weight)
        departure = known_or(levels - coefficients @ terms.T, 0)
        span, ahead = max(round(per_year / 6), 1), history.ahead(horizon)
        earlier, later = departure[:, span:], departure[:, :-span]
        kept = ratio(np.sum(earlier * later, 1), np.sqrt(np.sum(earlier**2, 1) * np.sum(later**2, 1)))
        fading = np.clip(known_or(kept, 0), 0.05, 0.999)[:, None] ** (ahead / span)
        course = np.take_along_axis(coefficients @ self._terms(np.arange(ahead.max() + 1), per_year).T, ahead, 1)
        return Prediction(history.last_level[:, None] + course + departure[:, :1] * fading)

    def _terms(self, steps: Ints, per_year: float) -> Floats:
        line = [np.ones(len(steps)), steps / per_year][: 1 + self.trend]
        return np.column_stack([*line, harmonics(steps, per_year, most=3)])


def _least_deviations(terms: Floats, levels: Floats, weight: Floats) -> Floats:
    """(well, term), by reweighted least squares."""
    size, robust = terms.shape[1], weight
    products = (terms[:, :, None] * terms[:, None, :]).reshape(len(terms), -1)
    for _ in range(4):
        normal = (robust @ products).reshape(-1, size, size) + 1e-6 * np.eye(size)
        coefficients = np.linalg.solve(normal, ((robust * levels) @ terms)[..., None])[..., 0]
        miss = np.abs(levels - coefficients @ terms.T)
        usual = np.average(miss, axis=1, weights=weight, keepdims=True)
        robust = weight / np.fmax(ratio(miss, usual), 0.3)
    return coefficients
