"""Bringing a driver to the model's units and signs, and finding the values that only stand for a gap."""

import re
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
_DOUBTFUL_MM = 4000.0  # a year; in whole numbers, more is as likely to be tenths
_TENTHS = re.compile(r"(?i)(?<![\d.])0[.,]1[ _]?(mm|°|deg|grad|c\b)|tenths\b(?! of (an )?inch)")
_FAHRENHEIT, _HOTTEST_FAHRENHEIT = 5 / 9, 130
_KELVIN = (210, 330)  # the coldest and the hottest air
_WEATHER_CODES = (9999, 999.9, 9999.9, 99999, 32767)


def without_codes(values: Floats, role: str, label: str) -> Floats:
    """`values` are one well's, in order of time. `label` is the column's heading, with any legend."""
    if role == "rain" and _TENTHS.search(label):
        values = np.where(values == -1, 0, values)  # a trace, too little to measure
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


def converted(column: list[Series], label: str, earlier_factor: float | None) -> tuple[list[Series], str | None]:
    """One column's series for all wells, and a note on what was done to them.

    A few months cannot show their unit, so they are taken to have that of the column in an earlier file.
    """
    name, role = column[0].name, column[0].role
    values, periods = (np.concatenate([getattr(each, part) for each in column]) for part in ("values", "periods"))
    mean, whole_year = float(np.average(values, weights=periods)), periods.sum() >= 300 * len(column)
    if role == "pumping":
        # Sign conventions differ between well fields, so each is judged alone.
        flipped = [replace(each, values=-each.values) if each.values.sum() < 0 else each for each in column]
        turned = any(new is not old for new, old in zip(flipped, column, strict=True))
        return flipped, f"'{name}' is negative, and is read as abstraction." if turned else None
    if role == "temperature":
        factor, offset, unit = _to_celsius(name, label, values, mean, None if whole_year else earlier_factor)
        celsius = [replace(each, values=each.values * factor + offset, factor=factor) for each in column]
        return celsius, unit and f"'{name}' is read as {unit}."
    if role not in ("rain", "evaporation"):
        return column, None
    integers = np.allclose(amounts := values * periods, amounts.round(), rtol=0)
    factor = _to_millimetres(name, label, abs(mean) * DAYS_A_YEAR, whole_year, integers, earlier_factor or 1.0)
    note = f"'{name}' is multiplied by {factor:g} to give mm." if factor != 1 else None
    signed = -factor if mean < 0 else factor  # climate models count evaporation downwards
    return [replace(each, values=np.maximum(each.values * signed, 0), factor=factor) for each in column], note


def _to_celsius(
    name: str, label: str, values: Floats, mean: float, earlier: float | None
) -> tuple[float, float, str | None]:
    """The factor, what to add, and the unit's name."""
    tenths, fahrenheit = (0.1, 0.0, "tenths of a degree"), (_FAHRENHEIT, -32 * _FAHRENHEIT, "Fahrenheit")
    kelvin, celsius = (1.0, -273.15, "kelvin"), (1.0, 0.0, None)
    if _TENTHS.search(label):
        return tenths
    if stated := [
        unit for unit, word in ((fahrenheit, "f|degf|fahrenheit"), (kelvin, "k|kelvin")) if says(label, word)
    ]:
        return stated[0]
    low, high = np.quantile(values, [0.05, 0.95])
    may_be_tenths, may_be_kelvin = (
        not np.any(values % 1) and high > _HOTTEST_FAHRENHEIT,
        _KELVIN[0] < low <= high < _KELVIN[1],
    )
    if earlier == tenths[0] or (may_be_tenths and not may_be_kelvin):
        return tenths
    if may_be_tenths and earlier is None:
        raise InputError(
            f"column '{name}' averages {mean:.0f}, which could be kelvin or tenths of a degree. "
            f"Head it '{name} (K)' or '{name} (0.1 C)'."
        )
    if mean > 200:
        return kelvin
    is_fahrenheit = mean > 40 if earlier is None else earlier == _FAHRENHEIT or mean > 50
    return fahrenheit if is_fahrenheit and not says(label, "c|degc|celsius") else celsius


def _to_millimetres(name: str, label: str, yearly: float, whole_year: bool, integers: bool, earlier: float) -> float:
    units = (factor for text in (name, label) for unit, factor in _MILLIMETRES_IN.items() if says(text, unit))
    stated = 0.1 if _TENTHS.search(label) else next(units, None)
    as_earlier = earlier if earlier < 1 or yearly < 2 * _DRIEST_MM else 1.0
    likely = (1000.0 if yearly < _DRIEST_MM else 1.0) if whole_year else as_earlier
    factor = stated or (likely if yearly else 1.0)
    if whole_year and yearly and not _DRIEST_MM <= yearly * factor <= _WETTEST_MM:
        raise InputError(
            f"column '{name}' comes to {yearly * factor:,.3g} mm a year, which cannot be right. Each value must be the "
            "amount in the period that its date closes; put its unit (mm, 0.1 mm, cm, m or inches) in the heading."
        )
    if whole_year and integers and not stated and yearly > _DOUBTFUL_MM:
        raise InputError(
            f"column '{name}' comes to {yearly:,.0f} a year, which could be millimetres or tenths of them. "
            f"Head it '{name} (mm)' or '{name} (0.1 mm)'."
        )
    return factor
