"""How a network's levels are to be understood, and the sentence that tells the user so."""

from dataclasses import dataclass

from wellcast.io.levels import Levels
from wellcast.records.network import Network

DIRECTIONS = ("head", "depth")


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


def understood(levels: Levels, network: Network, convention: Convention) -> str:
    columns = ", ".join(f"{role} = '{heading}'" for role, heading in levels.columns.items())
    first, last = network.date.min().astype("datetime64[D]"), network.date.max().astype("datetime64[D]")
    return (
        f"{levels.name}: {counted(len(network.wells), 'well')}, {len(network.level):,} readings "
        f"from {first} to {last}, on a {network.calendar.step.name} calendar. Columns: {columns}. "
        f"Unit: {convention.unit or 'not stated'}. "
        f"Direction: {convention.direction or 'not stated (add --direction head or depth)'}."
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
