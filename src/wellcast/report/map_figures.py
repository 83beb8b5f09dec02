"""The figures of a map. They bind to `View.series`."""

from html import escape

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.report.charts import BLUE, INK, ORANGE, PALETTE, Template, layout, plan_layout, series
from wellcast.report.map_view import View
from wellcast.report.values import as_list

# From dry to wet, in colours that stay apart for colour-blind readers.
_DRY_TO_WET = ("#fbf3c9", "#c7e3b4", "#6cc0bd", "#2b8cbe", "#1c3f8c")
_DRIER_TO_WETTER = ("#8c3b0a", "#e09a4a", "#f4f1ea", "#5aa9cf", "#0a4a8c")
_SURE_TO_UNSURE = ("#f7f2f7", "#c9b3d9", "#8c6bb1", "#4d1a6b")
_MANY_WELLS = 2000


def figures(view: View) -> dict[str, Template]:
    drawn: dict[str, Template] = {}
    for name in view.sheets:
        drawn |= {
            f"{name}-surface": surface_figure(view, name),
            f"{name}-width": _width(view, name),
            f"{name}-residuals": _residuals(view, name),
            f"{name}-scatter": _scatter(view, name),
        }
    if view.classes:
        drawn["class-map"] = _classes(view, view.classes[0])
    if view.comparison:
        drawn["convergence"] = _convergence(view.comparison.tuning, view.unit)
    return drawn


def surface_figure(view: View, name: str) -> Template:
    surface = view.sheets[name].surface
    if name == "change":
        colours = _colours(view, _DRIER_TO_WETTER, *_symmetric(surface))
    else:
        colours = _colours(view, _DRY_TO_WET, float(np.nanmin(surface)), float(np.nanmax(surface)))
    contours = _line(f"{name}_contour", "rgba(34,48,60,0.35)", 0.6)
    return _map(view, [_cells(f"{name}_surface"), contours, _wells(view, name, coloured=True)], colours)


def _width(view: View, name: str) -> Template:
    sheet = view.sheets[name]
    low, high = np.nanquantile(sheet.upper - sheet.lower, [0, 0.99]).tolist()
    colours = {"colorscale": _scale(_SURE_TO_UNSURE), "cmin": low, "cmax": high}
    return _map(view, [_cells(f"{name}_width"), _wells(view, name, coloured=False)], colours)


def _residuals(view: View, name: str) -> Template:
    column = f"{view.sheets[name].prefix}residual"
    colours = _colours(view, _DRIER_TO_WETTER, *_symmetric(view.used[column].to_numpy()))
    return _map(view, [_wells(view, column, coloured=True)], colours)


def _scatter(view: View, name: str) -> Template:
    ends = [float(view.used[name].min()), float(view.used[name].max())]
    points = series(name, f"{view.sheets[name].prefix}predicted", "", mode="markers")
    points["bind"]["text"] = "well"
    points |= {"marker": {"color": BLUE, "size": 5, "opacity": 0.6}, "hovertemplate": "%{text}: %{x}, predicted %{y}"}
    equal = {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "line": {"color": INK, "width": 1}}
    axes = layout(f"At the well ({view.unit})", f"Predicted without it ({view.unit})")
    return {"data": [equal | {"hoverinfo": "skip"}, points], "layout": axes | {"showlegend": False}}


def _classes(view: View, table: pd.DataFrame) -> Template:
    from plotly.colors import sample_colorscale

    count = len(table)
    shades = sample_colorscale(_colours(view, _DRY_TO_WET, 0, 1)["colorscale"], np.linspace(0.1, 0.8, count))
    steps = [[(number + end) / count, shade] for number, shade in enumerate(shades) for end in (0, 1)]
    labels = [*(f"up to {cut:g}" for cut in table["up_to"].iloc[:-1]), f"above {table['above'].iloc[-1]:g}"]
    colours = {"colorscale": steps, "cmin": 0.5, "cmax": count + 0.5}
    figure = _map(view, [_cells("classes"), _wells(view, "level", coloured=False)], colours)
    ticks = [f"{label}: {share:.0%} of the map" for label, share in zip(labels, table["share"], strict=True)]
    figure["layout"]["coloraxis"]["colorbar"] |= {"tickvals": table["class"].tolist(), "ticktext": ticks}
    return figure


def _convergence(tuning: pd.DataFrame, unit: str) -> Template:
    forests = tuning[~tuning["model"].str.startswith("tuned-")].groupby("model")
    lines = [
        {"type": "scatter", "mode": "lines", "name": name, "line": {"color": colour, "shape": "hv"}}
        | {"x": trials["trial"].tolist(), "y": as_list(np.sqrt(trials["best_error"].to_numpy()))}
        for (name, trials), colour in zip(forests, (ORANGE, PALETTE[2], BLUE), strict=True)
    ]
    axes = layout("Trials", f"Best out-of-bag RMSE ({unit})")
    axes["xaxis"]["type"] = "log"
    return {"data": lines, "layout": axes}


def _map(view: View, traces: list[Template], colours: Template) -> Template:
    axes = layout("Easting (km)", "Northing (km)") if view.plane.crs else plan_layout(False, 0)
    (x, y), same = (view.series[axis] for axis in "xy"), {"constrain": "domain", "tickformat": "~f"}
    axes["xaxis"] |= same | {"range": [x[0], x[-1]]}
    axes["yaxis"] |= same | {"range": [y[-1], y[0]], "scaleanchor": "x"}
    bar = {"title": {"text": escape(view.unit, quote=False)}, "thickness": 12, "outlinewidth": 0}
    return {
        "data": [*traces, _line("boundary", INK, 1.2)],
        "layout": axes | {"showlegend": False, "coloraxis": colours | {"colorbar": bar}},
    }


def _cells(key: str) -> Template:
    style = {"coloraxis": "coloraxis", "hoverongaps": False, "hovertemplate": "%{z}<extra></extra>"}
    return {"type": "heatmap", "bind": {"x": "x", "y": "y", "z": key}} | style


def _line(key: str, colour: str, width: float) -> Template:
    return series(f"{key}_x", f"{key}_y", "", line={"color": colour, "width": width}, hoverinfo="skip")


def _wells(view: View, key: str, coloured: bool) -> Template:
    is_crowded = len(view.places) > _MANY_WELLS
    trace = series("well_x", "well_y", "", mode="markers", hovertemplate="%{text}: %{customdata}<extra></extra>")
    trace["bind"] |= {"text": "well", "customdata": key}
    if not coloured:
        return trace | {"marker": {"color": INK, "size": 1 if is_crowded else 2.5}}
    outline = {"color": INK, "width": 0 if is_crowded else 0.6}
    size = 2.5 if is_crowded else 7 if len(view.places) < 300 else 5
    return trace | {"marker": {"color": view.series[key], "coloraxis": "coloraxis", "size": size, "line": outline}}


def _colours(view: View, dry_to_wet: tuple[str, ...], low: float, high: float) -> Template:
    return {"colorscale": _scale(dry_to_wet[:: -1 if view.direction == "depth" else 1]), "cmin": low, "cmax": high}


def _scale(colours: tuple[str, ...]) -> list[list[float | str]]:
    return [[number / (len(colours) - 1), colour] for number, colour in enumerate(colours)]


def _symmetric(values: Floats) -> tuple[float, float]:
    limit = float(np.nanquantile(np.abs(values), 0.98))
    return -limit, limit
