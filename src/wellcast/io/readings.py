"""One table's readings: a well, a date and a level for each row, and what could not be read."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io import wells, wide
from wellcast.io.columns import ONE_WELL, WELLS_IN_HEADER, Layout, MissingColumn, listed
from wellcast.io.dates import read_dates
from wellcast.io.numbers import read_numbers
from wellcast.io.periods import Period
from wellcast.io.preamble import Preamble
from wellcast.io.quantities import (
    holds_numbers,
    level_column,
    measurements,
    one_quantity,
    refuse_other_quantity,
    unit_and_direction,
)
from wellcast.io.sources import Table
from wellcast.io.text import Column, by_spelling
from wellcast.io.unread import set_aside
from wellcast.io.vocabulary import CELLS, DATE_PARTS, LEVELS, REMARKS, means, other_quantity, says, words
from wellcast.records.network import Remark


@dataclass(frozen=True)
class Readings:
    table: pd.DataFrame  # well, date, level, remark; the level is NaN where the cell held no number
    unread: pd.DataFrame  # well, date, level, reason: rows that hold something but no usable reading
    columns: dict[str, str]  # role to heading
    unit: str | None
    direction: str | None
    notes: tuple[str, ...]  # sentences on what was left out


def interpret(table: Table, layout: Layout) -> Readings:
    cells, separator = table.cells, table.cells.attrs.get("separator")
    preamble, notes = Preamble(cells.attrs.get("preamble", "")), []
    if cells.empty:
        raise MissingColumn("has a header but no readings.")
    cells, layout = one_quantity(cells, layout)
    if periods := wide.period_columns(cells, layout):
        first, *_, last = (cells.columns[number] for number in periods)
        cells, well, columns = _from_periods(cells, periods, layout)
    date_columns = layout.date_columns(cells)
    date = read_dates(cells, date_columns, layout.date_order)
    when = date.to_numpy().view(np.int64)
    if not periods:
        heading = wells.well_column(cells, layout, when)
        well, columns = (wells.well_names(cells, heading, when), {"well": heading}) if heading else (None, {})
    numeric = measurements(cells, [*date_columns.values(), *columns.values()])
    spelt = cells[date_columns.get("date") or date_columns["year"]]

    if well is None and (in_header := wide.well_columns(numeric, date, layout, preamble)):
        _refuse_split_numbers(cells, list(in_header)[-1], separator)
        rest = cells.columns.drop_duplicates(keep=False).difference(
            [*in_header, *date_columns.values(), ""], sort=False
        )
        if ignored := [heading for heading in rest if holds_numbers(cells[heading])]:
            notes.append(f"Not read as wells: {listed(ignored)}.")
        cells = wide.unpivot_wells(cells, in_header, date)
        rows = cells.pop("row").to_numpy()
        well, date, spelt, heading = cells["well"], date.iloc[rows], spelt.iloc[rows], cells.columns[1]
        columns = {"well": "the headings", **date_columns, "level": "a column for each well"}
    else:
        heading = level_column(
            cells, numeric, layout, preamble, np.zeros(len(cells)) if well is None else 1 + pd.factorize(well)[0]
        )
        _refuse_split_numbers(cells, heading, separator)
        columns |= date_columns | {"level": f"{first} to {last}" if periods else heading}
    level = read_numbers(cells[heading], layout.decimal, separator)
    if level.isna().all():
        raise MissingColumn(f"column '{heading}' holds no numbers. Name the levels with --level-column.")
    if not layout.level_column and layout.well_column != WELLS_IN_HEADER:
        refuse_other_quantity(cells, heading, preamble, table.only_well)
    unit, direction = unit_and_direction(cells, heading, level, preamble)

    read = pd.DataFrame({"date": date.to_numpy(), "level": level.to_numpy()})
    if well is None:
        well, columns = _without_well_column(cells, read, [*date_columns.values(), heading], table, layout, columns)
    read.insert(0, "well", pd.Series(well.to_numpy(), dtype=object))
    read["remark"] = _remarks(cells, heading, direction, preamble)
    return Readings(*set_aside(read, spelt, cells[heading]), columns, unit, direction, tuple(notes))


def _from_periods(
    cells: pd.DataFrame, periods: dict[int, Period], layout: Layout
) -> tuple[pd.DataFrame, "Column | None", dict[str, str]]:
    labels = cells.iloc[:, [number for number in range(cells.shape[1]) if number not in periods]]
    parts = [h for h in labels.columns if any(means(h, pattern) for pattern in DATE_PARTS.values())]
    when = labels.groupby(parts, dropna=False).ngroup().to_numpy() if parts else np.zeros(len(cells), int)
    heading = wells.well_column(labels, layout, when)
    if heading is None and layout.well_column != ONE_WELL and len(np.unique(when)) < len(when):
        # Each row is a well, so the first column that tells the rows apart names them.
        single = labels.loc[:, ~labels.columns.duplicated(keep=False)]
        apart = [str(h) for h, column in single.items() if not single[[*parts]].assign(name=column).duplicated().any()]
        apart.sort(key=lambda name: means(name, LEVELS["counters"]))
        heading = layout.only("well", apart[:1], list(labels.columns))
    long = wide.unpivot_periods(cells, periods)
    if heading is None:
        return long, None, {}
    names = wells.one_well_a_row(wells.well_names(labels, heading, when), when)
    return long, names.loc[long.index], {"well": heading}


def _without_well_column(
    cells: pd.DataFrame, read: pd.DataFrame, taken: list[str], table: Table, layout: Layout, columns: dict[str, str]
) -> tuple[Column, dict[str, str]]:
    preamble = Preamble(table.cells.attrs.get("preamble", ""))
    well = wells.named_in_blocks(cells, read["date"].notna().to_numpy(), preamble, table.only_well)
    usable = read.notna().all(axis=1).to_numpy()
    others, readings = cells.loc[usable, ~cells.columns.isin(taken)], read.assign(well=well.to_numpy())[usable]
    if layout.well_column == ONE_WELL or not (heading := wells.unrecognised_well_column(others, readings)):
        return well, columns
    return wells.well_names(cells, heading, read["date"].to_numpy().view(np.int64)), {"well": heading} | columns


def _remarks(cells: pd.DataFrame, heading: str, direction: str | None, preamble: Preamble) -> np.ndarray:
    """Dry or rejected, as the level's own cell or a column of remarks says."""
    beyond = {"depth": ">", "head": "<"}.get(direction or "")

    def remark(text: str) -> int:
        said = [*re.split(r"[,;.(\n]| - ", text), *(preamble.explanations(text) if len(text) < 3 else ())]
        for kind in (Remark.DRY, Remark.REJECTED):
            if any(re.fullmatch(CELLS[kind.name.lower()], words(each)) for each in said):
                return kind
        return Remark.NONE

    def in_level_cell(spellings: Column) -> "pd.Series[int]":
        texts = spellings.tolist()
        return pd.Series([Remark.DRY if t[:1] == beyond else 0 if t[:1].isdigit() else remark(t) for t in texts])

    remarks = np.zeros(len(cells), np.int8)
    if cells[heading].dtype.kind == "O":
        remarks[:] = by_spelling(cells[heading], in_level_cell)
    for name, column in cells.items():
        if means(str(name), REMARKS) and not says(str(name), "weather|season") and not other_quantity(str(name)):
            found = by_spelling(column, lambda spellings: spellings.map(remark)).to_numpy(np.int8)
            remarks = np.where(remarks, remarks, found)
    return remarks


def _refuse_split_numbers(cells: pd.DataFrame, level_column: str, separator: str | None) -> None:
    """Unquoted decimal commas push digits into the next column, and 12,5 would be read as 12."""
    after = list(cells.columns).index(level_column) + 1
    if separator != "," or after == cells.shape[1]:
        return
    spilled = cells[cells.loc[:, cells.columns == ""].iloc[:, -2:].ne("").any(axis=1).to_numpy()]
    whole, fraction = (spilled.iloc[:, column].str.fullmatch(r"-?\d+") for column in (after - 1, after))
    if (split := whole & fraction).any():
        raise InputError(
            f"line {split.idxmax()} has more cells than the header, as if a decimal comma had split its level. "
            "Use decimal points, or separate the columns with semicolons."
        )
