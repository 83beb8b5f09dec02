"""Reading a user's decisions about readings: the columns well, date and decision, and perhaps until and level."""

import numpy as np
import pandas as pd

from wellcast.errors import InputError, choose
from wellcast.io.attributes import Source, Table, read_attributes
from wellcast.io.columns import Layout, listed
from wellcast.io.dates import read_dates
from wellcast.io.names import respelt
from wellcast.io.numbers import read_numbers
from wellcast.records.network import Network
from wellcast.records.overrules import Overrule, covered

DECISIONS = ("keep", "remove", "shift")
_NEEDED = ("well", "date", "decision")


def read_overrules(source: Source, network: Network, layout: Layout) -> tuple[Overrule, ...]:
    """Rows without a decision are passed over, so a copy of flags.csv with one more column will do."""
    table = read_attributes(source, Layout(encoding=layout.encoding), _NEEDED)
    well, date, decision = (_heading(table, name) for name in _NEEDED)
    until, level = table.find("until"), table.find("level")
    rows = pd.DataFrame({"well": table.spelt(well), "decision": table.spelt(decision)})
    rows["date"], rows["until"] = table.spelt(date), table.spelt(until) if until else ""
    try:
        rows["first"] = read_dates(table.cells, {"date": date}, layout.date_order)
        rows["last"] = read_dates(table.cells, {"date": until}, layout.date_order) if until else pd.NaT
        separator = table.cells.attrs.get("separator")
        rows["level"] = read_numbers(table.cells[level], None, separator) if level else np.nan
    except InputError as error:
        raise table.error(str(error)) from None

    spelling = respelt(rows["well"], network.wells)
    overrules = []
    for line, row in rows[rows["decision"] != ""].to_dict("index").items():
        try:
            if not (name := spelling.get(row["well"])):
                raise InputError(f"there is no well '{row['well']}' among the levels. Spell it as wells.csv does.")
            if pd.isna(row["first"]) or (row["until"] and pd.isna(row["last"])):
                raise InputError("a date is missing or cannot be read. Write it as YYYY-MM-DD.")
            last, spelt = (row["last"], row["until"]) if row["until"] else (row["first"], row["date"])
            span = row["first"].isoformat(), _end_of(last, spelt).isoformat()
            meant = None if row["until"] or np.isnan(row["level"]) else row["level"]
            overrules.append((name, *span, meant, choose("decision", row["decision"], DECISIONS)))
            if not covered(network, overrules[-1]).size:
                raise InputError(f"'{name}' has no such reading. Give its date and level as readings.csv does.")
        except InputError as error:
            raise table.error(f"line {line}: {error}") from None
    return tuple(overrules)


def _heading(table: Table, name: str) -> str:
    if (heading := table.find(name)) is None:
        raise table.error(f"has no column '{name}'. Overrules need the columns {listed(_NEEDED)}.")
    return heading


def _end_of(time: pd.Timestamp, spelt: str) -> pd.Timestamp:
    """A date stands for its whole day, and a time for its minute, as spreadsheets drop the seconds."""
    whole_day = time == time.normalize() and "T00:00" not in spelt
    return time + pd.Timedelta(seconds=86_399 if whole_day else 0 if time.second else 59)
