"""Reading a long table of water levels, from a file or from pandas."""

import hashlib
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wellcast.errors import InputError, choose
from wellcast.io.cells import read_cells
from wellcast.io.columns import ONE_WELL, Layout, listed
from wellcast.io.dates import DATE_ORDERS, parse_dates
from wellcast.io.numbers import parse_numbers, suffix_units
from wellcast.io.text import Column, distinct, unshield
from wellcast.io.vocabulary import DIRECTIONS, REMARKS, UNIT_COLUMN, UNITS, means, mentioned
from wellcast.limits import FIRST_YEAR, LAST_YEAR

Source: TypeAlias = "str | PathLike[str] | pd.DataFrame | pd.Series[Any]"
_MOST_UNPLACED = 0.2  # the share of levels that may lack a well or a date before the file is refused


@dataclass(frozen=True)
class Levels:
    table: pd.DataFrame  # well, date, level; the level is NaN where the cell held no number
    unread: pd.DataFrame  # well, date, level, reason: rows that hold something but no usable reading
    columns: dict[str, str]  # role to heading
    unit: str | None
    direction: str | None
    name: str
    sha256: str


def read_levels(source: Source, layout: Layout) -> Levels:
    path = None if isinstance(source, pd.DataFrame | pd.Series) else Path(source)
    try:
        if isinstance(source, pd.DataFrame | pd.Series):
            cells, only_well = _from_pandas(source)
            digest = hashlib.sha256(pd.util.hash_pandas_object(cells).to_numpy().tobytes())
        else:
            cells, only_well = (
                read_cells(Path(source), layout.header_score, layout.sheet),
                _stem(Path(source)),
            )
            with Path(source).open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
        return _interpret(cells, layout, only_well, path.name if path else "table", digest.hexdigest())
    except InputError as error:
        raise InputError(f"{path or 'The table'}: {error}") from None


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _from_pandas(source: "pd.DataFrame | pd.Series[Any]") -> tuple[pd.DataFrame, str]:
    """A series is one well, named as it is. Named index levels, and an index of dates, count as columns."""
    only_well, table = "well", source
    if isinstance(table, pd.Series):
        only_well, table = only_well if table.name is None else str(table.name), table.to_frame("level")
    if isinstance(table.index, pd.DatetimeIndex | pd.PeriodIndex) and "date" not in table:
        table = table.rename_axis("date")
    table = table.reset_index(drop=not any(name and name not in table for name in table.index.names))
    return table.set_axis(list(map(str, table.columns)), axis=1).set_axis(table.index + 1), only_well


def _interpret(cells: pd.DataFrame, layout: Layout, only_well: str, name: str, sha256: str) -> Levels:
    headings = list(cells.columns)
    date_columns, level_column = layout.date_columns(cells), layout.column("level", headings)
    columns = date_columns | {"level": level_column}
    if cells.empty:
        raise InputError("has a header but no readings.")
    _refuse_split_numbers(cells, level_column)
    date, (level, units) = _dates(cells, date_columns, layout), _numbers(cells, level_column, layout)
    if layout.well_column != ONE_WELL and (layout.well_column or layout.candidates("well", headings)):
        columns["well"] = layout.column("well", headings)
        well = _well_names(cells[columns["well"]], date)
    else:
        well = pd.Series(only_well, cells.index, dtype=object)
        if layout.well_column != ONE_WELL:
            _refuse_unnamed_wells(cells.loc[date.notna() & level.notna(), ~cells.columns.isin(columns.values())], date)

    table = pd.DataFrame({"well": well, "date": date, "level": level})
    unread = _unread(table, cells, columns)
    table = table.drop(unread.index[unread["unplaced"]]).query("well != ''").dropna(subset="date")
    for heading in (h for h in headings if means(h, UNIT_COLUMN)):
        units |= set(_text(cells[heading])[level.notna()].str.strip().unique()) - {""}
    units = {mentioned(unit, UNITS) or unit for unit in units} | {mentioned(level_column, UNITS) or ""} - {""}
    if len(units) > 1:
        raise InputError(f"its levels are in several units: {listed(sorted(units))}. Convert them to one.")
    unit, direction = next(iter(units), None), mentioned(level_column, DIRECTIONS)
    return Levels(table, unread.drop(columns="unplaced"), columns, unit, direction, name, sha256)


def _text(column: "pd.Series[Any]") -> Column:
    if column.dtype == object and pd.api.types.infer_dtype(column, skipna=False) == "string":
        return column
    return column.astype(str).astype(object).where(column.notna(), "")


def _dates(cells: pd.DataFrame, columns: dict[str, str], layout: Layout) -> "pd.Series[pd.Timestamp]":
    if "date" in columns and cells[columns["date"]].dtype.kind == "M":
        dates = cells[columns["date"]].dt.tz_localize(None)
        return dates.where(dates.dt.year.between(FIRST_YEAR, LAST_YEAR)).astype("datetime64[s]")
    text, *rest = (_text(cells[columns[part]]) for part in ("date", "year", "month", "day") if part in columns)
    for part in rest:
        text = text + "-" + part
    if "time" in columns:
        time = _text(cells[columns["time"]]).str.strip()
        text = text.where(~time.str.match(r"\d\d?:\d\d") | text.str.contains(":"), text + " " + time)
    codes, spellings = distinct(text)
    order = layout.date_order and choose("date order", layout.date_order, DATE_ORDERS)
    return parse_dates(spellings, order).reindex(codes).set_axis(cells.index)


