"""Reading weather, pumping and river tables: a date, perhaps a well, and any columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.columns import Layout, listed, overflow, refuse_namesakes
from wellcast.io.dates import read_dates
from wellcast.io.driver_roles import IGNORED, PUMPED_TOTAL, assign_roles, refuse_unknown, role_in
from wellcast.io.driver_units import converted, is_daily_rate, with_dry_days, without_codes
from wellcast.io.names import respelt
from wellcast.io.numbers import read_numbers
from wellcast.io.preamble import Preamble
from wellcast.io.sources import Source, list_inputs
from wellcast.io.text import as_text, by_spelling, tidy_name
from wellcast.io.vocabulary import means, words
from wellcast.records.drivers import EVERY_WELL, Series

MAX_DRIVERS = 200  # columns
_EVERY = ("", "all", "*")


@dataclass(frozen=True)
class DriverFiles:
    series: tuple[Series, ...]
    inputs: tuple[dict[str, Any], ...]  # the name, hash and roles of each, for run.json
    notes: tuple[str, ...]

    @property
    def name(self) -> str:
        return ", ".join(each["name"] for each in self.inputs)

    @property
    def roles(self) -> dict[str, str]:
        """Heading to role, as `--role` would declare it."""
        return {heading: role for each in self.inputs for heading, role in each["columns"].items()}

    @property
    def understood(self) -> str:
        by_role: dict[str, list[str]] = {}
        for heading, role in self.roles.items():
            by_role.setdefault(role, []).append(heading)
        first, last = (np.datetime64(int(pick([pick(s.days) for s in self.series])), "D") for pick in (np.min, np.max))
        roles = "; ".join(f"{role} = {listed(headings)}" for role, headings in by_role.items())
        return " ".join([f"{self.name}: drivers from {first} to {last}. Roles: {roles}.", *self.notes])


class _DriverLayout(Layout):
    def header_score(self, row: Sequence[str]) -> int:
        return super().header_score(row) + any(role_in(cell) for cell in row[:MAX_DRIVERS])


def read_drivers(
    source: Source, wells: Sequence[str], declared: Mapping[str, str], like: Layout, earlier: Sequence[Series] = ()
) -> DriverFiles:
    """`declared` maps headings to roles. Dates and numbers are read `like` the levels.

    Columns that continue `earlier` series keep their roles and names. Rows of other wells are left out.
    """
    named = {f"{role}_column": heading for heading, role in declared.items() if role in ("date", "well")}
    layout = _DriverLayout(date_order=like.date_order, decimal=like.decimal, encoding=like.encoding, **named)
    series: dict[tuple[str, str], Series] = {}
    inputs, notes, headings = [], list[str](), []
    for each in list_inputs(source.to_frame() if isinstance(source, pd.Series) else source):
        with each.blamed():
            cells = pd.concat(table.cells for table in each.tables(layout))
            roles, found = _from_table(cells, wells, declared, layout, {s.name: s for s in earlier}, notes)
            if twice := [s.name for s in found if (s.well, s.name) in series]:
                raise InputError(f"column '{twice[0]}' is in an earlier file too. Join the files, or rename it.")
        series |= {(s.well, s.name): s for s in found}
        inputs.append({"name": each.name, "sha256": each.sha256, "columns": roles})
        headings += list(cells.columns)
    if not earlier and all(each.role != "rain" for each in series.values()):
        notes.append("No column is taken for rain. If there is one, name it with --role rain=COLUMN.")
    files = DriverFiles(tuple(series.values()), tuple(inputs), tuple(dict.fromkeys(notes)))
    refuse_unknown(declared, headings, files.name)
    return files


def _from_table(
    cells: pd.DataFrame,
    wells: Sequence[str],
    declared: Mapping[str, str],
    layout: Layout,
    earlier: Mapping[str, Series],
    notes: list[str],
) -> tuple[dict[str, str], list[Series]]:
    if cells.empty or cells.shape[1] > MAX_DRIVERS:
        raise InputError(f"must have rows under its header, and at most {MAX_DRIVERS} columns.")
    headings = [heading for heading in cells.columns if heading and not heading.startswith("Unnamed: ")]
    refuse_namesakes(headings)
    try:
        date_columns = layout.date_columns(cells)
    except InputError as error:
        raise InputError(str(error).replace("--date-column", "--role date=COLUMN")) from None
    dates = read_dates(cells, date_columns, layout.date_order)
    well_column = next((h for h in layout.candidates("well", headings) if not role_in(h)), None)
    owners = _owners(cells[well_column], wells) if well_column else pd.Series(EVERY_WELL, cells.index, object)
    headings = [heading for heading in headings if heading not in (well_column, *date_columns.values())]
    kept = {name: PUMPED_TOTAL if s.total and s.role == "pumping" else s.role for name, s in earlier.items()}
    preamble = Preamble(cells.attrs.get("preamble", ""))
    legends = {heading: "".join(preamble.explanations(heading)[:1]) for heading in headings}
    named = {name: role for name, role in kept.items() if role != "other"} | dict(declared)
    roles = assign_roles(headings, named, legends)
    _refuse_spilled(cells)

    keys = pd.DataFrame({"well": owners.to_numpy(), "date": dates.to_numpy()})
    order = keys.dropna().sort_values("date", kind="stable")
    rows = {str(well): order.index[places] for well, places in order.groupby("well").indices.items()}
    found: list[Series] = []
    for heading, role in [pair for pair in roles.items() if pair[1] != IGNORED]:
        numbers = read_numbers(cells[heading], layout.decimal, cells.attrs.get("separator")).to_numpy()
        if undated := int(np.sum(dates.isna().to_numpy() & ~np.isnan(numbers))):
            notes.append(f"Rows without a readable date were left out: {undated:,}.")
        if (
            unread := int(as_text(cells[heading][np.isnan(numbers)]).str.contains(r"\d").sum())
            * np.isfinite(numbers).any()
        ):
            notes.append(f"Cells of '{heading}' that are no numbers, and count as gaps: {unread:,}.")
        label = f"{heading} {legends[heading]}".strip()
        column = list(_column(heading, label, role, keys["date"].to_numpy(), numbers, rows, notes))
        continued = _continued(heading, column[0].role, earlier) if column and earlier else None
        if not column or (earlier and not continued):
            roles[heading] = IGNORED
            continue
        column, note = converted(column, label, continued.factor if continued else None)
        found += [replace(each, name=continued.name) for each in column] if continued else column
        notes.extend(filter(None, [note]))
    if not found:
        raise InputError(f"holds no drivers. Its columns are: {listed(headings)}. Name one, as in --role rain=COLUMN.")
    return {heading: role for heading, role in roles.items() if role != IGNORED}, found


def _continued(heading: str, role: str, earlier: Mapping[str, Series]) -> Series | None:
    """The earlier series with this heading, or else the only one with its role."""
    alike = [each for each in earlier.values() if each.role == role]
    named = [each for each in alike if words(each.name) == words(heading)]
    if role != "other" and len(named or alike) != 1:
        raise InputError(f"column '{heading}' is not among the drivers that the model knows: {listed(list(earlier))}.")
    return next(iter(named if role == "other" else named or alike), None)


def _owners(column: "pd.Series[Any]", wells: Sequence[str]) -> "pd.Series[Any]":
    """Each row's well as the levels spell it, `EVERY_WELL`, or None for a well that has no levels."""
    names = by_spelling(as_text(column), lambda texts: texts.map(tidy_name).astype(object))
    spelling = respelt(names.unique(), wells)
    owners = {name: spelling.get(name, EVERY_WELL if name.lower() in _EVERY else None) for name in names.unique()}
    if len(owners) == 1 and None in owners.values() and (len(wells) == 1 or not means(str(column.name), "well.*")):
        return pd.Series(EVERY_WELL, column.index, object)  # the name of the one weather station
    if set(owners.values()) == {None}:
        raise InputError(
            f"column '{column.name}' names none of the wells: it has {listed(list(owners)[:3])}, and the levels have "
            f"{listed(wells[:3])}. Use the wells' names, or give each gauge a column of its own."
        )
    return names.map(owners)


