"""What a well's past looked like from a given step. Nothing here reads a later step."""

from functools import cached_property

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean, known_or, known_quantile, ratio
from wellcast.records.cleaning import History
from wellcast.records.season import harmonics

YEARS = 16
_MOST_POINTS_A_YEAR = 24


class Windows:
    """One window for each (row, column) of a history: `YEARS` years back, newest first.

    Levels are relative to the window's newest one, and NaN before the record starts. Daily and weekly
    records are thinned, so that a window has the same size whatever the step.
    """

    def __init__(self, history: History, rows: Ints, columns: Ints) -> None:
        self.history, self.rows, self.columns = history, rows, columns
        self.per_year = history.step.per_year
        self.points = min(history.step.season, _MOST_POINTS_A_YEAR)
        self.age = np.arange(YEARS * self.points + 1, dtype=np.float32) / self.points  # in years
        self.lags = np.round(self.age * self.per_year).astype(int)
        self.newest = history.levels[rows, columns]
        self.levels = self.back(self.lags)

    def back(self, lags: Ints) -> Floats:
        columns = self.columns[:, None] - lags
        levels = self.history.levels[self.rows[:, None], np.maximum(columns, 0)] - self.newest[:, None]
        return np.where(columns < 0, np.nan, levels).astype(np.float32)

    def median(self, values: Floats, years: float) -> Floats:
        """Of the newest `years` of a window-shaped array; zero where nothing is known."""
        return known_or(known_quantile(values[:, : max(round(years * self.points), 1)], 0.5), 0).astype(
            np.float32
        )

    def fading_mean(self, values: Floats, half_life: float) -> Floats:
        weight = 0.5 ** (self.age[: values.shape[1]] / half_life)
        return known_or(ratio(known_or(values, 0) @ weight, ~np.isnan(values) @ weight), 0)

    @cached_property
    def yearly_changes(self) -> Floats:
        return self.levels[:, : -self.points] - self.levels[:, self.points :]

    @cached_property
    def trend(self) -> Floats:
        """The usual change in a year, which a datum shift hardly moves."""
        return self.median(self.yearly_changes, 5)

    @cached_property
    def moves(self) -> Floats:
        """(window, year, point): changes from point to point, with datum shifts cut down to size."""
        moves = self.levels[:, :-1] - self.levels[:, 1:]
        limit = 4 * known_quantile(np.abs(moves), [0.9]).astype(np.float32)
        return np.clip(moves, -limit, limit).reshape(len(moves), YEARS, self.points)

    def mean_cycle(self, half_life: float) -> Floats:
        weight = (0.5 ** (np.arange(YEARS) / half_life)).astype(np.float32)
        return self._cycle(ratio(weight @ known_or(self.moves, 0), weight @ ~np.isnan(self.moves)))

    def median_cycle(self, years: int) -> Floats:
        return self._cycle(known_quantile(self.moves[:, :years].transpose(0, 2, 1), 0.5))

    def _cycle(self, usual_moves: Floats) -> Floats:
        """(window, point): the year ahead, starting from the newest step, with a mean of zero."""
        moves = known_or(usual_moves - known_mean(usual_moves)[:, None], 0)[:, ::-1]
        terms = harmonics(np.arange(self.points), self.points, most=4 if self.points > 12 else 6)
        return ((np.cumsum(moves, axis=1) - moves) @ terms @ np.linalg.pinv(terms)).astype(np.float32)

    def along(self, cycle: Floats, steps: Ints) -> Floats:
        """How much a cycle changes between the newest step and `steps` later."""
        point, share = np.divmod(np.atleast_2d(steps) * self.points / self.per_year, 1)
        before, after = (np.take_along_axis(cycle, (point.astype(int) + i) % self.points, 1) for i in (0, 1))
        return before + (after - before) * share.astype(np.float32) - cycle[:, :1]

    @cached_property
    def cycle(self) -> Floats:
        return self.mean_cycle(half_life=8)

    @cached_property
    def anomalies(self) -> Floats:
        """The levels without their season."""
        return self.levels - self.along(self.cycle, -self.lags)

    @cached_property
    def surprises(self) -> Floats:
        """The part of each move that season and trend do not explain."""
        return self.anomalies[:, :-1] - self.anomalies[:, 1:] - self.trend[:, None] / self.points

    @cached_property
    def floor(self) -> Floats:
        """The least that a scale may be, so that a flat record divides by no zero."""
        return 1e-3 * self.fading_mean(np.abs(self.moves.reshape(len(self.rows), -1)), 2.5) + 1e-4

    @cached_property
    def move_scale(self) -> Floats:
        return self.fading_mean(np.abs(self.surprises), 2.5) + self.floor

    @cached_property
    def year_scale(self) -> Floats:
        return self.fading_mean(np.abs(self.yearly_changes - self.trend[:, None]), 2.5) + self.floor

    def expected_error(self, ahead: Ints) -> Floats:
        """(window, lead): a rough size for the error of any sensible forecast."""
        years = (ahead / self.per_year).astype(np.float32)
        short = self.move_scale[:, None] * np.sqrt(np.minimum(years * self.points, 1))
        annual = np.maximum(self.year_scale, self.move_scale)[:, None]
        size = np.where(years < 1, short + (annual - short) * years**0.7, annual * years**0.8)
        return size + 0.1 * np.abs(self.trend)[:, None] * years
