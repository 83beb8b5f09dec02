"""What a table of sites says of the wells: where they are, their aquifer or district, and their thresholds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wellcast.arrays import Floats
from wellcast.errors import InputError
from wellcast.io.attributes import Source, Table, read_attributes
from wellcast.io.columns import Layout, listed
from wellcast.io.names import respelt
from wellcast.io.points import NoCoordinates, points_of
from wellcast.io.vocabulary import means

_GROUPS = ("aquifer( name)?", "district( name)?", "basin|catchment|region|block|zone|state|province")


@dataclass(frozen=True)
class Sites:
    """Arrays have one entry for each well of the network."""

    threshold: Floats  # NaN where there is none
    group: np.ndarray  # '' likewise
    positions: dict[str, Floats]  # lon and lat, x and y, or nothing
    inputs: tuple[dict[str, Any], ...] = ()
    notes: tuple[str, ...] = ()


def read_sites(
    source: Source | None, wells: tuple[str, ...], threshold: float | str | None, group: str | None, like: Layout
) -> Sites:
    """`threshold` is one level for all wells, or a heading."""
    number = _number(threshold)
    column = None if number is not None or threshold is None else str(threshold)
    levels, groups = np.full(len(wells), np.nan if number is None else number), np.full(len(wells), "", object)
    if source is None:
        if column or group:
            remedy = "Add --sites, or give a number" if column else "Add --sites"
            raise InputError(f"'{column or group}' is taken for a column of the sites. {remedy}.")
        return Sites(levels, groups, {})

    layout = Layout(decimal=like.decimal, encoding=like.encoding)
    table = read_attributes(source, layout, ["well", "lon", "lat", "x", "y", *filter(None, (column, group))])
    heading, rows = _rows_of(table, wells)

    def by_well(values: Any, otherwise: Any) -> np.ndarray:
        return np.where(rows < 0, otherwise, np.asarray(values)[rows])

    columns = {"well": heading}
    if column:
        columns["threshold"] = table.heading(column, "--threshold")
        numbers = table.numbers(columns["threshold"])
        if len(unread := table.unread(columns["threshold"], numbers)):
            raise table.error(
                f"line {unread.index[0]}: the threshold '{unread.iloc[0]}' is no number. Correct or clear it."
            )
        if np.isnan(levels := by_well(numbers, np.nan)).all():
            raise table.error(f"column '{column}' is empty for all the wells. Fill it in, or name another.")
    usual = (h for pattern in _GROUPS for h in table.headings if means(h, pattern) and h != heading)
    if found := table.heading(group, "--group") if group else next(usual, None):
        names, columns["group"] = table.text(found), found
        groups = by_well(names.groupby(names.str.casefold()).transform("first"), "")
    try:
        points = points_of(table)
        axes = ("lon", "lat") if points.in_degrees else ("x", "y")
        positions = {axis: by_well(values, np.nan) for axis, values in zip(axes, points.positions.T, strict=True)}
    except NoCoordinates:
        positions = {}
    notes = [f"{table.name} lacks {np.sum(rows < 0):,} of the wells."] * bool(np.any(rows < 0))
    return Sites(
        levels, groups, positions, ({"name": table.name, "sha256": table.sha256, "columns": columns},), tuple(notes)
    )


def _number(threshold: float | str | None) -> float | None:
    try:
        number = float(str(threshold))
    except ValueError:
        return None
    if not np.isfinite(number):
        raise InputError("--threshold must be a level, or the heading of a column in the --sites file.")
    return number


def _rows_of(table: Table, wells: tuple[str, ...]) -> tuple[str, np.ndarray]:
    """The column that names the most wells, and each well's row in it or -1."""
    headings = table.layout.candidates("well", table.headings) + table.headings[:1]
    names = {heading: table.spelt(heading) for heading in headings}
    spellings = {heading: respelt(column, wells) for heading, column in names.items()}
    heading = max(spellings, key=lambda each: len(spellings[each]))
    spelt = names[heading].map(spellings[heading]).where(~table.cells.duplicated().to_numpy())
    if spelt.isna().all():
        raise table.error(
            f"names none of the wells, such as {listed(wells[:3])}. Give it a column 'well' with their names."
        )
    if (twice := spelt.duplicated() & spelt.notna()).any():
        raise table.error(
            f"line {twice.idxmax()}: well '{spelt[twice].iloc[0]}' has an earlier row that differs. Keep one."
        )
    places = {name: row for row, name in enumerate(spelt)}
    return heading, np.array([places.get(well, -1) for well in wells])
