"""What drives the levels, as it was read: weather, pumping and rivers, for all wells or for each."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.records import driver_gaps
from wellcast.records.calendar import Calendar, find_calendar
from wellcast.records.forcing import Forcing

EVERY_WELL = ""
_PERIODIC = ("rain", "evaporation", "pumping")  # a value stands for the period that its date closes
_HARM_OF_GUESSING = {"rain": 1.0, "stage": 1.0, "pumping": 0.3, "evaporation": 0.05, "temperature": 0.05, "other": 0.0}


@dataclass(frozen=True)
class Series:
    """One column for one well, or for `EVERY_WELL`, with at most one value a day."""

    well: str
    name: str
    role: str
    days: Ints  # since 1970, rising
    values: Floats  # totals have been divided by their periods, so these are rates or states
    periods: Ints  # the days that each value stands for, ending on its own
    total: bool = False  # how the file gave it, for reading later files alike
    factor: float = 1.0  # to millimetres, or to degrees Celsius

    @classmethod
    def of(cls, well: str, name: str, role: str, days: Ints, values: Floats, total: bool) -> Self:
        """A longer wait than usual is a gap. The usual may change, as when monthly returns give way to a meter."""
        waits = np.diff(days) if len(days) > 1 else np.ones(1, int)
        waits = np.concatenate([waits[:1], waits])[: len(days)]
        usual = pd.Series(waits).rolling(7, center=True, min_periods=1).median().to_numpy()
        periods = np.where(waits <= 1.6 * usual, waits, np.ceil(usual)).astype(int)
        return cls(well, name, role, days, values / periods if total else values, periods, total)

    def keep(self, kept: Mask) -> Self:
        return replace(self, days=self.days[kept], values=self.values[kept], periods=self.periods[kept])

    def daily(self, days: Ints) -> Floats:
        """The value on each of a run of days, and NaN where nothing was recorded."""
        if not len(self.days):
            return np.full(len(days), np.nan)
        closing = np.minimum(np.searchsorted(self.days, days), len(self.days) - 1)
        wait = self.days[closing] - days
        values = self.values[closing] if self.role in _PERIODIC else np.interp(days, self.days, self.values)
        return np.where((wait >= 0) & (wait < self.periods[closing]), values, np.nan)


@dataclass(frozen=True)
class Drivers:
    calendar: Calendar  # the one that `forcing` puts them on
    series: tuple[Series, ...]
    latitude: float | None = None
    bridge_all: bool = False  # fill gaps by `driver_gaps.bridged` alone, as the Tailan paper does

    @classmethod
    def on_own_calendar(cls, series: tuple[Series, ...], latitude: float | None = None) -> Self:
        """That of the finest series with a physical role."""
        finest = min(series, key=lambda each: (each.role == "other", np.median(each.periods), -len(each.days)))
        return cls(find_calendar(np.zeros_like(finest.days), finest.days.astype("datetime64[D]")), series, latitude)

    def of(self, well: str) -> list[Series]:
        """A well's own series take the place of shared ones with the same name."""
        return list((self._by_well.get(EVERY_WELL, {}) | self._by_well.get(well, {})).values())

    def select(self, wells: Collection[str]) -> Self:
        owners = dict.fromkeys([EVERY_WELL, *wells])
        return replace(self, series=tuple(each for well in owners for each in self._by_well.get(well, {}).values()))

    def until(self, step: int) -> Self:
        last = self.calendar.dates(step).astype(int)
        return replace(self, series=tuple(each.keep(each.days <= last) for each in self.series))

    def updated(self, newer: tuple[Series, ...]) -> Self:
        """Over the dates that they span, newer series replace those with the same name."""
        series = {(each.well, each.name): each for each in self.series}
        for new in newer:
            own = (new.well, new.name)
            shadowing = [key for key in series if key[1] == new.name] if new.well == EVERY_WELL else []
            for key in dict.fromkeys([own, *shadowing]):
                old = series.get(key) or series.get((EVERY_WELL, new.name), new)
                parts = old.keep(old.days < new.days[0]), new, old.keep(old.days > new.days[-1])
                days, values, periods = map(
                    np.concatenate, zip(*((p.days, p.values, p.periods) for p in parts), strict=True)
                )
                series[key] = replace(old, well=key[0], days=days, values=values, periods=periods)
        return replace(self, series=tuple(series.values()))

    def span(self, well: str) -> tuple[int, int] | None:
        """The first and last step that any of the well's drivers reaches."""
        ends = [day for each in self.of(well) if len(each.days) for day in each.days[[0, -1]]]
        if not ends:
            return None
        first, last = self.calendar.index(np.array([min(ends), max(ends)], "datetime64[D]"))
        return int(first), int(last)

    def reach_beyond(self, well: str, step: int) -> bool:
        return any(len(each.days) and each.days[-1] > self.calendar.dates(step).astype(int) for each in self.of(well))

    def forcing(self, well: str, start: int, end: int, names: Collection[str] | None = None) -> Forcing:
        """Steps `start` to `end`, with normal weather beyond its record."""
        return self.futures(well, start, end, names, draws=0)[0]

    def futures(self, well: str, start: int, end: int, names: Collection[str] | None, draws: int) -> list[Forcing]:
        """One forcing for each past year that stands in for the weather beyond its record, or one if none is needed.

        The columns are `names`, or by default all that have a value by `end`.
        """
        edges = self.calendar.dates(np.arange(start - 1, end + 1)).astype(int)
        days, every = np.arange(edges[0], edges[-1]) + 1, {each.name: each for each in self.of(well)}
        recorded = {name: every[name].daily(days) for name in (every if names is None else names)}
        columns = [every[name] for name, daily in recorded.items() if not np.isnan(daily).all()]
        filled, guessed, known = [], np.zeros(len(days)), []
        for column in columns:
            daily = recorded[column.name]
            if column.role in ("rain", "evaporation", "temperature"):
                gauges = [
                    recorded[other.name] for other in columns if other.role == column.role and other is not column
                ]
                daily = driver_gaps.from_neighbours(daily, gauges, by_ratio=column.role in _PERIODIC)
            guessed = np.maximum(guessed, np.isnan(daily) * _HARM_OF_GUESSING[column.role])
            known.append(len(days) if column.role == "pumping" else int(np.flatnonzero(~np.isnan(daily))[-1]) + 1)
            filled.append(self._filled(daily, days, column.role))

        # Totals are divided by the calendar's nominal step, so that a step's volume is the value times that.
        lengths, starts = np.diff(edges), edges[:-1] - edges[0]
        spans = [self.calendar.step.days if each.role in ("rain", "evaporation") else lengths for each in columns]

        def on_calendar(daily: list[Floats]) -> Forcing:
            values = [np.add.reduceat(column, starts) / span for column, span in zip(daily, spans, strict=True)]
            labels = tuple(each.name for each in columns), tuple(each.role for each in columns)
            table = np.array(values).reshape(len(columns), len(starts)).T
            return Forcing(
                self.calendar, start, *labels, table, np.add.reduceat(guessed, starts) / lengths, self.latitude
            )

        draws = min(draws, min(known, default=0) // 366) if min(known, default=0) < len(days) else 0
        replays = [
            [driver_gaps.from_past_year(*pair, n) for pair in zip(filled, known, strict=True)] for n in range(draws)
        ]
        return [on_calendar(daily) for daily in replays or [filled]]

    def _filled(self, daily: Floats, days: Ints, role: str) -> Floats:
        daily = driver_gaps.bridged(daily) if self.bridge_all else daily
        if role == "pumping":
            return driver_gaps.as_last_year(daily)
        return driver_gaps.as_usual(daily, days, persistent=role not in _PERIODIC)

    @cached_property
    def _by_well(self) -> dict[str, dict[str, Series]]:
        wells: dict[str, dict[str, Series]] = {}
        for each in self.series:
            wells.setdefault(each.well, {})[each.name] = each
        return wells
