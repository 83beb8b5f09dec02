"""Calendars: which step a date belongs to, and which date stands for a step."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wellcast.arrays import Dates, Floats, Ints
from wellcast.records.steps import DAYS_A_YEAR, STEPS, Step

_MONTH_END = 31
_REGULAR = 0.5  # how tightly readings must bunch within the step, from 0 (uniform) to 1


@dataclass(frozen=True)
class Calendar:
    """Steps are numbered from 1970, so files on one calendar agree on every number."""

    step: Step
    phase: float  # where in a step its readings fall, as a share of the step
    anchors: tuple[tuple[int, int], ...] = ()  # (months from January, day) for each step of a year

    def index(self, dates: Dates) -> Ints:
        return np.floor(_position(dates, self.step) - self.phase + 0.5 + 1e-9).astype(np.int64)

    def date(self, index: int) -> np.datetime64:
        return self.dates([index])[0]

    def dates(self, index: ArrayLike) -> Dates:
        index = np.asarray(index)
        if not self.step.follows_months:
            return np.round((index + self.phase) * self.step.days).astype("datetime64[D]")
        year, slot = np.divmod(index, self.step.season)
        months, day = np.array(self.anchors)[slot].T
        month = (12 * year + months).astype("datetime64[M]")
        return month.astype("datetime64[D]") + np.minimum(day, _days_in(month)) - 1


def find_calendar(wells: Ints, dates: Dates, step: Step | None = None) -> Calendar:
    """The calendar that readings, sorted by well and date, keep to. Irregular ones get plain periods."""
    days = dates.astype("datetime64[D]")
    step = step or _find_step(wells, days)
    bunching = _bunching(days, step)
    regular = abs(bunching) >= _REGULAR
    phase = round(float(np.angle(bunching)) / (2 * np.pi), 6) if regular else 0.5
    if not step.follows_months:
        return Calendar(step, round(phase * step.days) / step.days)
    return Calendar(step, phase, _anchors(Calendar(step, phase), days if regular else days[:0]))


def _days_in(months: Dates) -> Ints:
    return ((months + 1).astype("datetime64[D]") - months.astype("datetime64[D]")).astype(np.int64)


def _position(dates: Dates, step: Step) -> Floats:
    """Steps since 1970, with their fraction."""
    days = dates.astype("datetime64[D]")
    if not step.follows_months:
        return days.astype(np.int64) / round(step.days)
    months = days.astype("datetime64[M]")
    return (months.astype(np.int64) + (days - months).astype(np.int64) / _days_in(months)) * step.season / 12


def _bunching(days: Dates, step: Step) -> complex:
    return complex(np.exp(2j * np.pi * _position(days, step)).mean())


def _find_step(wells: Ints, days: Dates) -> Step:
    gaps = np.diff(days).astype(np.int64)[np.diff(wells) == 0]
    gaps = np.sort(gaps[gaps > 0])
    if not gaps.size:
        return STEPS["yearly"]
    # A few years of logger readings outnumber decades of manual ones; then the time covered decides.
    covered = np.cumsum(np.where(gaps <= DAYS_A_YEAR / 3, gaps, 0))
    by_count, by_time = gaps[len(gaps) // 2], gaps[np.searchsorted(covered, covered[-1] / 2)]
    usual = by_time if by_time > 2.5 * by_count else by_count
    step = min(STEPS.values(), key=lambda step: abs(np.log(step.days / usual)))
    if step.name in ("fortnightly", "twice-monthly"):
        every_14_days = np.mean(gaps % 14 == 0) > 0.75
        return STEPS["fortnightly" if every_14_days else "twice-monthly"]
    return step


def _anchors(calendar: Calendar, days: Dates) -> tuple[tuple[int, int], ...]:
    """The usual date of each step of the year: that of its median reading, if it has any."""
    season = calendar.step.season
    years, slots = np.divmod(calendar.index(days), season)
    months = days.astype("datetime64[M]")
    day = (days - months).astype(np.int64) + 1
    keys = (months.astype(np.int64) - 12 * years) * 32 + np.where(day == _days_in(months), _MONTH_END, day)
    anchors = []
    for slot in range(season):
        own = np.sort(keys[slots == slot])
        month, share = divmod((slot + calendar.phase) * 12 / season, 1)
        usual = int(own[len(own) // 2]) if own.size else int(month) * 32 + 1 + round(share * 30)
        anchors.append(divmod(usual, 32))
    return tuple(anchors)
