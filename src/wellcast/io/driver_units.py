"""Bringing a driver to the model's units and signs, and finding the values that only stand for a gap."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.errors import InputError
from wellcast.io.vocabulary import says
from wellcast.records.drivers import Series
from wellcast.records.steps import DAYS_A_YEAR

_MISSING_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999, -32768)
_MILLIMETRES_IN = {"mm": 1.0, "cm": 10.0, r"in$|in (per )?d(ay)?$|inch(es)?": 25.4, "m|met(re|er)s?": 1000.0}
_DRIEST_MM, _WETTEST_MM = 6.0, 20_000.0  # a year
_WEATHER_CODES = (9999, 999.9, 9999.9, 99999, 32767)


def without_codes(values: Floats, role: str) -> Floats:
    """`values` are one well's, in order of time."""
    codes = _MISSING_CODES + _WEATHER_CODES * (role not in ("pumping", "other"))
    values = np.where(np.isin(values, codes) | (values < 0) & (role == "rain"), np.nan, values)
    if role in ("temperature", "stage") and (others := values[(values != 0) & ~np.isnan(values)]).size:
        zero = pd.Series(values == 0)
        in_run = zero & (zero.groupby((~zero).cumsum()).transform("sum") >= 3)
        # A stream can run dry, and whole degrees can stay at freezing.
        runs_dry = role == "stage" and 0 < np.quantile(others, 0.05) < np.median(others) / 4
        if not runs_dry and np.any(others % 1):
            values = np.where(in_run, np.nan, values)
    return values


def is_daily_rate(heading: str) -> bool:
    return says(heading, r"(mm|cm|m|in|inch|inches) (per )?(d|day)")


def with_dry_days(days: np.ndarray, values: Floats) -> tuple[np.ndarray, Floats] | None:
    """Some gauges list only the days on which it rained."""
    waits = np.diff(days)
    if len(days) < 30 or np.any(values == 0) or np.mean(waits == 1) < 0.2 or len(days) > 0.8 * np.ptp(days):
        return None
    every = np.arange(days[0], days[-1] + 1)
    every = every[np.isin(every, days) | (waits[np.maximum(np.searchsorted(days, every) - 1, 0)] < 300)]
    return every, pd.Series(values, days).reindex(every, fill_value=0.0).to_numpy()


def converted(column: list[Series], earlier_factor: float) -> tuple[list[Series], str | None]:
    """One column's series for all wells, and a note on what was done to them.

    A few months cannot show their unit, so they are taken to have that of the column in an earlier file.
    """
    name, role = column[0].name, column[0].role
    values, periods = (np.concatenate([getattr(each, part) for each in column]) for part in ("values", "periods"))
    mean = float(np.average(values, weights=periods))
    if role == "pumping":
        # Sign conventions differ between well fields, so each is judged alone.
        flipped = [replace(each, values=-each.values) if each.values.sum() < 0 else each for each in column]
        turned = any(new is not old for new, old in zip(flipped, column, strict=True))
        return flipped, f"'{name}' is negative, and is read as abstraction." if turned else None
    factor, offset, note = 1.0, 0.0, None
    if role == "temperature" and mean > 200:
        offset, note = -273.15, f"'{name}' is read as kelvin."
    elif role == "temperature" and (says(name, "f|degf|fahrenheit") or mean > 40):
        factor, offset, note = 5 / 9, -160 / 9, f"'{name}' is read as Fahrenheit."
    elif role in ("rain", "evaporation"):
        factor = _to_millimetres(name, abs(mean) * DAYS_A_YEAR, periods.sum() >= 300 * len(column), earlier_factor)
        note = f"'{name}' is multiplied by {factor:g} to give mm." if factor != 1 else None
        signed = -factor if mean < 0 else factor  # climate models count evaporation downwards
        return [replace(each, values=np.maximum(each.values * signed, 0), factor=factor) for each in column], note
    return [replace(each, values=each.values * factor + offset) for each in column], note


def _to_millimetres(name: str, yearly: float, whole_year: bool, earlier: float) -> float:
    stated = next((factor for unit, factor in _MILLIMETRES_IN.items() if says(name, unit)), None)
    likely = (1000.0 if yearly < _DRIEST_MM else 1.0) if whole_year else earlier if yearly < 2 * _DRIEST_MM else 1.0
    factor = stated or (likely if yearly else 1.0)
    if whole_year and yearly and not _DRIEST_MM <= yearly * factor <= _WETTEST_MM:
        raise InputError(
            f"column '{name}' comes to {yearly * factor:,.3g} mm a year, which cannot be right. Each value must be the "
            "amount in the period that its date closes; put its unit (mm, cm, m or inches) in the heading."
        )
    return factor
