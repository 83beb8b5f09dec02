"""Reading a table with one row for each well or site, and its coordinates."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.errors import InputError
from wellcast.io.attributes import Source, Table, read_attributes
from wellcast.io.columns import ONE_WELL, Layout, listed, tier
from wellcast.io.text import western
from wellcast.io.vocabulary import means, says

_AROUND = r"(well|site|station|point|gps|dec|decimal|dd|dms|deg\w*|wgs ?84|nad ?\d\d|va|utm|rd|coord\w*|km)"
_DEGREES = (
    r"(lon|long|lng|longt?itude?|lange)( [ewx]| east| west)?",
    r"(lat|latt?itude?|breite)( [nsy]| north| south)?",
)
_PLANAR = (r"x|east(ing)?s?|utm ?e|rechtswert|ostwert", r"y|north(ing)?s?|utm ?n|hochwert|nordwert")
_USUAL_HEADINGS = [  # by which the header is told from any titles
    f"{axis} {note}"
    for axis in ("lon", "long", "lat", "longitude", "latitude", "x", "y", "easting", "northing")
    for note in ("", "n", "e", "s", "w", "m", "km", "dd", "dms", "deg", "degrees", "wgs84", "utm", "coord")
]
_PART = r"(\d+(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"([NSEW+-]?) ?{_PART}(?:[°º˚d: ]+{_PART}(?:['\u2032m: ]+{_PART})?)?[°º˚'\u2032\u2033\u201d\" ]*([NSEW]?)"
)


class NoCoordinates(InputError):
    pass


@dataclass(frozen=True)
class Points:
    table: Table
    columns: dict[str, str]  # role to heading: x, y, and well if there is one
    in_degrees: bool  # by the headings
    positions: Floats  # NaN where a cell holds no coordinate

    @property
    def wells(self) -> list[str]:
        """Rows without a name are called by their line."""
        lines = self.table.cells.index
        names = self.table.text(self.columns["well"]) if "well" in self.columns else [""] * len(lines)
        return [name or f"line {line}" for name, line in zip(names, lines, strict=True)]

    @property
    def others(self) -> list[str]:
        """The headings that neither name nor place a well."""
        return [
            heading
            for heading in self.table.headings
            if heading not in self.columns.values() and tier("well", heading) is None
            if not any(means(heading, _dressed(pattern)) for pattern in (*_DEGREES, *_PLANAR))
        ]


def read_points(
    source: Source, layout: Layout, named: tuple[str | None, str | None] = (None, None), degrees_first: bool = True
) -> Points:
    """`named` are the headings of the coordinates, if the user gave them."""
    expected = [*_USUAL_HEADINGS, *(name for name in (*named, layout.level_column, layout.well_column) if name)]
    return points_of(read_attributes(source, layout, expected), named, degrees_first)


def points_of(table: Table, named: tuple[str | None, str | None] = (None, None), degrees_first: bool = True) -> Points:
    layout, (x, y) = table.layout, _coordinate_columns(table, named, degrees_first)
    if means(x, _dressed(_DEGREES[1])) or means(y, _dressed(_DEGREES[0])):
        raise table.error("--x-column takes the longitude and --y-column the latitude. Swap them.")
    columns, in_degrees = {"x": x, "y": y}, means(x, _dressed(_DEGREES[0]))
    if layout.well_column not in (None, ONE_WELL):
        columns["well"] = table.heading(str(layout.well_column), "--well-column")
    elif not layout.well_column and (found := layout.candidates("well", table.headings)):
        columns["well"] = found[0]
    positions = np.column_stack(
        [_coordinates(table, x, "w|west", in_degrees), _coordinates(table, y, "s|south", in_degrees)]
    )
    return Points(table, columns, in_degrees, positions)


def value_column(points: Points) -> str:
    """The column to map: the one that was named, or the only one that sounds like a water level."""
    table = points.table
    if name := table.layout.level_column:
        with_unit = [h for h in table.headings if re.fullmatch(rf"(?i){re.escape(name)} ?[(\[].*", h)]
        heading = table.find(name) or (with_unit[0] if len(with_unit) == 1 else table.heading(name, "--value"))
        if heading in points.columns.values():
            raise table.error(f"'{heading}' names or places the wells. Give --value the column of levels.")
        return heading
    numeric = [heading for heading in points.others if table.is_numeric(heading)]
    if len(found := table.layout.candidates("level", numeric) or numeric) != 1:
        raise table.error(f"which column is to be mapped? Give --value one of: {listed(found or table.headings)}.")
    return found[0]


def parse_angle(text: str) -> float:
    """Degrees, minutes and seconds, as on a field sheet.

    >>> parse_angle("24°51'36\\"N"), parse_angle("W 113 30"), parse_angle("24°75'")
    (24.86, -113.5, nan)
    """
    if not (match := _ANGLE.fullmatch(western(text).strip())):
        return np.nan
    degrees, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.group(2, 3, 4))
    sign = -1 if set(match[1] + match[5]) & set("SW-") else 1
    return round(sign * (degrees + minutes / 60 + seconds / 3600), 9) if minutes < 60 and seconds <= 60 else np.nan


def _dressed(pattern: str) -> str:
    return rf"({_AROUND} ?)*({pattern})( ?{_AROUND})*"


def _coordinate_columns(table: Table, named: tuple[str | None, str | None], degrees_first: bool) -> tuple[str, str]:
    if named[0] and named[1]:
        return table.heading(named[0], "--x-column"), table.heading(named[1], "--y-column")
    if any(named):
        raise InputError("Give both --x-column and --y-column, or neither.")
    for patterns in (_DEGREES, _PLANAR) if degrees_first else (_PLANAR, _DEGREES):
        xs, ys = ([h for h in table.headings if means(h, _dressed(pattern))] for pattern in patterns)
        if len(xs) == len(ys) == 1:
            return xs[0], ys[0]
        if xs and ys:
            raise table.error(f"has several coordinates: {listed(xs + ys)}. Add --x-column and --y-column.")
    raise NoCoordinates(
        f"{table.place}: has no columns lon and lat, or x and y. Its columns are: {listed(table.headings)}. "
        "Name the coordinates with --x-column and --y-column."
    )


def _coordinates(table: Table, heading: str, negative: str, in_degrees: bool) -> Floats:
    numbers = pd.Series(table.numbers(heading), table.cells.index)
    if in_degrees:
        numbers = numbers.fillna(table.unread(heading, numbers.to_numpy()).map(parse_angle).astype(float))
        if says(heading, negative) and not says(heading, "e|east|n|north"):
            numbers = -numbers.abs()
    # Where a stray comma made an extra cell, the others may lie in the wrong columns.
    return numbers.mask(table.spilled).to_numpy(float)
