"""Dates as people write them. The order of day and month is settled from the whole column, or asked for."""

import re
from datetime import date, timedelta
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wellcast.errors import InputError, choose
from wellcast.io.clocks import on_one_clock, read_clock, split_clock
from wellcast.io.text import Column, as_text, by_spelling, western
from wellcast.io.vocabulary import month_named, words
from wellcast.limits import FIRST_YEAR, LAST_YEAR

DATE_ORDERS = ("dmy", "mdy", "ymd")
Times: TypeAlias = "pd.Series[pd.Timestamp]"
Fields = tuple[int, int, int]  # year, month and day; zeros for what is not a date
_NOISE = re.compile(r"\b((mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|of|de)\b|(?<=\d)(st|nd|rd|th|er)\b")
_CJK_MARKS = dict.fromkeys(map(ord, "年月日년월일"), " ")
_TOKEN = re.compile(r"q[1-4]|[^\W\d]+(?: [^\W\d]+)*|\d+")
_COMPACT = re.compile(r"(1[3-9]\d\d|2[01]\d\d)([01]\d)(\d\d)?")
_DATE = re.compile(
    r"(\d{1,4}([-/. ])(\d\d?|[^\W\d]{3,9})\2\d{1,4}|\d{4}[-/]\d\d?|[^\W\d]{3,9}[- ](\d\d?,? )?(19|20)\d\d)"
    r"([T ]+\d\d?:[\d:.]+ ?[\w+:-]*)?"
)
_SPREADSHEET_EPOCH, _DAY = np.datetime64("1899-12-30", "s"), 86_400
_SOLAR_YEARS = range(1300, date.today().year - 619)  # of the Solar Hijri calendar, up to next year


def looks_like_date(cell: str) -> bool:
    """Only for spellings that could be nothing else: a bare year or serial number could."""
    match = _DATE.fullmatch(western(cell[:60]))
    return match is not None and all(month_named(name) for name in re.findall(r"[^\W\d]+", words(match[1])))


def read_dates(cells: pd.DataFrame, columns: dict[str, str], order: str | None) -> Times:
    """The dates of a table, from the columns that `Layout.date_columns` found."""
    order = order and choose("date order", order, DATE_ORDERS)
    parts = {part: cells[heading] for part, heading in columns.items()}
    if "date" in parts and parts["date"].dtype.kind == "M":
        dates = _from_typed(parts["date"])
    else:
        dates = by_spelling(_joined(parts), lambda spellings: parse_dates(spellings, order))
    if "date" in parts and "year" in parts:
        dates = _in_century(dates, pd.to_numeric(parts["year"], errors="coerce"))
    if "time" in parts:
        seconds, ahead = read_clock(by_spelling(parts["time"], lambda spellings: spellings.map(western)))
        seconds = np.where(dates == dates.dt.normalize(), np.nan_to_num(seconds), 0)
        dates = on_one_clock(dates + pd.to_timedelta(seconds, unit="s"), ahead)
    return dates.astype("datetime64[s]")


def _from_typed(dates: "pd.Series[Any]") -> Times:
    local = dates.dt.tz_localize(None)
    if dates.dt.tz is not None:
        local = on_one_clock(local, (local - dates.dt.tz_convert(None)).dt.total_seconds().to_numpy())
    return local.where(local.dt.year.between(FIRST_YEAR, LAST_YEAR))


def _joined(parts: "dict[str, pd.Series[Any]]") -> Column:
    if "date" in parts:
        return as_text(parts["date"])
    text = as_text(parts["year"])
    for part, mark in (("month", "-"), ("day", "-"), ("season", "-"), ("week", "-W"), ("day_of_year", "-D")):
        if part in parts:
            piece = as_text(parts[part])
            text = text + mark + (piece.str.replace(r"^(?=[1-4]$)", "Q", regex=True) if part == "season" else piece)
    return text


def _in_century(dates: Times, years: "pd.Series[float]") -> Times:
    """A column of whole years settles the century of two-digit ones."""
    for century in (-100, 100):
        wrong = (years - dates.dt.year == century).to_numpy()
        dates = dates.mask(wrong, dates + pd.DateOffset(years=century)) if wrong.any() else dates
    return dates


def parse_dates(spellings: Column, order: str | None) -> Times:
    """NaT for what is not a date. Times stay on the file's own clock."""
    if not "".join(spellings.tolist()).isascii():
        spellings = spellings.map(western)
    day, clock = split_clock(spellings)
    seconds, ahead = read_clock(clock)
    dates = by_spelling(day, lambda days: _parse_days(days, order))
    return on_one_clock(dates + pd.to_timedelta(np.nan_to_num(seconds), unit="s"), ahead).astype("datetime64[s]")


