"""Boundaries from GeoJSON, and lines to it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from wellcast.arrays import Floats
from wellcast.errors import InputError

Polygon = list[Floats]  # the outer ring, then any holes


def read_polygons(path: Path) -> tuple[list[Polygon], str | None]:
    """Every polygon in the file, and its coordinate system if it names one, as QGIS does for projected layers."""
    try:
        document = json.loads(path.read_bytes())
        polygons = [[np.array([at[:2] for at in ring], float) for ring in rings] for rings in _polygons(document)]
        crs = (document.get("crs") or {}).get("properties", {}).get("name")
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}). Check the path given to --boundary.") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path}: is not GeoJSON. Export the boundary as GeoJSON polygons.") from None
    polygons = [rings for rings in polygons if rings and all(r.shape[1:] == (2,) and len(r) >= 3 for r in rings)]
    if not polygons:
        raise InputError(f"{path}: holds no polygon. A boundary must be an area, not lines or points.")
    return [[np.vstack([ring, ring[:1]]) for ring in rings] for rings in polygons], crs


def _polygons(node: Any) -> Iterator[Any]:
    if node["type"] in ("Polygon", "MultiPolygon"):
        yield from [node["coordinates"]] if node["type"] == "Polygon" else node["coordinates"]
    for part in filter(None, [*node.get("features", ()), *node.get("geometries", ()), node.get("geometry")]):
        yield from _polygons(part)


def write_lines(lines: Mapping[float, list[Floats]], name: str, path: Path) -> None:
    """One feature for each value, which is its property `name`."""
    features = [
        {
            "type": "Feature",
            "properties": {name: value},
            "geometry": {"type": "MultiLineString", "coordinates": [line.round(6).tolist() for line in parts]},
        }
        for value, parts in lines.items()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":")), "utf-8")
