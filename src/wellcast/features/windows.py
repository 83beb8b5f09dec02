"""What a well's past looked like from a given step. Nothing here reads a later step."""

from functools import cached_property

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean, known_or, known_quantile, ratio
from wellcast.records.cleaning import History
from wellcast.records.season import harmonics

_YEARS = 16
_MOST_POINTS_A_YEAR = 24
_RECENT_LAGS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 13])


class Windows:
    """One window for each (row, column) of a history: sixteen years back, newest first.

    Levels are relative to the window's newest one, and NaN before the record starts. Daily and weekly
    records are thinned to `points` a year. A cycle is (window, point): the year ahead, with a mean of zero.
    """

    def __init__(self, history: History, rows: Ints, columns: Ints) -> None:
        self.history, self.rows, self.columns = history, rows, columns
        self.per_year = history.step.per_year
        self.points = min(history.step.season, _MOST_POINTS_A_YEAR)
        self.age = np.arange(_YEARS * self.points + 1, dtype=np.float32) / self.points  # in years
        self.lags = np.round(self.age * self.per_year).astype(int)
        self.memory_lags = (max(self.points // 6, 1), max(self.points // 2, 1), self.points, 3 * self.points)

        self.levels = self.back(self.lags)
        self.years_on_record = np.sum(~np.isnan(self.levels), axis=1) / self.points
        self.yearly_changes = self.levels[:, : -self.points] - self.levels[:, self.points :]
        # Medians of yearly changes, which a datum shift hardly moves.
        self.trends = np.column_stack([self.median(self.yearly_changes, span) for span in (0.5, 2, 5, _YEARS)])
        self.trend = self.trends[:, 2]

        moves = self.levels[:, :-1] - self.levels[:, 1:]
        limit = 4 * known_quantile(np.abs(moves), [0.9]).astype(np.float32)
        self.moves = np.clip(moves, -limit, limit)  # datum shifts cut down to size
        self.floor = 1e-3 * self.fading_mean(np.abs(self.moves), 4) + 1e-4  # a flat record divides by no zero
        self.cycle = self._mean_cycle(half_life=8)
        self.anomalies = self.levels - self.along(self.cycle, -self.lags)
        self.surprises = self.anomalies[:, :-1] - self.anomalies[:, 1:] - self.trend[:, None] / self.points
        self.move_scale = self.size(self.surprises)
        self.year_scale = self.size(self.yearly_changes - self.trend[:, None])

    def back(self, lags: Ints) -> Floats:
        columns, levels = self.columns[:, None] - lags, self.history.levels
        earlier = levels[self.rows[:, None], np.maximum(columns, 0)] - levels[self.rows, self.columns, None]
        return np.where(columns < 0, np.nan, earlier).astype(np.float32)

    def departures(self, lags: Ints) -> Floats:
        """Earlier levels without their season and trend."""
        drift = self.trend[:, None] * (lags / self.per_year).astype(np.float32)
        return self.back(lags) - self.along(self.cycle, -lags) + drift

    def along(self, cycle: Floats, steps: Ints) -> Floats:
        """How much a cycle changes between the newest step and `steps` later: (lead,) or (window, lead)."""
        whole, share = np.divmod(steps * self.points / self.per_year, 1)
        points = [(whole.astype(int) + offset) % self.points for offset in (0, 1)]
        before, after = (cycle[:, at] if at.ndim == 1 else np.take_along_axis(cycle, at, 1) for at in points)
        return before + (after - before) * share.astype(np.float32) - cycle[:, :1]

    def median(self, values: Floats, years: float) -> Floats:
        """Of the newest `years` of a window-shaped array; zero where nothing is known."""
        newest = values[:, : max(round(years * self.points), 1)]
        return known_or(known_quantile(newest, 0.5), 0).astype(np.float32)

    def fading_mean(self, values: Floats, half_life: float) -> Floats:
        weight = 0.5 ** (self.age[: values.shape[1]] / half_life)
        return known_or(ratio(known_or(values, 0) @ weight, ~np.isnan(values) @ weight), 0)

    def size(self, values: Floats) -> Floats:
        """The recent mean magnitude, capped so that a typo or a datum shift does not inflate it."""
        magnitude = np.abs(values)
        cap = 2 * known_quantile(magnitude, [0.8]).astype(np.float32)
        return self.fading_mean(np.minimum(magnitude, np.where(cap > self.floor[:, None], cap, np.inf)), 4) + self.floor

    def expected_error(self, ahead: Ints) -> Floats:
        """(window, lead): a rough size for the error of any sensible forecast."""
        years = (ahead / self.per_year).astype(np.float32)
        short = self.move_scale[:, None] * np.sqrt(np.minimum(years * self.points, 1))
        annual = np.maximum(self.year_scale, self.move_scale)[:, None]
        size = np.where(years < 1, short + (annual - short) * years**0.7, annual * years**0.8)
        return size + 0.1 * np.abs(self.trend)[:, None] * years

    @cached_property
    def recent(self) -> Floats:
        return known_or(self.departures(_RECENT_LAGS), 0)

    @cached_property
    def norms(self) -> Floats:
        """(window, span): the usual level, season aside, over ever longer spans."""
        spans = (max(1, 2 / self.points), 3, 6, _YEARS)
        return np.column_stack([self.median(self.anomalies, span) for span in spans])

    @cached_property
    def deviations(self) -> Floats:
        return self.anomalies - known_mean(self.anomalies)[:, None].astype(np.float32)

    @cached_property
    def variance(self) -> Floats:
        return known_mean(self.deviations**2)

    @cached_property
    def memory(self) -> Floats:
        """(window, lag in `memory_lags`): the autocorrelation of the anomalies."""
        return np.column_stack([autocorrelation(self.anomalies, self.variance, lag) for lag in self.memory_lags])

    @cached_property
    def steadiness(self) -> Floats:
        """1 for a well that keeps returning to its mean, 0 for one that a trend carries away."""
        drift = np.abs(self.trends[:, -1]) * self.years_on_record
        return np.clip(1 - drift / (4 * np.sqrt(self.variance) + self.floor), 0, 1)

    @cached_property
    def latest_cycle(self) -> Floats:
        return self._mean_cycle(half_life=1.4)

    @cached_property
    def median_cycle(self) -> Floats:
        return self._summed(known_quantile(self._by_year(self.moves)[:, :10].transpose(0, 2, 1), 0.5))

    @cached_property
    def restless_seasons(self) -> list[Floats]:
        """Two cycles: when levels stray furthest from normal, and when they move most abruptly."""
        straying = np.abs(self.deviations) / (np.sqrt(self.variance) + self.floor)[:, None]
        abruptness = np.minimum(np.abs(self.surprises) / self.move_scale[:, None], 4)
        usual = (self._year_ahead(known_mean(self._by_year(part), axis=1)) for part in (straying, abruptness))
        return [self._smoothed(np.roll(cycle, 1, axis=1), most=2) for cycle in usual]

    def _by_year(self, values: Floats) -> Floats:
        return values[:, : _YEARS * self.points].reshape(len(values), _YEARS, self.points)

    def _mean_cycle(self, half_life: float) -> Floats:
        weight, moves = (0.5 ** (np.arange(_YEARS) / half_life)).astype(np.float32), self._by_year(self.moves)
        return self._summed(ratio(weight @ known_or(moves, 0), weight @ ~np.isnan(moves)))

    def _summed(self, usual_moves: Floats) -> Floats:
        moves = self._year_ahead(usual_moves)
        return self._smoothed(np.cumsum(moves, axis=1) - moves, most=4 if self.points > 12 else 6)

    def _year_ahead(self, year_behind: Floats) -> Floats:
        """Centred, and from the first point after the newest on."""
        return known_or(year_behind - known_mean(year_behind)[:, None], 0)[:, ::-1]

    def _smoothed(self, cycle: Floats, most: int) -> Floats:
        terms = harmonics(np.arange(self.points), self.points, most)
        return (cycle @ terms @ np.linalg.pinv(terms)).astype(np.float32)


def autocorrelation(series: Floats, variance: Floats, lag: int) -> Floats:
    change = known_mean((series[:, lag:] - series[:, :-lag]) ** 2)
    return np.clip(known_or(1 - ratio(change, 2 * variance), 1), -1, 1)
