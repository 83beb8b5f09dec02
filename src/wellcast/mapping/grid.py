"""The cells of a map, and which of them are shown."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from wellcast.arrays import Floats, Mask
from wellcast.errors import InputError
from wellcast.io.geojson import Polygon
from wellcast.mapping.neighbours import Neighbours

MAX_CELLS = 4_000_000
_MOST_CONTOURS = 500


@dataclass(frozen=True)
class Footprint:
    """Where a map says something: inside the boundary if there is one, and within `reach` of a well."""

    wells: Floats
    reach: float
    boundary: list[Polygon]

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        low, high = self.wells.min(axis=0) - self.reach, self.wells.max(axis=0) + self.reach
        if not self.boundary:
            return low, high
        corners = np.vstack([rings[0] for rings in self.boundary])
        return np.maximum(low, corners.min(axis=0)), np.minimum(high, corners.max(axis=0))

    def distance(self, places: Floats) -> Floats:
        return Neighbours(self.wells).nearest(places, 1)[0][:, 0]


def usual_reach(wells: Floats) -> float:
    """Wide enough to close the gaps inside a network, and too short to bridge those between its parts."""
    positions = np.unique(wells, axis=0)
    third = Neighbours(positions).nearest(None, 3)[0][:, -1]
    width = float(np.ptp(positions, axis=0).max())
    return float(np.clip(1.5 * np.quantile(third, 0.9), width / 50, width / 3))


def round_step(least: float) -> float:
    """
    >>> round_step(0.13), round_step(2), round_step(4100)
    (0.2, 2.0, 5000.0)
    """
    power = math.floor(math.log10(least))
    return next(step for digits in (1, 2, 2.5, 5, 10) if (step := float(f"{digits}e{power}")) >= least)


@dataclass(frozen=True)
class Grid:
    """Square cells. Arrays on it are (row, column), with rows from north to south."""

    west: float
    north: float
    size: float
    shape: tuple[int, int]

    @classmethod
    def over(cls, footprint: Footprint, size: float | None, cells: int | None) -> Self:
        """With cells of `size`, or `cells` of them along the longer side; by default a round size for 200 to 400."""
        low, high = footprint.bounds
        width = float((high - low).max())
        size = size or (width / cells if cells else round_step(width / 400))
        if not cells:
            low, high = np.floor(low / size) * size, np.ceil(high / size) * size
        columns, rows = (max(math.ceil(length / size - 1e-6), 2) for length in (high - low).tolist())
        if rows * columns > MAX_CELLS:
            raise InputError(
                f"A grid of {columns:,} by {rows:,} is over the limit of {MAX_CELLS:,} cells. "
                "Use fewer --cells, or a larger --cell-size (in the map's unit, which is metres for degrees)."
            )
        return cls(float(low[0]), float(high[1]), size, (rows, columns))

    @property
    def transform(self) -> Any:
        from rasterio import Affine

        return Affine(self.size, 0, self.west, 0, -self.size, self.north)

    @property
    def axes(self) -> tuple[Floats, Floats]:
        rows, columns = (self.size * (np.arange(count) + 0.5) for count in self.shape)
        return self.west + columns, self.north - rows

    @cached_property
    def centres(self) -> Floats:
        """(row, column, x or y)"""
        return np.stack(np.meshgrid(*self.axes), axis=-1)

    def within(self, footprint: Footprint) -> Mask:
        from rasterio.features import geometry_mask

        # A cell is kept if any part of it is within reach, so that no well stands on a blank one.
        distance = footprint.distance(self.centres.reshape(-1, 2)).reshape(self.shape)
        shown = distance <= max(footprint.reach, self.size / math.sqrt(2))
        if footprint.boundary:
            shapes = [{"type": "Polygon", "coordinates": [r.tolist() for r in rings]} for rings in footprint.boundary]
            shown &= geometry_mask(shapes, self.shape, self.transform, invert=True)
        return shown

    def at(self, shown: Mask, places: Floats) -> Mask:
        """Whether each place lies on a shown cell."""
        row, column = (self.north - places[:, 1]) // self.size, (places[:, 0] - self.west) // self.size
        on = (row >= 0) & (row < self.shape[0]) & (column >= 0) & (column < self.shape[1])
        on[on] = shown[row[on].astype(int), column[on].astype(int)]
        return on

    def contours(self, surface: Floats, interval: float | None) -> dict[float, list[Floats]]:
        from contourpy import contour_generator

        low, high = float(np.nanmin(surface)), float(np.nanmax(surface))
        if np.isclose(low, high, rtol=1e-9):
            return {}
        interval = interval or round_step((high - low) / 20)
        interval *= math.ceil((high - low) / interval / _MOST_CONTOURS)
        tracer = contour_generator(*self.axes, np.ma.masked_invalid(surface), line_type="Separate")
        steps = range(math.ceil(low / interval), math.floor(high / interval) + 1)
        traced: dict[float, Any] = {(value := round(step * interval, 10)): tracer.lines(value) for step in steps}
        return {value: lines for value, lines in traced.items() if lines}