def _parse_days(spellings: Column, order: str | None) -> Times:
    texts = [spelling.strip("'") for spelling in spellings.tolist()]
    counted = _counted(spellings.str.strip("'"))
    tokens = [_tokens(text) if open_ else [] for text, open_ in zip(texts, np.isnat(counted), strict=True)]
    tokens = _without_second_years(tokens)
    if order is None and all(len(each[0]) == 4 and each[0].isdecimal() for each in tokens if each):
        order = "ymd"
    fields = {each: [_fields(parts, each) for parts in tokens] for each in ([order] if order else DATE_ORDERS)}
    readings = {each: _assemble(fields[each], spellings.index) for each in fields}
    dates = readings[_settle_order(readings, spellings)]
    dates.iloc[np.flatnonzero(~np.isnat(counted))] = counted[~np.isnat(counted)]
    _refuse_half_converted(dates, spellings, tokens)
    return dates


def _counted(spellings: Column) -> np.ndarray:
    """Dates that are one number: a spreadsheet's days, Unix seconds or milliseconds, or YYYYMMDDhhmm."""
    number = pd.to_numeric(spellings.str.replace(",", "."), errors="coerce").to_numpy(float, na_value=np.nan)
    digits = spellings.str.extract(r"^(\d+)(?:[.,]\d+)?$")[0].str.len().to_numpy(float, na_value=np.nan)
    # Among plain years, 20019 is a slip of the finger and no serial date.
    serial = (digits == 5) & ((digits == 5).sum() > (digits == 4).sum())
    seconds = np.select(
        [serial, (digits == 9) | ((digits == 10) & (number < 1.9e9)), digits == 13],
        [number * _DAY + _SPREADSHEET_EPOCH.astype(float), number, number / 1000],
        np.nan,
    )
    dates = np.round(np.asarray(seconds, float)).astype("timedelta64[s]") + np.datetime64(0, "s")
    stamps = np.isin(digits, (10, 12, 14)) & np.isnat(dates)
    dates[stamps] = pd.to_datetime(spellings[stamps].str.ljust(14, "0"), format="%Y%m%d%H%M%S", errors="coerce")
    return np.where(dates < np.datetime64(str(LAST_YEAR + 1)), dates, np.datetime64("NaT"))


def _tokens(text: str) -> list[str]:
    if compact := _COMPACT.fullmatch(text.removesuffix(".0")):
        return list(filter(None, compact.groups()))
    if re.fullmatch(r"\d{8}", text):
        return [text[:2], text[2:4], text[4:]]
    return _TOKEN.findall(" ".join(_NOISE.sub("", words(text.translate(_CJK_MARKS))).split())) if len(text) < 50 else []


def _without_second_years(tokens: list[list[str]]) -> list[list[str]]:
    """2009-10, 2010-11 and 2011-12 are water years, not months. Each stands for the year in which it begins."""
    numbers = [each for each in tokens if each and "".join(each).isdecimal()]
    spans = [each for each in numbers if len(each) == 2 and (int(each[0]) + 1) % 100 == int(each[1]) % 100]
    return [each[:1] for each in tokens] if len(spans) == len(numbers) > 1 else tokens


def _fields(tokens: list[str], order: str) -> Fields:
    """Year, month and day if the numbers come in this order."""
    names, numbers = [t for t in tokens if not t.isdecimal()], [t for t in tokens if t.isdecimal()]
    if len(names) > 1 or not 0 < len(numbers) <= 3 - len(names) or max(map(len, numbers)) > 4:
        return 0, 0, 0
    if names in (["w"], ["d"]) and len(numbers) == 2:
        return _week_or_day(names[0], *map(int, numbers))
    fields = {"m": month_named(names[0]) if names else 1, "d": 1}
    slots = ("yd" if names else "ymd")[: len(numbers)]
    if len(numbers[0]) < 4:
        order = "dmy" if names and len(numbers[-1]) == 4 else order
        slots = "".join(slot for slot in order if slot in slots)
    if len(numbers[slots.index("y")]) not in ((2, 4) if len(tokens) > 1 else (4,)):
        return 0, 0, 0
    fields |= zip(slots, map(int, numbers), strict=True)
    year, latest = fields["y"], date.today().year + 1
    short = len(numbers[slots.index("y")]) == 2
    return (latest - (latest - year) % 100 if short else year), fields["m"], fields["d"]


