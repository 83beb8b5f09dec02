"""Dates as people write them. The order of day and month is settled from the whole column, or asked for."""

from datetime import date
from typing import TypeAlias

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.text import Column
from wellcast.limits import FIRST_YEAR, LAST_YEAR

DATE_ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = {
    name: number + 1
    for number, name in enumerate(["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"])
}
_TIME = (
    r"(?i)[T\s,]*(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?(?:[+-]\d\d:?\d*)?$"
)
_NOISE = r"^'|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b"
_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30")
Times: TypeAlias = "pd.Series[pd.Timestamp]"


def parse_dates(spellings: Column, order: str | None) -> Times:
    """NaT for what is not a date. Times stay on the file's own clock."""
    clock = spellings.str.extract(_TIME)
    codes, days = pd.factorize(spellings.str.replace(_TIME, "", regex=True))
    first_lines = spellings.index[~pd.Series(codes).duplicated()]
    dates = _parse_days(pd.Series(days, first_lines, dtype=object), order).iloc[codes].set_axis(spellings.index)
    hour, minute, second = (clock[part].astype(float).fillna(0) for part in range(3))
    hour = hour.where(clock[3].isna(), hour % 12 + 12 * clock[3].isin(["p", "P"]))
    return dates + pd.to_timedelta(3600 * hour + 60 * minute + second, unit="s")


def _parse_days(spellings: Column, order: str | None) -> Times:
    text = spellings.str.lower().str.replace(_NOISE, "", regex=True).str.strip()
    text = text.str.replace(r"^(\d{4})(\d\d)(\d\d)$|^(\d{4})(\d\d)$", r"\1\4-\2\5-\3", regex=True)
    tokens = text.str.findall(r"q[1-4]|[a-z]+|\d+")
    orders = [order] if order else list(DATE_ORDERS)
    readings = {each: _assemble([_fields(parts, each) for parts in tokens], text.index) for each in orders}
    dates = readings[_settle_order(readings, spellings)]
    serial = text.str.extract(r"^(\d{5}(?:\.\d+)?)$")[0].astype(float)
    return dates.fillna(_SPREADSHEET_EPOCH + pd.to_timedelta((serial * 86_400).round(), unit="s"))


def _fields(tokens: list[str], order: str) -> tuple[int, int, int]:
    """Year, month and day if the numbers come in this order; zeros if that cannot be."""
    names, numbers = [t for t in tokens if not t.isdecimal()], [t for t in tokens if t.isdecimal()]
    fields = {"m": 1, "d": 1}
    if len(names) > 1 or not 0 < len(numbers) <= 3 - len(names):
        return 0, 0, 0
    if names:
        fields["m"] = 3 * int(names[0][1]) - 2 if names[0][1:].isdecimal() else _MONTHS.get(names[0][:3], 0)
    slots = ("yd" if names else "ymd")[: len(numbers)]
    if len(numbers[0]) < 4:
        slots = "".join(slot for slot in order if slot in slots)
    if len(numbers[slots.index("y")]) not in ((2, 4) if len(tokens) > 1 else (4,)) or max(map(len, numbers)) > 4:
        return 0, 0, 0
    fields |= zip(slots, map(int, numbers), strict=True)
    year, latest = fields["y"], date.today().year + 1
    return (latest - (latest - year) % 100 if year < 100 else year), fields["m"], fields["d"]


def _assemble(fields: list[tuple[int, int, int]], lines: pd.Index) -> Times:
    parts = pd.DataFrame(np.array(fields, int).reshape(-1, 3), lines, ["year", "month", "day"])
    possible = parts["year"].between(FIRST_YEAR, LAST_YEAR) & (parts["month"] <= 12) & (parts["day"] <= 31)
    return pd.to_datetime(parts[possible], errors="coerce").reindex(lines).astype("datetime64[s]")


def _settle_order(readings: dict[str, Times], spellings: Column) -> str:
    most = max(dates.count() for dates in readings.values())
    orders = [order for order, dates in readings.items() if dates.count() == most]
    if len(readings) > 1:
        _refuse_mixed_orders(readings["dmy"], readings["mdy"], spellings)
    if len(orders) > 1:
        # A two-digit year nearly always comes last, so year-first needs some sign in its favour.
        orders = [order for order in orders if order != "ymd" or _more_regular(readings[order], readings[orders[0]])]
        # 01/02, 01/03 ... 01/12 in every year are months: nobody reads a well on twelve January days only.
        orders = [order for order in orders if not _bunched(readings[order])] or orders
    best = readings[orders[0]]
    for other in orders[1:]:
        if (differ := (best != readings[other]) & best.notna()).any():
            line = differ.index[differ][0]
            raise InputError(
                f"line {line}: the date '{spellings[line]}' could be {best[line]:%d %B %Y} or another day, and no "
                f"other date settles it. Add --date-order with one of: {', '.join(orders)}."
            )
    return orders[0]


def _more_regular(dates: Times, others: Times) -> bool:
    """Read the wrong way round, days become years and the dates scatter."""
    own, other = (each.sort_values().diff().dt.days.quantile(0.98) for each in (dates, others))
    return bool(own < other / 2)


def _bunched(dates: Times) -> bool:
    known = dates.dropna().dt
    return known.year.nunique() > 1 and known.month.nunique() == 1 and known.day.nunique() > 1


def _refuse_mixed_orders(dmy: Times, mdy: Times, spellings: Column) -> None:
    day_first, month_first = dmy.notna() & mdy.isna(), mdy.notna() & dmy.isna()
    if min(day_first.sum(), month_first.sum()) > 0.02 * max(day_first.sum(), month_first.sum()):
        one, other = spellings.index[day_first][0], spellings.index[month_first][0]
        raise InputError(
            f"line {one} has the day first ('{spellings[one]}') and line {other} the month ('{spellings[other]}'). "
            "Write all dates one way, best as YYYY-MM-DD."
        )
