"""The figures of a forecast report. Their traces bind to the series of `View.well`."""

from itertools import cycle
from typing import Any

import pandas as pd

from wellcast.report.charts import (
    BLUE,
    INK,
    ORANGE,
    PALETTE,
    RED,
    Template,
    fan,
    hydrograph_layout,
    layout,
    series,
)
from wellcast.report.forecast_view import BOX, ISSUED, Diagnostics, View
from wellcast.report.risks import risk_map
from wellcast.report.values import as_array, as_list


def well_figures(view: View) -> dict[str, Template]:
    figures = {"hydrograph": hydrograph(view)}
    if card := view.diagnostics:
        figures |= {"by-lead": _by_lead(view, card), "scatter": _scatter(view), "boxes": _boxes(view, card)}
    return figures


def network_figures(view: View) -> dict[str, Template]:
    figures = {"risk-map": places} if (places := risk_map(view.wells)) else {}
    if view.reliability is not None and len(view.reliability):
        figures["reliability"] = _reliability(view.reliability)
    if not (card := view.diagnostics):
        return figures

    def line(model: str, column: str, name: str, style: dict[str, Any]) -> Template:
        rows = card.by_lead[card.by_lead["model"] == model]
        x, y = (as_list(as_array(rows[axis])) for axis in ("lead", column))
        return {"x": x, "y": y, "name": name, "line": style, "mode": "lines" if len(x) > 1 else "markers"}

    errors = [line(model, "mae", model, style) for model, style in _styles(card).items()]
    held = [line(ISSUED, f"coverage_{p}", f"{p}% interval", {"color": c}) for p, c in ((80, BLUE), (95, ORANGE))]
    coverage = layout(_lead_axis(view), "Readings inside the interval")
    coverage["yaxis"] |= {"tickformat": ".0%", "range": [0, 1.02]}
    aim: Template = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "line": {"dash": "dot", "width": 1, "color": INK},
    }
    coverage["shapes"] = [aim | {"y0": share, "y1": share} for share in (0.8, 0.95)]
    return figures | {
        "network-error": {"data": errors, "layout": _error_layout(view)},
        "network-coverage": {"data": held, "layout": coverage},
    }


def _reliability(bins: pd.DataFrame) -> Template:
    ideal = {"x": [0, 1], "y": [0, 1], "mode": "lines", "line": {"color": INK, "width": 1, "dash": "dot"}}
    found = {"x": bins["stated"].tolist(), "y": bins["happened"].tolist(), "text": [f"n = {n:,}" for n in bins["n"]]}
    found_style = {
        "mode": "lines+markers+text",
        "textposition": "top center",
        "line": {"color": BLUE},
        "cliponaxis": False,
    }
    axes: Template = layout("Stated chance of crossing (%)", "Share that crossed (%)") | {"showlegend": False}
    for axis in ("xaxis", "yaxis"):
        axes[axis] |= {"tickformat": ".0%", "range": [-0.08, 1.08]}
    return {"data": [ideal, {**found, **found_style}], "layout": axes}


def _lead_axis(view: View) -> str:
    return f"Lead ({view.history.step.unit})"


def _error_layout(view: View) -> Template:
    axes = layout(_lead_axis(view), f"Mean absolute error ({view.unit})")
    axes["yaxis"]["rangemode"] = "tozero"
    return axes


def _styles(card: Diagnostics) -> dict[str, dict[str, Any]]:
    models = zip(card.models[:-1], cycle(PALETTE))
    return {model: {"color": colour, "width": 1.3} for model, colour in models} | {ISSUED: {"color": BLUE, "width": 3}}


def hydrograph(view: View) -> Template:
    mode = "lines+markers" if view.forecast["lead"].max() <= 12 else "lines"
    cross = {"color": RED, "symbol": "x", "size": 8}
    traces = [
        *fan("forecast_date", "forecast_"),
        series("forecast_date", "forecast_level", "Forecast", line={"color": BLUE}, mode=mode),
        series("date", "level", "Cleaned record", line={"color": INK, "width": 1.3}),
        series("filled_date", "filled_level", "Filled", mode="markers", marker={"color": ORANGE, "size": 4}),
        series("spike_date", "spike_level", "Spike removed", mode="markers", marker=cross),
    ]
    if "threshold" in view.wells:
        traces.append(series("threshold_date", "threshold_level", "Threshold", line={"color": RED, "dash": "dash"}))
    return {"data": traces, "layout": hydrograph_layout(view.axis, view.downwards)}


def _by_lead(view: View, card: Diagnostics) -> Template:
    trace: Template = {
        "x": card.leads.tolist(),
        "mode": "lines" if len(card.leads) > 1 else "markers",
        "connectgaps": True,
    }
    traces = [trace | {"name": m, "line": style, "bind": {"y": f"{m}_mae"}} for m, style in _styles(card).items()]
    return {"data": traces, "layout": _error_layout(view)}


def _scatter(view: View) -> Template:
    points: Template = {
        "mode": "markers",
        "marker": {"color": BLUE, "size": 5, "opacity": 0.55},
        "hovertemplate": "observed %{x}, predicted %{y}, lead %{customdata}<extra></extra>",
        "bind": {"x": "observed", "y": "issued", "customdata": "lead"},
    }
    diagonal = {
        "mode": "lines",
        "line": {"color": INK, "width": 1, "dash": "dot"},
        "bind": {"x": "diagonal", "y": "diagonal"},
    }
    axes = layout(f"Observed ({view.unit})", f"Predicted ({view.unit})") | {"showlegend": False}
    return {"data": [diagonal, points], "layout": axes}


def _boxes(view: View, card: Diagnostics) -> Template:
    traces = [
        {
            "type": "box",
            "name": m,
            "x": [m],
            "line": style | {"width": 1.5},
            "bind": {p: f"{m}_{p}" for p in BOX},
        }
        for m, style in _styles(card).items()
    ]
    axes: Template = layout("", f"Predicted minus observed ({view.unit})") | {"showlegend": False}
    axes["yaxis"]["zeroline"] = True
    return {"data": traces, "layout": axes}
