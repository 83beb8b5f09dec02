"""The look that all figures share.

A figure is a Plotly template: a trace's `bind` maps its attributes to the names of the series that fill them.
"""

from html import escape
from math import cos, radians
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Template = dict[str, Any]
# Okabe and Ito's colours, which stay apart for colour-blind readers.
INK, BLUE, ORANGE, RED = "#22303c", "#0072b2", "#e69f00", "#d55e00"
PALETTE = ("#8a949c", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900", "#000000", "#7b3294")


def layout(x_title: str, y_title: str) -> Template:
    axis = {"gridcolor": "#e6eaee", "zeroline": False, "automargin": True}
    return {
        "xaxis": axis | {"title": {"text": escape(x_title, quote=False)}},
        "yaxis": axis | {"title": {"text": escape(y_title, quote=False)}},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
        "margin": {"l": 60, "r": 15, "t": 30, "b": 45},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
    }


def hydrograph_layout(y_title: str, downwards: bool) -> Template:
    dated = layout("", y_title)
    dated["xaxis"] |= {"type": "date", "hoverformat": "%Y-%m-%d"}
    dated["yaxis"]["autorange"] = "reversed" if downwards else True
    return dated


def plan_layout(in_degrees: bool, middle_y: float) -> Template:
    """For places as the user gave them, with a kilometre equally long along both axes."""
    axes = layout("Longitude (°)", "Latitude (°)") if in_degrees else layout("x (file's unit)", "y (file's unit)")
    axes["yaxis"] |= {"scaleanchor": "x", "scaleratio": 1 / max(cos(radians(middle_y)), 0.1) if in_degrees else 1}
    return axes


def series(x: str, y: str, name: str, **style: Any) -> Template:
    return {"type": "scatter", "mode": "lines", "name": name, "bind": {"x": x, "y": y}} | style


def fan(x: str, prefix: str, colour: str = BLUE, percents: tuple[int, ...] = (95, 80)) -> list[Template]:
    """Shaded intervals, from the series `<prefix>lower_80`, `<prefix>upper_80` and so on."""
    traces = []
    for percent in percents:
        edge = {"line": {"width": 0, "color": colour}, "legendgroup": f"{prefix}{percent}"}
        shade = f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{0.13 if percent == 95 else 0.25})"
        name = f"{percent}% interval"
        traces += [
            series(x, f"{prefix}lower_{percent}", name, showlegend=False, **edge),
            series(x, f"{prefix}upper_{percent}", name, fill="tonexty", fillcolor=shade, **edge),
        ]
    return traces


def as_figure(template: Template, data: dict[str, Any], title: str) -> "Figure":
    """What the page would draw, for `.plot()`."""
    from plotly.graph_objects import Figure

    for trace in template["data"]:
        trace |= {attribute: data[key] for attribute, key in trace.pop("bind", {}).items()}
    return Figure(template).update_layout(title_text=escape(title), margin_t=90, template="none")
