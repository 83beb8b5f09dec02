"""How every command reads a network's levels, and the sentences that tell the user what was understood."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from wellcast.errors import InputError, choose
from wellcast.io import attributes
from wellcast.io.columns import Layout
from wellcast.io.levels import Levels, Source, read_levels
from wellcast.io.overrules import read_overrules
from wellcast.io.results import check_destination
from wellcast.records.cleaning import Cleaning
from wellcast.records.gaps import FILLS
from wellcast.records.network import Network
from wellcast.records.steps import STEPS
from wellcast.workflows.result import Folder

Overrules: TypeAlias = attributes.Source
DIRECTIONS = ("head", "depth")
_MOST_NOTES = 10


@dataclass(frozen=True)
class Convention:
    """Neither changes a number: they only label axes and say which way is drier."""

    direction: str | None
    unit: str | None

    @property
    def label(self) -> str:
        name = {"head": "Head", "depth": "Depth to water", None: "Level"}[self.direction]
        return f"{name} ({self.unit_label})"

    @property
    def unit_label(self) -> str:
        return self.unit or "file's unit"


class Records(NamedTuple):
    levels: Levels
    network: Network
    convention: Convention
    cleaning: Cleaning


def read_records(
    source: Source,
    layout: Layout,
    *,
    direction: str | None = None,
    unit: str | None = None,
    step: str | None = None,
    fill: str = "pchip",
    valid_range: tuple[float, float] | None = None,
    overrules: Overrules | None = None,
) -> Records:
    """The levels on their calendar, and how to clean them. The options are those of `check`."""
    if valid_range and not -1e300 < valid_range[0] < valid_range[1] < 1e300:
        raise InputError("--valid-range takes two numbers: the lowest possible level, then the highest.")
    direction, fill = direction and choose("direction", direction, DIRECTIONS), choose("fill", fill, FILLS)
    on = STEPS[choose("step", step, STEPS)] if step else None

    levels = read_levels(source, layout)
    try:
        network = Network.from_table(levels.table, on)
    except InputError as error:
        raise InputError(f"{levels.name}: {error}") from None
    convention = Convention(direction or levels.direction, unit or levels.unit)
    limits = (float(valid_range[0]), float(valid_range[1])) if valid_range else None
    cleaning = overruled(Cleaning(fill, limits, convention.direction), overrules, network, layout)
    return Records(levels, network, convention, cleaning)


def overruled(cleaning: Cleaning, overrules: Overrules | None, network: Network, layout: Layout) -> Cleaning:
    """With the user's decisions added after any that it already holds."""
    if overrules is None:
        return cleaning
    return replace(cleaning, overrules=cleaning.overrules + read_overrules(overrules, network, layout))


def check_out(out: Folder | None, names: Iterable[str], *inputs: object) -> None:
    """Refuse, before any work, a folder that cannot take the results, or where they would replace an input."""
    if out is None:
        return
    check_destination(Path(out), names)
    written = {(Path(out) / name).resolve() for name in names}
    for each in inputs:
        for path in each if isinstance(each, list | tuple) else [each]:
            if isinstance(path, str | PathLike) and Path(path).resolve() in written:
                raise InputError(f"{path}: would be replaced by the results. Rename it, or choose another --out.")


def understood(levels: Levels, network: Network, convention: Convention) -> str:
    columns = ", ".join(f"{role} = '{heading}'" for role, heading in levels.columns.items())
    first, last = network.date.min().astype("datetime64[D]"), network.date.max().astype("datetime64[D]")
    notes = list(levels.notes[:_MOST_NOTES])
    if (more := len(levels.notes) - _MOST_NOTES) > 0:
        notes.append(f"({more:,} more such notes.)")
    if unread := len(levels.unread):
        notes.append(f"{counted(unread, 'row')} could not be read; flags.csv says why.")
    return (
        f"{levels.name}: {counted(len(network.wells), 'well')}, {counted(len(network.level), 'reading')} "
        f"from {first} to {last}, on a {network.calendar.step.name} calendar. Columns: {columns}. "
        f"Unit: {convention.unit or 'not stated'}. "
        f"Direction: {convention.direction or 'not stated (add --direction head or depth)'}."
    ) + "".join(f" {note}" for note in notes)


def with_unread(flags: pd.DataFrame, levels: Levels) -> pd.DataFrame:
    """`flags` and the rows that could not be read, by well and date."""
    unread = levels.unread.assign(flag="unreadable")
    return pd.concat([flags, unread] if len(unread) else [flags]).sort_values(["well", "date"], ignore_index=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