def _numbers(cells: pd.DataFrame, column: str, layout: Layout) -> "tuple[pd.Series[float], set[str]]":
    if cells[column].dtype.kind in "fiu":
        return cells[column].astype(float).replace([np.inf, -np.inf], np.nan), set()
    codes, spellings = distinct(_text(cells[column]))
    decimal = layout.decimal and choose("decimal mark", layout.decimal, (".", ","))
    numbers = parse_numbers(spellings, decimal, cells.attrs.get("separator"))
    return numbers.reindex(codes).set_axis(cells.index), suffix_units(spellings)


def _well_names(column: "pd.Series[Any]", date: "pd.Series[pd.Timestamp]") -> Column:
    """Spellings that differ only in case are one well, unless they have readings at the same time."""
    codes, spellings = distinct(_text(column))
    spellings = spellings.map(lambda name: unshield(re.sub(r"\s+", " ", name)))
    names, unique = spellings.reindex(codes).set_axis(column.index), spellings.drop_duplicates()
    folded = unique.str.casefold()
    for _, variants in unique[folded.duplicated(keep=False)].groupby(folded):
        own = names[names.isin(variants)]
        if own.groupby(date).nunique().max() == 1:
            names[own.index] = own.mode().iloc[0]
    return names


def _refuse_split_numbers(cells: pd.DataFrame, level_column: str) -> None:
    """Unquoted decimal commas push digits into the next column, and 12,5 would be read as 12."""
    after = list(cells.columns).index(level_column) + 1
    if (
        cells.attrs.get("separator") == ","
        and (spilled := cells.loc[:, cells.columns == ""].iloc[:, -2:].ne("").any(axis=1)).any()
    ):
        whole, fraction = (cells.iloc[:, column][spilled].str.fullmatch(r"-?\d+") for column in (after - 1, after))
        if (split := whole & fraction).any():
            raise InputError(
                f"line {split.idxmax()} has more cells than the header, as if a decimal comma had split its level. "
                "Use decimal points, or separate the columns with semicolons."
            )


def _refuse_unnamed_wells(others: pd.DataFrame, date: "pd.Series[pd.Timestamp]") -> None:
    """Without a well column the file is one well, unless it looks as if it held several."""
    suspects = [
        str(heading)
        for heading, column in others.items()
        if not means(str(heading), REMARKS) and 1 < column.nunique() <= len(column) / 2
        if pd.to_numeric(column[column != ""], errors="coerce").isna().any()
    ]
    if suspects or date[others.index].duplicated().mean() > 0.3:
        raise InputError(
            f"seems to hold several wells, but no well column is recognised among: {listed(list(others.columns))}. "
            f"Name it with --well-column, or add --well-column {ONE_WELL} if this is one well."
        )


def _unread(table: pd.DataFrame, cells: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    """The rows that cannot be used. Empty rows, footers and repeated headers have nothing to report."""
    has_level, dated = table["level"].notna(), table["date"].notna()
    date_column = columns.get("date") or columns["year"]

    def quoted(heading: str, rows: "pd.Series[bool]") -> Column:
        return _text(cells.loc[rows, heading]).str.strip().map(lambda text: f"'{text[:40]}'").astype(object)

    not_number, bad_date = (
        quoted(columns["level"], dated & ~has_level),
        quoted(date_column, has_level & ~dated),
    )
    unplaced = pd.concat(
        [
            bad_date + " is not a date",
            pd.Series("the well has no name", table.index[has_level & dated & (table["well"] == "")], dtype=object),
            quoted(date_column, has_level & _far_future(table["date"])) + " lies in the future",
        ]
    )
    unplaced = unplaced[~unplaced.index.duplicated()].sort_index()
    reasons = pd.concat([unplaced, not_number[not_number != "''"] + " is not a number"]).sort_index()
    if not has_level.any():
        raise InputError(f"column '{columns['level']}' holds no numbers. Name the levels with --level-column.")
    if len(unplaced) > _MOST_UNPLACED * has_level.sum():
        raise InputError(
            f"line {unplaced.index[0]}: {unplaced.iloc[0]}, and {len(unplaced):,} of {has_level.sum():,} readings have "
            f"such a fault. Each needs a well and a date (best as YYYY-MM-DD) from {FIRST_YEAR} to {LAST_YEAR}."
        )
    reason = [f"line {line}: {text}" for line, text in reasons.items()]
    return table.loc[reasons.index].assign(reason=reason, unplaced=reasons.index.isin(unplaced.index))


def _far_future(date: "pd.Series[pd.Timestamp]") -> "pd.Series[bool]":
    """A mistyped year would otherwise become the date that every well is forecast from."""
    future = date > pd.Timestamp.now() + pd.Timedelta(days=1)
    if not future.any():
        return future
    days = date.dropna().drop_duplicates().sort_values()
    gaps = days.diff()
    leaps = days[(gaps > max(pd.Timedelta(days=92), 3 * gaps.median())) & (days >= date[future].min())]
    return date >= leaps.min()
