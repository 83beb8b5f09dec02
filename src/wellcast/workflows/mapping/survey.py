"""The wells of a map: where they are, what was measured, and which cannot be used."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pyproj import CRS

from wellcast.arrays import Floats, Mask
from wellcast.io.points import Points
from wellcast.io.vocabulary import DATE_PARTS, ROLES, means
from wellcast.limits import MAX_WELLS
from wellcast.mapping.plane import WGS84, Plane
from wellcast.mapping.screening import Extent, Reasons, impossible_levels, possible

FEWEST_POSITIONS = 6
_NORTHERNMOST_LAND = 84


@dataclass(frozen=True)
class Survey:
    points: Points
    plane: Plane
    extent: Extent
    reasons: Reasons  # why each row is left out; '' if it is used

    @classmethod
    def locate(cls, points: Points, reasons: Reasons, crs: CRS | None, keep_remote: bool) -> Self:
        """`reasons` are those that the rows' levels give; a fault of position overrules them."""
        if len(points.table) > MAX_WELLS:
            raise points.table.error(f"has {len(points.table):,} rows; the limit is {MAX_WELLS:,}. Map it by region.")
        given = _system_of(points, crs)
        in_degrees = given is not None and given.is_geographic
        _refuse_too_few(points, np.where(possible(points.positions, in_degrees), "", "it has no usable coordinates"))
        extent = Extent(points.positions, in_degrees, None if in_degrees else Plane(crs=given).kilometres)
        misplaced = extent.misplaced(points.positions)
        if keep_remote:
            misplaced[extent.is_possible(points.positions)] = ""
        misplaced[points.table.spilled] = "the row has more cells than the header"
        reasons = np.where(misplaced != "", misplaced, reasons)
        _refuse_too_few(points, reasons)
        plane = Plane.around(points.positions[reasons == ""], given, crs)
        if not np.isfinite(plane.project(points.positions[reasons == ""])).all():
            raise points.table.error(f"its wells lie outside {plane.name}. Check --crs, or leave it out.")
        return cls(points, plane, extent, reasons)

    @property
    def used(self) -> Mask:
        return self.reasons == ""

    @property
    def places(self) -> Floats:
        """The used wells, on the plane."""
        return self.plane.project(self.points.positions[self.used])

    @property
    def axes(self) -> tuple[str, str]:
        return ("lon", "lat") if self.extent.in_degrees else ("x", "y")

    def listing(self, points: Points) -> pd.DataFrame:
        return pd.DataFrame({"well": points.wells, **dict(zip(self.axes, points.positions.T, strict=True))})


def measured(points: Points, heading: str) -> tuple[Floats, Reasons]:
    """The column's numbers, and why some cannot be mapped."""
    table, levels = points.table, points.table.numbers(heading)
    if np.isnan(levels).all():
        raise table.error(f"column '{heading}' holds no numbers. Give --value the column of levels.")
    _refuse_series(points, ~np.isnan(levels))
    reasons = pd.Series(impossible_levels(levels), table.cells.index).mask(np.isnan(levels), "it has no level")
    unread = table.unread(heading, levels).map(lambda text: f"'{text[:40]}' is not a level")
    reasons[unread.index] = unread
    return levels, reasons.to_numpy(object)


def _refuse_series(points: Points, read: Mask) -> None:
    """Readings of many dates would be averaged into a water table that never was."""
    table = points.table
    for heading in table.headings:
        if means(heading, "|".join([ROLES["date"][0], DATE_PARTS["year"], DATE_PARTS["season"]])):
            well = points.wells if "well" in points.columns else list(map(tuple, points.positions))
            rows = pd.DataFrame({"well": well, "date": table.text(heading).to_numpy()})[read]
            if rows.groupby("well")["date"].nunique().gt(1).mean() > 0.25:
                raise table.error(
                    f"has several dates for each well in column '{heading}', and a map shows one moment. "
                    "Keep the rows of one campaign, or one mean for each well."
                )


def _system_of(points: Points, crs: CRS | None) -> CRS | None:
    """Headings such as lon and lat mean degrees, unless the numbers cannot be and `crs` says what they are."""
    if not points.in_degrees and (crs is None or crs.is_projected):
        return crs
    known = points.positions[~np.isnan(points.positions).any(axis=1)]
    x, y = np.median(np.abs(known), axis=0) if len(known) else (0, 0)
    if x <= 360 and y <= _NORTHERNMOST_LAND:
        return crs if crs is not None and crs.is_geographic else WGS84
    if crs is not None and crs.is_projected:
        return crs
    remedy = "The two columns seem to be swapped: swap their headings."
    if x > _NORTHERNMOST_LAND or y > 180:
        remedy = "If they are projected, name their system with --crs, or head the columns x and y."
    raise points.table.error(
        f"'{points.columns['x']}' and '{points.columns['y']}' cannot be longitude and latitude: "
        f"they are about {x:,.6g} and {y:,.6g}. {remedy}"
    )


def _refuse_too_few(points: Points, reasons: Reasons) -> None:
    count = len(np.unique(points.positions[reasons == ""], axis=0))
    if count < FEWEST_POSITIONS:
        faults = pd.Series(reasons, points.table.cells.index)[reasons != ""]
        example = f" Line {faults.index[0]}, for one, is left out: {faults.iloc[0]}." if len(faults) else ""
        raise points.table.error(
            f"has usable wells at {count} different positions, and a map needs {FEWEST_POSITIONS}.{example}"
        )
