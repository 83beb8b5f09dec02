"""What a map's report shows, in the units of its axes."""

import math
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.io.geojson import Polygon
from wellcast.mapping.grid import Grid
from wellcast.mapping.paper.comparison import Comparison
from wellcast.mapping.plane import Plane
from wellcast.report.values import as_list

_MOST_CELLS = 400  # along a side; the GeoTIFF keeps them all


@dataclass(frozen=True)
class Sheet:
    """One mapped quantity."""

    title: str
    prefix: str  # of its columns in the wells' table
    surface: Floats
    lower: Floats
    upper: Floats
    contours: dict[float, list[Floats]]


@dataclass(frozen=True)
class View:
    title: str
    source: str
    summary: list[str]
    unit: str
    direction: str | None
    plane: Plane
    grid: Grid
    boundary: list[Polygon]
    sheets: dict[str, Sheet]
    places: Floats  # of the used wells
    wells: pd.DataFrame
    scores: pd.DataFrame
    classes: tuple[pd.DataFrame, Floats] | None
    comparison: Comparison | None

    @property
    def used(self) -> pd.DataFrame:
        return self.wells[self.wells["status"] == "used"]

    @property
    def left_out(self) -> pd.DataFrame:
        return self.wells[self.wells["status"] != "used"]

    @cached_property
    def series(self) -> dict[str, Any]:
        """Everything that the figures bind to."""
        x, y = self.grid.axes
        series = {
            "x": self._along(x[:: self._stride]),
            "y": self._along(y[:: self._stride]),
            "well_x": self._along(self.places[:, 0]),
            "well_y": self._along(self.places[:, 1]),
            "well": [escape(name) for name in self.used["well"]],  # Plotly reads labels as markup
            **self._lines("boundary", [ring for rings in self.boundary for ring in rings], 1),
        }
        for name, sheet in self.sheets.items():
            contours = [line for lines in sheet.contours.values() for line in lines]
            series |= self._lines(f"{name}_contour", contours, self._stride)
            series |= {
                f"{name}_surface": self._cells(sheet.surface),
                f"{name}_width": self._cells(sheet.upper - sheet.lower),
            }
            for column in (name, f"{sheet.prefix}predicted", f"{sheet.prefix}residual"):
                series[column] = as_list(self.used[column].to_numpy(float))
        return series | ({"classes": self._cells(self.classes[1])} if self.classes else {})

    @property
    def _stride(self) -> int:
        return math.ceil(max(self.grid.shape) / (_MOST_CELLS + 2))

    def _cells(self, surface: Floats) -> list[list[Any]]:
        return [as_list(row) for row in surface[:: self._stride, :: self._stride]]

    def _along(self, coordinates: Floats) -> list[Any]:
        scale = self.plane.kilometres or 1
        scaled = (coordinates * scale).round(2 - math.floor(math.log10(self.grid.size * scale)))
        return [None if math.isnan(value) else value for value in scaled.tolist()]

    def _lines(self, name: str, lines: list[Floats], stride: int) -> dict[str, Any]:
        gap = np.full((1, 2), np.nan)
        x, y = np.vstack([gap, *(part for line in lines for part in (line[:-1:stride], line[-1:], gap))]).T
        return {f"{name}_x": self._along(x), f"{name}_y": self._along(y)}
