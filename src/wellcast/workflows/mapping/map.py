"""Map the water table between wells."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wellcast.errors import InputError, choose, items
from wellcast.io.attributes import Source
from wellcast.io.columns import Layout
from wellcast.io.points import read_points
from wellcast.mapping.blend import Blend
from wellcast.mapping.paper.comparison import Comparison
from wellcast.mapping.plane import parse_crs
from wellcast.mapping.registry import COVARIATE_MODELS
from wellcast.parallel import Cluster, Workers
from wellcast.workflows.mapping.covariates import Covariates, Rasters
from wellcast.workflows.mapping.layers import Layer, Places, with_doubt
from wellcast.workflows.mapping.quantities import Quantities, from_column, from_forecast
from wellcast.workflows.mapping.result import Map, map_files
from wellcast.workflows.mapping.scene import Scene, Sites
from wellcast.workflows.mapping.settings import Settings, require_positive
from wellcast.workflows.mapping.summary import understood
from wellcast.workflows.mapping.survey import Survey
from wellcast.workflows.reading import DIRECTIONS, Convention, check_out
from wellcast.workflows.result import Folder

if TYPE_CHECKING:
    from wellcast.workflows.forecasting.result import Forecast


def map(
    points: Source,
    value: str | None = None,
    *,
    at: Source | None = None,
    out: Folder | None = None,
    forecast: "Forecast | Folder | None" = None,
    date: Any = None,
    crs: str | int | None = None,
    boundary: str | PathLike[str] | None = None,
    rasters: Rasters | None = None,
    covariates: str | Sequence[str] | None = None,
    max_distance: float | None = None,
    cell_size: float | None = None,
    cells: int | None = None,
    contour_interval: float | None = None,
    classes: str | Sequence[float] | None = None,
    keep_remote: bool = False,
    direction: str | None = None,
    unit: str | None = None,
    models: str | Sequence[str] | None = None,
    recipe: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Cluster = None,
    verbose: bool = False,
    x_column: str | None = None,
    y_column: str | None = None,
    **layout: str | None,
) -> Map:
    """Interpolate the wells' levels onto a grid, with intervals, and score the map on wells that it never saw.

    Args:
        points: A file or frame with a row for each well: lon and lat or x and y, the level, and any covariates.
        value: The column to map, unless only one can be a level.
        at: Sites to predict at, in the same system and with any of the same covariates.
        out: A folder to save the result in. It is checked before the work starts.
        forecast: A forecast or its folder, to map its level and change. `points` then only places the wells.
        date: The forecast's date to map; its last by default.
        crs: The system of x and y, such as "EPSG:32645". With lon and lat, a projected system to draw the map in.
        boundary: GeoJSON polygons to clip the map to, in place of masking it far from the wells.
        rasters: Covariates for the grid, as {"ground": "dem.tif"} or ["ground=dem.tif"].
        covariates: The columns to use as covariates, or "none". The default is every other numeric column.
        max_distance: How far from a well the map reaches, in the map's unit (metres for lon and lat).
        cell_size: The side of a cell, in the map's unit.
        cells: In place of `cell_size`, the number of cells along the longer side.
        contour_interval: The step between contours.
        classes: The levels at which to cut the map into classes.
        keep_remote: Keep wells that lie far from all others.
        direction: "head" or "depth", if the heading does not say.
        unit: The levels' unit, as a label.
        models: Names from `docs/map.md`; several are blended.
        recipe: "bogura".
        seed: Fixes every random choice: 0 by default, and the paper's 42 in the recipe.
        jobs: How many cores to use; all by default.
        cluster: A Dask scheduler's address, or a client, whose workers do the work.
        verbose: Print what was read, and show progress.
        x_column: The heading of the longitude or x, if it is not recognised.
        y_column: The heading of the latitude or y.
        layout: For unclear files: well_column, sheet, decimal, encoding.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    sizes = {"max_distance": max_distance, "cell_size": cell_size, "cells": cells}
    require_positive(**sizes, contour_interval=contour_interval, jobs=jobs)
    if cell_size and cells:
        raise InputError("Give either --cell-size or --cells, not both.")
    if (forecast is None and date is not None) or (forecast is not None and value):
        raise InputError("Map either a column, with --value, or a forecast, with --forecast and perhaps --date.")
    settings, system = Settings.parse(models, recipe, seed, classes), None if crs is None else parse_crs(crs)
    direction = direction and choose("direction", direction, DIRECTIONS)
    if out is not None and (Path(out) / "forecast.csv").exists():
        raise InputError(f"{out}: holds a forecast, whose report and tables would be lost. Choose another --out.")
    check_out(out, map_files(settings, sites=at is not None, change=forecast is not None), points, at, boundary)

    hints, named = Layout(**{"level_column": value} | layout), (x_column, y_column)
    read = read_points(points, hints, named, degrees_first=not (system and system.is_projected))
    quantities = from_column(read) if forecast is None else from_forecast(read, forecast, date)
    found = quantities.convention
    quantities = replace(quantities, convention=Convention(direction or found.direction, unit or found.unit))
    survey = Survey.locate(read, quantities.reasons, system, keep_remote)
    settings.refuse_size(int(survey.used.sum()))
    scene = Scene.around(survey, Path(boundary) if boundary else None, max_distance, cell_size, cells)
    sites = None
    if at is not None:
        site_hints = Layout(decimal=hints.decimal, encoding=hints.encoding)
        sites = Sites.locate(read_points(at, site_hints, named, read.in_degrees), survey)

    wanted = None if covariates is None else [name for name in items(covariates) if name.lower() != "none"]
    if not set(settings.models) & set(COVARIATE_MODELS):
        if wanted or rasters:
            raise InputError(f"Only the models {', '.join(COVARIATE_MODELS)} use covariates. Add one to --models.")
        wanted = []
    known = Covariates.gather(survey, quantities.heading, wanted, rasters or {})
    targets = {"grid": Places(scene.places, known.at(scene.places))}
    if sites:
        targets["sites"] = Places(sites.places, known.at(sites.places, sites.points, sites.reasons == ""))
    if verbose:
        print(understood(survey, quantities), file=sys.stderr)

    workers, wells = Workers(jobs, verbose, cluster, resumable=out is not None), Places(survey.places, known.at_wells)
    layers = {name: _layer(name, quantities, survey, wells, targets, settings, workers) for name in quantities.values}
    levels = quantities.values["level"][survey.used]
    comparison = None
    if settings.recipe:
        comparison = Comparison.make(survey.places, levels, survey.plane, settings.seed, workers)
        settings = replace(settings, classes=settings.classes or (round(float(levels.mean()), 3),))
    record = asdict(settings) | sizes | {"keep_remote": keep_remote, "boundary": boundary and str(boundary)}
    result = Map(
        known, quantities, scene, sites, targets, layers, settings.classes, contour_interval, comparison, record
    )
    return workers.finished(result._saved_in(out))


def _layer(
    name: str,
    quantities: Quantities,
    survey: Survey,
    wells: Places,
    targets: dict[str, Places],
    settings: Settings,
    workers: Workers,
) -> Layer:
    values = quantities.values[name][survey.used]
    # Where no well is artesian, the map must not put the water above the ground.
    below_ground = name == "level" and quantities.convention.direction == "depth" and values.min() >= 0
    blend = Blend(settings.models, survey.plane, settings.seed, floor=0 if below_ground else -np.inf)
    layer = Layer.make(blend, wells, values, targets, workers, f"Mapping the {name}")
    if quantities.doubt is None:
        return layer
    doubt = quantities.doubt[survey.used]
    widened = {
        key: with_doubt(said, targets[key].positions, wells.positions, doubt, blend.floor)
        for key, said in layer.predictions.items()
    }
    return replace(layer, predictions=widened)
