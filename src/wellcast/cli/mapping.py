"""The command `map`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wellcast.cli import options

_GRID, _UNCLEAR = "The grid", "For unclear files"


def map(
    points: Annotated[Path, Argument(help="A table with one row for each well: lon, lat or x, y, and the level.")],
    value: Annotated[str | None, Option(help="The column to map.")] = None,
    at: Annotated[Path | None, Option(help="A table of sites to predict at.")] = None,
    out: options.Out = Path("map"),
    forecast: Annotated[Path | None, Option(help="A forecast's folder: map its level and change.")] = None,
    date: Annotated[str | None, Option(help="The forecast's date to map.", show_default="its last")] = None,
    crs: Annotated[str | None, Option(help="The system of x and y, such as EPSG:32645.")] = None,
    covariates: Annotated[
        str | None, Option(help="Columns with commas between, or 'none'.", show_default="every other numeric one")
    ] = None,
    rasters: Annotated[
        list[str] | None, Option("--raster", metavar="NAME=FILE", help="A covariate for the grid; may be repeated.")
    ] = None,
    keep_remote: Annotated[bool, Option("--keep-remote", help="Keep wells that lie far from all others.")] = False,
    direction: Annotated[str | None, Option(help="head (up is wetter) or depth (down is drier).")] = None,
    unit: Annotated[str | None, Option(help="The levels' unit, as a label.")] = None,
    models: Annotated[str | None, Option(help="Names to blend, such as universal,forest.")] = None,
    recipe: Annotated[str | None, Option(help="bogura: compare that paper's models, and map its PSO forest.")] = None,
    seed: Annotated[int | None, Option(help="Fixes every random choice.", show_default="0; 42 in bogura")] = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    boundary: Annotated[Path | None, Option(help="GeoJSON polygons to clip to.", rich_help_panel=_GRID)] = None,
    max_distance: Annotated[
        float | None, Option(help="How far from a well the map reaches (metres for lon, lat).", rich_help_panel=_GRID)
    ] = None,
    cell_size: Annotated[float | None, Option(help="A cell's side, in the same unit.", rich_help_panel=_GRID)] = None,
    cells: Annotated[int | None, Option(help="Or the cells along the longer side.", rich_help_panel=_GRID)] = None,
    contour_interval: Annotated[float | None, Option(help="The step between contours.", rich_help_panel=_GRID)] = None,
    classes: Annotated[
        str | None, Option(help="Levels between classes, such as 2,5,10.", rich_help_panel=_GRID)
    ] = None,
    x_column: Annotated[str | None, Option(help="The longitude's or x's heading.", rich_help_panel=_UNCLEAR)] = None,
    y_column: Annotated[str | None, Option(help="The latitude's or y's heading.", rich_help_panel=_UNCLEAR)] = None,
    well_column: Annotated[str | None, Option(help="The names' heading.", rich_help_panel=_UNCLEAR)] = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    encoding: Annotated[str | None, Option(help="Such as cp1256.", rich_help_panel=_UNCLEAR)] = None,
) -> None:
    """Map the water table between wells, today or as forecast."""
