"""Covariates from rasters, and surfaces as GeoTIFF."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.errors import InputError

_WINDOW = 1024  # cells along a side: a national elevation model is never read whole


def sample_raster(path: Path, places: Floats, crs: Any, assumed: Any) -> Floats:
    """The first band at each place, NaN off the raster. A raster with no system of its own is in the `assumed` one."""
    import rasterio
    from pyproj import Transformer

    if not path.is_file():
        raise InputError(f"{path}: there is no such raster. Check the path given to --raster.")
    values = np.full(len(places), np.nan)
    try:
        with warnings.catch_warnings(action="error", category=rasterio.errors.NotGeoreferencedWarning):
            raster = rasterio.open(path.absolute())
        with raster:
            x, y = places[:, :2].T.copy()
            if crs is not None:
                x, y = Transformer.from_crs(crs, raster.crs or assumed, always_xy=True).transform(x, y)
            position = np.where(np.isfinite(x + y), [x, y, np.ones(len(x))], np.nan)
            column, row, _ = np.reshape(tuple(~raster.transform), (3, 3)) @ position
            cells = pd.DataFrame({"row": row, "column": column})
            cells = cells[(row >= 0) & (row < raster.height) & (column >= 0) & (column < raster.width)].astype(int)
            for _, part in cells.groupby([cells["row"] // _WINDOW, cells["column"] // _WINDOW]):
                window = tuple((part[axis].min(), part[axis].max() + 1) for axis in cells)
                band = raster.read(1, window=window, masked=True).astype(float).filled(np.nan)
                values[part.index] = (
                    band[tuple((part - part.min()).to_numpy().T)] * raster.scales[0] + raster.offsets[0]
                )
    except (rasterio.errors.RasterioError, rasterio.errors.NotGeoreferencedWarning) as error:
        raise InputError(f"{path}: is not a raster with coordinates ({error}). Save it as a GeoTIFF.") from None
    # Many rasters mark the sea or a void with a code that they do not declare.
    return np.where((np.abs(values) < 1e30) & ~np.isin(values, (-9999, -32767, -32768)), values, np.nan)


def write_geotiff(bands: Mapping[str, Floats], transform: Any, crs: Any, unit: str | None, path: Path) -> None:
    """Rows run from north to south, and NaN is no data."""
    import rasterio

    stack = np.array(list(bands.values()), np.float32)
    shape = dict(zip(("count", "height", "width"), stack.shape, strict=True))
    options = {"dtype": "float32", "nodata": np.nan, "compress": "deflate", "predictor": 3, "interleave": "band"}
    with rasterio.open(path, "w", "GTiff", crs=crs, transform=transform, **shape, **options) as raster:
        raster.write(stack)
        raster.descriptions, raster.units = tuple(bands), (unit or "",) * len(bands)