def _week_or_day(kind: str, year: int, number: int) -> Fields:
    if not (FIRST_YEAR <= year <= LAST_YEAR and 1 <= number <= (53 if kind == "w" else 366)):
        return 0, 0, 0
    first = date.fromisocalendar(year, 1, 1) if kind == "w" else date(year, 1, 1)
    return (first + timedelta((number - 1) * (7 if kind == "w" else 1))).timetuple()[:3]


def _assemble(fields: list[Fields], lines: pd.Index) -> Times:
    year, month, day = np.array(fields, int).reshape(-1, 3).T
    possible = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    solar, gregorian = np.isin(year, _SOLAR_YEARS), (year >= FIRST_YEAR) & (year <= LAST_YEAR)
    if solar.sum() > 10 * gregorian.sum():
        dates, possible = _from_solar_hijri(year, month, day), possible & solar & ((day <= 30) | (month <= 6))
    else:
        months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
        dates = months.astype("datetime64[D]") + day - 1
        possible &= gregorian & (dates.astype("datetime64[M]") == months)
    return pd.Series(np.where(possible, dates, np.datetime64("NaT")).astype("datetime64[s]"), lines)


def _from_solar_hijri(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """By the 33-year cycle of leap years. The year 1400 began on 21 March 2021."""
    new_year = np.datetime64("2021-03-21") + 365 * (year - 1400) + (8 * year + 21) // 33 - (8 * 1400 + 21) // 33
    return new_year + 30 * (month - 1) + np.minimum(month - 1, 6) + day - 1


def _settle_order(readings: dict[str, Times], spellings: Column) -> str:
    most = max(dates.count() for dates in readings.values())
    orders = [order for order, dates in readings.items() if dates.count() == most]
    if len(readings) > 1 and orders != ["ymd"]:
        _refuse_mixed_orders(readings["dmy"], readings["mdy"], spellings)
    if len(orders) > 1:
        # A two-digit year nearly always comes last, so year-first needs some sign in its favour.
        orders = [order for order in orders if order != "ymd" or _more_regular(readings[order], readings[orders[0]])]
        # 01/02, 01/03 ... 01/12 in every year are months: nobody reads a well on twelve January days only.
        orders = [order for order in orders if not _bunched(readings[order])] or orders
    best = readings[orders[0]]
    for other in orders[1:]:
        if (differ := ((best != readings[other]) & best.notna()).to_numpy()).any():
            row = differ.argmax()
            raise InputError(
                f"{_place(spellings, row)} could be {best.iloc[row]:%d %B %Y} or another day, and no "
                f"other date settles it. Add --date-order with one of: {', '.join(orders)}."
            )
    return orders[0]


def _place(spellings: Column, row: int | np.integer[Any]) -> str:
    return f"the date '{spellings.iloc[int(row)]}' on line {spellings.index[int(row)]}"


def _more_regular(dates: Times, others: Times) -> bool:
    """Read the wrong way round, days become years and the dates scatter."""
    own, other = (each.sort_values().diff().dt.days.quantile(0.98) for each in (dates, others))
    return bool(own < other / 2)


def _bunched(dates: Times) -> bool:
    known = dates.dropna().dt
    return known.year.nunique() > 1 and known.month.nunique() == 1 and known.day.nunique() > 1


def _refuse_mixed_orders(dmy: Times, mdy: Times, spellings: Column) -> None:
    day_first, month_first = (dmy.notna() & mdy.isna()).to_numpy(), (mdy.notna() & dmy.isna()).to_numpy()
    if min(day_first.sum(), month_first.sum()) > 0.02 * max(day_first.sum(), month_first.sum()):
        raise InputError(
            f"{_place(spellings, day_first.argmax())} has the day first, and {_place(spellings, month_first.argmax())} "
            "the month. Write all dates one way, best as YYYY-MM-DD."
        )


def _refuse_half_converted(dates: Times, spellings: Column, tokens: list[list[str]]) -> None:
    """A spreadsheet set to the other order swaps day and month where it can, and leaves the rest as text."""
    typed = np.array([len(each) == 3 and len(each[0]) < 4 and "".join(each).isdecimal() for each in tokens], bool)
    known = dates.dt
    early, late = (known.day <= 12).to_numpy(), (known.day > 12).to_numpy()
    swapped = early & ~typed & (known.day != known.month).to_numpy()
    if min(swapped.sum(), (late & typed).sum()) >= 3 and not (late & ~typed).any() and not (early & typed).any():
        raise InputError(
            f"a spreadsheet seems to have swapped day and month in {_place(spellings, swapped.argmax())} and others "
            f"up to the 12th, while it left {_place(spellings, (late & typed).argmax())} as text. "
            "Import the original again with the right order of day and month."
        )
