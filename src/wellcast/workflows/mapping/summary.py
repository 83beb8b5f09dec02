"""A map in a few plain sentences."""

import numpy as np
import pandas as pd

from wellcast.io.columns import listed
from wellcast.mapping.grid import usual_reach
from wellcast.mapping.plane import Plane, middle
from wellcast.mapping.registry import YARDSTICK
from wellcast.workflows.mapping.covariates import Covariates
from wellcast.workflows.mapping.layers import Layer, Places
from wellcast.workflows.mapping.quantities import Quantities
from wellcast.workflows.mapping.scene import Scene
from wellcast.workflows.mapping.survey import Survey
from wellcast.workflows.reading import counted

_LEAST_R2 = 0.1


def understood(survey: Survey, quantities: Quantities) -> str:
    points, convention, positions = survey.points, quantities.convention, survey.points.positions[survey.used]
    headings = points.columns | ({"level": quantities.heading} if quantities.heading else {})
    columns = ", ".join(f"{role} = '{heading}'" for role, heading in headings.items())
    place = f"Drawn in {survey.plane.name}."
    if survey.extent.in_degrees:
        lon, lat = middle(positions)
        place = f"The wells lie around {abs(lat):.2f}°{'NS'[int(lat < 0)]} {abs(lon):.2f}°{'EW'[int(lon < 0)]}. {place}"
    elif survey.plane.crs is None:
        place += " To place it in a GIS, add --crs (EPSG:4326 if x and y are degrees)."
    return (
        f"{points.table.name}: {counted(len(points.table), 'row')}. Columns: {columns}. {place} "
        f"Unit: {convention.unit or 'not stated'}. Direction: {convention.direction or 'not stated'}."
    )


def summarise(
    covariates: Covariates,
    quantities: Quantities,
    scene: Scene,
    targets: dict[str, Places],
    layers: dict[str, Layer],
    wells: pd.DataFrame,
) -> list[str]:
    plane, unit = covariates.survey.plane, f" {quantities.convention.unit or ''}".rstrip()
    level = layers["level"].predictions["grid"]["level"]
    when = f" on {quantities.period[1]:%Y-%m-%d}" if quantities.period else ""
    sentences = [
        f"The level{when} runs from {level.min():,.2f} to {level.max():,.2f}{unit}, mapped from "
        f"{counted(len(scene.footprint.wells), 'well')} on cells of {plane.length(scene.grid.size)}. "
        + _reach(scene, plane),
        _change(quantities, layers, unit),
        _accuracy(layers["level"].scores, plane, unit, is_forecast=bool(quantities.period)),
        _covariates(list(covariates.at_wells.columns), targets, layers["level"].scores, unit),
        _left_out(wells[wells["status"] != "used"]),
    ]
    return [sentence for sentence in sentences if sentence]


def _reach(scene: Scene, plane: Plane) -> str:
    footprint = scene.footprint
    if np.isfinite(footprint.reach):
        return f"The map is blank more than {plane.length(footprint.reach)} from a well."
    reach = usual_reach(footprint.wells)
    remote = np.mean(footprint.distance(scene.places) > reach)
    return f"It fills the boundary, {remote:.0%} of which lies more than {plane.length(reach)} from a well."


def _change(quantities: Quantities, layers: dict[str, Layer], unit: str) -> str:
    if not quantities.period:
        return ""
    (today, when), said = quantities.period, layers["change"].predictions["grid"]
    words = {"head": ("rises", "falls"), "depth": ("falls", "rises")}.get(quantities.convention.direction or "")
    up, down = words or ("goes up", "goes down")
    mean = said["level"].mean()
    text = (
        f"From {today:%Y-%m-%d} the {'water table' if words else 'level'} {up if mean > 0 else down} by "
        f"{abs(mean):.2f}{unit} on average. "
    )
    shares = {up: (said["lower_80"] > 0).mean(), down: (said["upper_80"] < 0).mean()}
    if sure := " and ".join(f"{verb} on {share:.0%}" for verb, share in shares.items() if share >= 0.005):
        text += f"With the whole 80% interval on one side of zero, it {sure} of the map."
    else:
        text += "Over practically all of the map, the 80% interval allows a change either way."
    if 45 < (when - today).days % 365.25 < 320:
        text += " The two dates lie in different seasons, so the change includes the seasonal swing."
    return text + _no_pattern(layers["change"].scores, "changes")


def _accuracy(scores: pd.DataFrame, plane: Plane, unit: str, is_forecast: bool) -> str:
    own = scores[scores["covariates"] == scores["covariates"].iloc[0]].set_index(["model", "validation"])
    rows = own.to_dict("index")
    random, blocks = rows["map", "random"], rows["map", "blocks"]
    text = (
        f"At wells hidden at random (typically {plane.length(random['distance'])} from the nearest other) the error "
        f"is {random['rmse']:.2f}{unit} (RMSE; ordinary kriging: {rows[YARDSTICK, 'random']['rmse']:.2f}), and the 95% "
        f"interval held {random['coverage_95']:.0%}. With whole blocks hidden ({plane.length(blocks['distance'])}) it "
        f"is {blocks['rmse']:.2f}{unit} ({rows[YARDSTICK, 'blocks']['rmse']:.2f}), "
        f"and it held {blocks['coverage_95']:.0%}."
    )
    if is_forecast:
        text += " That is the error of interpolation alone; the map's bounds add the forecast's."
    return text + _no_pattern(scores, "levels")


def _no_pattern(scores: pd.DataFrame, what: str) -> str:
    text = f" The wells' {what} show almost no pattern in space: their map is no guide beyond its mean."
    return text if scores["r2"].iloc[0] < _LEAST_R2 else ""


def _covariates(known: list[str], targets: dict[str, Places], scores: pd.DataFrame, unit: str) -> str:
    grid, sites = targets["grid"], targets.get("sites")
    text = f"The grid uses coordinates {f'and {listed(grid.names)}' if grid.names else 'alone'}."
    if (blank := grid.covariates.isna().any(axis=1)).any():
        text += f" On {blank.mean():.0%} of it a raster has no value, and coordinates alone are used."
    if unused := [name for name in known if name not in grid.names]:
        text += f" To use {listed(unused[:6])}{' or others' * (len(unused) > 6)} there, add --raster NAME=FILE."
    if sites and sites.names != grid.names:
        rmse = scores.query("model == 'map'").set_index("covariates").loc[", ".join(sites.names), "rmse"]
        errors = " and ".join(f"{error:.2f}" for error in np.ravel(rmse))  # type: ignore[arg-type]
        text += f" The sites use {listed(sites.names) or 'coordinates alone'}, for errors of {errors}{unit}."
    return text if known else ""


def _left_out(wells: pd.DataFrame) -> str:
    if wells.empty:
        return ""
    groups = sorted(wells.groupby("reason")["well"], key=lambda group: -len(group[1]))
    parts = [
        f"{listed(names.tolist()[:3])}{f' and {len(names) - 3:,} more' * (len(names) > 3)}: {why}"
        for why, names in groups
    ]
    remedy = " If remote wells are right, add --keep-remote." * bool(wells["reason"].str.contains("lies far").any())
    return f"Left out, and listed in wells.csv: {counted(len(wells), 'well')} ({'; '.join(parts[:6])}).{remedy}"
