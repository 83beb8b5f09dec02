"""Reading water levels from whatever a user hands over."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from wellcast.errors import InputError
from wellcast.io.cells import several_sheets
from wellcast.io.columns import Layout, MissingColumn, listed
from wellcast.io.readings import Readings, interpret
from wellcast.io.sources import Input, Source, list_inputs

__all__ = ["Levels", "Source", "read_levels"]
_READING = ["well", "date", "level"]


@dataclass(frozen=True)
class Levels(Readings):
    name: str
    inputs: tuple[dict[str, Any], ...]  # the name, hash and columns of each, for run.json


def read_levels(source: Source, layout: Layout) -> Levels:
    read: list[tuple[Input, Readings]] = []
    skipped: list[MissingColumn] = []
    for each in list_inputs(source):
        try:
            with each.blamed():
                read.append((each, _from_input(each, layout)))
        except MissingColumn as error:
            if not each.in_folder:
                raise
            skipped.append(error)
    if not read:
        raise skipped[0]
    joined = _joined(_kept_apart(read), [each.name for each, _ in read])
    notes = joined.notes + tuple(f"Skipped {str(error).split('. ')[0].rstrip('.')}." for error in skipped)
    inputs = tuple({"name": each.name, "sha256": each.sha256, "columns": part.columns} for each, part in read)
    name = read[0][0].name + (f" and {len(read) - 1:,} more" if len(read) > 1 else "")
    return Levels(**vars(replace(joined, notes=notes)), name=name, inputs=inputs)


def _from_input(source: Input, layout: Layout) -> Readings:
    tables = source.tables(layout)
    tables = [table for table in tables if not table.cells.empty] or tables[:1]
    if len(tables) == 1:
        return interpret(tables[0], layout)
    sheets = {}
    for table in tables:
        try:
            sheets[table.sheet] = interpret(table, layout)
        except InputError as error:
            raise InputError(f"sheet '{table.sheet}': {error} To read one sheet only, add --sheet.") from None
    if _disagree(list(sheets.values())):
        raise several_sheets(list(sheets))
    joined = _joined(list(sheets.values()), list(sheets))
    return replace(joined, notes=(f"Sheets: {listed(list(sheets))}.", *joined.notes))


def _disagree(parts: list[Readings]) -> bool:
    """Whether the parts give different levels for the same well and time, other than now and then."""
    tables = [part.table[_READING].dropna().drop_duplicates(["well", "date"]) for part in parts]
    conflicts = pd.concat(tables).drop_duplicates().duplicated(["well", "date"]).sum()
    return bool(conflicts > 0.05 * min(map(len, tables)))


def _kept_apart(read: list[tuple[Input, Readings]]) -> list[Readings]:
    """Files that carry one name, such as a site's, are different wells if their readings disagree."""
    namesakes: dict[str, list[int]] = {}
    for number, (_, part) in enumerate(read):
        if "well" not in part.columns and part.table["well"].nunique() == 1:
            namesakes.setdefault(part.table["well"].iloc[0], []).append(number)
    parts = [part for _, part in read]
    for name, numbers in namesakes.items():
        if len(numbers) > 1 and _disagree([parts[number] for number in numbers]):
            labels = [read[number][0].name for number in numbers]
            for place, number in enumerate(numbers):
                own = f"{name} / {labels[place] if len(set(labels)) == len(labels) else place + 1}"
                part = parts[number]
                parts[number] = replace(part, table=part.table.assign(well=own), unread=part.unread.assign(well=own))
    return parts


def _joined(parts: list[Readings], names: list[str]) -> Readings:
    """A reading that overlapping exports both hold counts once."""
    first, *others = parts
    if not others:
        return first
    agreed = {}
    for kind in ("unit", "direction"):
        stated = {getattr(part, kind): name for name, part in zip(names, parts, strict=True)}
        if len(known := [value for value in stated if value]) > 1:
            raise InputError(
                f"The {kind} is '{known[0]}' in {stated[known[0]]} but '{known[1]}' in {stated[known[1]]}. "
                "Convert the levels to one, or read them apart."
            )
        agreed[kind] = None if None in stated else known[0]
    table = pd.concat([part.table.assign(part=number) for number, part in enumerate(parts)], ignore_index=True)
    earliest = table.groupby(_READING, dropna=False, sort=False)["part"].transform("min")
    unread = pd.concat(
        part.unread.assign(reason=f"{name}, " + part.unread["reason"]) for name, part in zip(names, parts, strict=True)
    )
    notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
    columns = next((part.columns for part in parts if "well" in part.columns), first.columns)
    return Readings(table[table.pop("part") == earliest], unread, columns, agreed["unit"], agreed["direction"], notes)
