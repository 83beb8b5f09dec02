"""Where a map is drawn: its grid, the cells that are shown, and any sites that were asked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Mask
from wellcast.errors import InputError
from wellcast.io.geojson import Polygon, read_polygons
from wellcast.io.points import Points
from wellcast.mapping.grid import Footprint, Grid, usual_reach
from wellcast.mapping.plane import WGS84, parse_crs, transform
from wellcast.mapping.screening import Reasons, possible
from wellcast.workflows.mapping.survey import Survey


@dataclass(frozen=True)
class Scene:
    footprint: Footprint
    grid: Grid
    shown: Mask

    @classmethod
    def around(
        cls, survey: Survey, boundary: Path | None, reach: float | None, size: float | None, cells: int | None
    ) -> Self:
        wells, polygons = survey.places, _boundary(boundary, survey) if boundary else []
        footprint = Footprint(wells, reach or (np.inf if polygons else usual_reach(wells)), polygons)
        low, high = footprint.bounds
        margin = usual_reach(wells)
        if not np.isfinite([low, high]).all() or not ((wells > low - margin) & (wells < high + margin)).all(1).any():
            raise InputError(f"{boundary}: lies away from all the wells. Check its coordinate system and axis order.")
        grid = Grid.over(footprint, size, cells)
        if not (shown := grid.within(footprint)).any():
            raise InputError(f"{boundary}: encloses no cell of the map. Use smaller cells, or a larger --max-distance.")
        return cls(footprint, grid, shown)

    @property
    def places(self) -> Floats:
        return self.grid.centres[self.shown]

    def spread(self, values: Floats) -> Floats:
        """From one value for each shown cell to the grid."""
        surface = np.full(self.grid.shape, np.nan)
        surface[self.shown] = values
        return surface


@dataclass(frozen=True)
class Sites:
    points: Points
    reasons: Reasons  # why a site has no prediction
    places: Floats  # of those that have one

    @classmethod
    def locate(cls, points: Points, survey: Survey) -> Self:
        """A site may lie far away on purpose, so only a missing position or a plain slip goes without a level."""
        if points.in_degrees != survey.points.in_degrees:
            wanted = "lon and lat" if survey.points.in_degrees else "x and y"
            raise points.table.error(f"needs the columns {wanted}, in the same system as the wells.")
        reasons = survey.extent.slips(points.positions)
        if survey.plane.given is None:  # on a local grid, zeros and both signs are ordinary
            reasons[possible(points.positions, False)] = ""
        places = survey.plane.project(points.positions)
        reasons[(reasons == "") & ~np.isfinite(places).all(axis=1)] = "it lies outside the map's projection"
        if (reasons != "").all():
            raise points.table.error(f"no site can be placed. On line {points.table.cells.index[0]}, {reasons[0]}.")
        return cls(points, reasons, places[reasons == ""])


def _boundary(path: Path, survey: Survey) -> list[Polygon]:
    """GeoJSON is in degrees, unless it names a system or its numbers cannot be degrees."""
    polygons, name = read_polygons(path)
    in_degrees = all(possible(rings[0], True).all() for rings in polygons)
    crs = parse_crs(name) if name else WGS84 if in_degrees else survey.plane.crs
    return [[transform(ring, crs, survey.plane.crs) for ring in rings] for rings in polygons]
