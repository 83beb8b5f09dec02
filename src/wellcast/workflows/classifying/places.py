"""Where classified rows lie, if their table says."""

import pandas as pd

from wellcast.errors import InputError
from wellcast.io.attributes import Table
from wellcast.io.points import points_of

_MOST_NAMES = 4


def places(table: Table, naming: list[str], results: pd.DataFrame, kind: str) -> list[pd.DataFrame]:
    """One frame of the rows with coordinates and a class, or none. `results` has a row for each of the table's."""
    try:
        points = points_of(table)
    except InputError:  # coordinates are optional here
        return []
    names = [table.spelt(heading) for name in naming[:_MOST_NAMES] if (heading := table.find(name))]
    located = pd.DataFrame(points.positions, columns=["x", "y"]).assign(
        degrees=points.in_degrees,
        name=[", ".join(filter(None, row)) for row in zip(*names, strict=True)] if names else points.wells,
        predicted=results["predicted"],
        actual=results["actual"] if kind == "known" else None,
        kind=kind,
    )
    possible = (located["x"].abs() <= 360) & (located["y"].abs() <= 90) | (not points.in_degrees)
    located = located[possible].dropna(subset=["x", "y", "predicted"])
    return [located] if len(located) else []
