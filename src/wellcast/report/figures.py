"""Plotly figures as templates. A trace's `bind` names the series of `View.well` that fill it."""

from html import escape
from itertools import cycle
from typing import TYPE_CHECKING, Any

from wellcast.report.view import BOX, ISSUED, Diagnostics, View, as_array, as_list

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Template = dict[str, Any]
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_INK, _BLUE, _ORANGE, _RED = "#22303c", "#0072b2", "#e69f00", "#d55e00"
_MODEL_COLOURS = ("#8a949c", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900", "#000000")


def well_figures(view: View) -> dict[str, Template]:
    figures = {"hydrograph": _hydrograph(view)}
    if card := view.diagnostics:
        figures |= {"by-lead": _by_lead(view, card), "scatter": _scatter(view), "boxes": _boxes(view, card)}
    return figures


def network_figures(view: View) -> dict[str, Template]:
    if not (card := view.diagnostics):
        return {}

    def line(model: str, column: str, name: str, style: dict[str, Any]) -> Template:
        rows = card.by_lead[card.by_lead["model"] == model]
        x, y = (as_list(as_array(rows[axis])) for axis in ("lead", column))
        return {"x": x, "y": y, "name": name, "line": style, "mode": "lines" if len(x) > 1 else "markers"}

    errors = [line(model, "mae", model, style) for model, style in _styles(card).items()]
    held = [
        line(ISSUED, f"coverage_{p}", f"{p}% interval", {"color": c}) for p, c in ((80, _BLUE), (95, _ORANGE))
    ]
    coverage = _layout(_lead_axis(view), "Readings inside the interval")
    coverage["yaxis"] |= {"tickformat": ".0%", "range": [0, 1.02]}
    aim = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "line": {"dash": "dot", "width": 1, "color": _INK},
    }
    coverage["shapes"] = [aim | {"y0": share, "y1": share} for share in (0.8, 0.95)]
    return {
        "network-error": {"data": errors, "layout": _error_layout(view)},
        "network-coverage": {"data": held, "layout": coverage},
    }


def hydrograph_figure(view: View, row: int) -> "Figure":
    from plotly.graph_objects import Figure

    template, data = _hydrograph(view), view.well(row)
    for trace in template["data"]:
        trace |= {attribute: data[key] for attribute, key in trace.pop("bind").items()}
    return Figure(template).update_layout(
        title_text=escape(view.history.wells[row]), margin_t=90, template="none"
    )


def _layout(x_title: str, y_title: str) -> Template:
    axis = {"gridcolor": "#e6eaee", "zeroline": False, "automargin": True}
    return {
        "xaxis": axis | {"title": {"text": escape(x_title, quote=False)}},
        "yaxis": axis | {"title": {"text": escape(y_title, quote=False)}},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": _INK},
        "margin": {"l": 60, "r": 15, "t": 30, "b": 45},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
    }


def _lead_axis(view: View) -> str:
    return f"Lead ({view.history.step.unit})"


def _error_layout(view: View) -> Template:
    layout = _layout(_lead_axis(view), f"Mean absolute error ({view.unit})")
    layout["yaxis"]["rangemode"] = "tozero"
    return layout


def _styles(card: Diagnostics) -> dict[str, dict[str, Any]]:
    models = zip(card.models[:-1], cycle(_MODEL_COLOURS))
    return {model: {"color": colour, "width": 1.3} for model, colour in models} | {
        ISSUED: {"color": _BLUE, "width": 3}
    }


def _hydrograph(view: View) -> Template:
    def series(x: str, y: str, name: str, **style: Any) -> Template:
        return {"type": "scatter", "mode": "lines", "name": name, "bind": {"x": x, "y": y}} | style

    traces = []
    for percent, opacity in ((95, 0.13), (80, 0.25)):
        edge = {"line": {"width": 0, "color": _BLUE}, "legendgroup": str(percent)}
        fill = {"fill": "tonexty", "fillcolor": f"rgba(0,114,178,{opacity})"}
        traces += [
            series(
                "forecast_date", f"forecast_lower_{percent}", f"{percent}% interval", showlegend=False, **edge
            ),
            series("forecast_date", f"forecast_upper_{percent}", f"{percent}% interval", **edge, **fill),
        ]
    few_leads = view.forecast["lead"].max() <= 12
    traces += [
        series(
            "forecast_date",
            "forecast_level",
            "Forecast",
            line={"color": _BLUE},
            mode="lines" + "+markers" * bool(few_leads),
        ),
        series("date", "level", "Cleaned record", line={"color": _INK, "width": 1.3}),
        series("filled_date", "filled_level", "Filled", mode="markers", marker={"color": _ORANGE, "size": 4}),
        series(
            "spike_date",
            "spike_level",
            "Spike removed",
            mode="markers",
            marker={"color": _RED, "symbol": "x", "size": 8},
        ),
    ]
    layout = _layout("", view.axis)
    layout["xaxis"] |= {"type": "date", "hoverformat": "%Y-%m-%d"}
    layout["yaxis"]["autorange"] = "reversed" if view.downwards else True
    return {"data": traces, "layout": layout}


def _by_lead(view: View, card: Diagnostics) -> Template:
    trace = {
        "x": card.leads.tolist(),
        "mode": "lines" if len(card.leads) > 1 else "markers",
        "connectgaps": True,
    }
    traces = [
        trace | {"name": m, "line": style, "bind": {"y": f"{m}_mae"}} for m, style in _styles(card).items()
    ]
    return {"data": traces, "layout": _error_layout(view)}


def _scatter(view: View) -> Template:
    points = {
        "mode": "markers",
        "marker": {"color": _BLUE, "size": 5, "opacity": 0.55},
        "hovertemplate": "observed %{x}, predicted %{y}, lead %{customdata}<extra></extra>",
        "bind": {"x": "observed", "y": "issued", "customdata": "lead"},
    }
    diagonal = {
        "mode": "lines",
        "line": {"color": _INK, "width": 1, "dash": "dot"},
        "bind": {"x": "diagonal", "y": "diagonal"},
    }
    layout = _layout(f"Observed ({view.unit})", f"Predicted ({view.unit})") | {"showlegend": False}
    return {"data": [diagonal, points], "layout": layout}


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
    layout = _layout("", f"Predicted minus observed ({view.unit})") | {"showlegend": False}
    layout["yaxis"]["zeroline"] = True
    return {"data": traces, "layout": layout}