def _refuse_spilled(cells: pd.DataFrame) -> None:
    beyond = overflow(cells)
    if beyond.shape[1] and (spilled := beyond.iloc[:, 0].str.fullmatch(r"\d+")).any():
        raise InputError(
            f"line {spilled.idxmax()} has more cells than the header, as if a decimal comma had split a number. "
            "Use decimal points, or separate the columns with semicolons."
        )


def _column(
    heading: str,
    label: str,
    role: str,
    dates: np.ndarray,
    numbers: np.ndarray,
    rows: Mapping[str, Any],
    notes: list[str],
) -> Iterator[Series]:
    total = role == PUMPED_TOTAL or (role in ("rain", "evaporation") and not is_daily_rate(label))
    role = "pumping" if role == PUMPED_TOTAL else role
    for well, own in rows.items():
        values = pd.Series(without_codes(numbers[own], role, label), dates[own]).dropna()
        if values.empty or (role == "other" and values.nunique() == 1):
            continue
        values = values.groupby(level=0).mean() if values.index.has_duplicates else values
        by_day = values.groupby(values.index.to_numpy("datetime64[D]").astype(int)).agg("sum" if total else "mean")
        daily = by_day.index.to_numpy(), by_day.to_numpy()
        if role == "rain" and (whole := with_dry_days(*daily)):
            daily = whole
            notes.append(f"'{heading}' lists only wet days, so the others are read as dry.")
        yield Series.of(well, heading, role, *daily, total)
