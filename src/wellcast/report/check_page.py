"""The report of a check."""

from pathlib import Path

from wellcast.report.charts import BLUE, INK, ORANGE, PALETTE, RED, Template, hydrograph_layout, series
from wellcast.report.check_view import AT_THE_EDGE, View
from wellcast.report.page import write_page
from wellcast.report.values import as_columns, packed

_MARKERS = {
    "removed": ("Set aside", RED, "x", 8),
    "corrected": ("Offset, corrected", ORANGE, "circle", 7),
    "shift": ("Datum shift", ORANGE, "diamond", 12),
    "doubt": ("In doubt", PALETTE[3], "square-open", 10),
    "dry": ("Dry", INK, "triangle-down", 8),
    "wild": ("Code or wild value, not to scale", RED, "line-ns-open", 10),
}


def hydrograph(view: View) -> Template:
    traces = [
        series("date", "level", "As read", mode="markers", marker={"color": PALETTE[0], "size": 4}),
        series("cleaned_date", "cleaned_level", "Cleaned", line={"color": BLUE, "width": 1.4}, hoverinfo="skip"),
    ]
    for mark, (name, colour, symbol, size) in _MARKERS.items():
        marker = {"color": colour, "symbol": symbol, "size": size}
        trace = series(f"{mark}_date", f"{mark}_level", name, mode="markers", marker=marker, hoverinfo="x+text")
        trace["bind"]["text"] = f"{mark}_text"
        traces.append(trace | ({"yaxis": "y2"} if mark in AT_THE_EDGE else {}))
    edge = {"overlaying": "y", "range": [-0.02, 1], "visible": False, "fixedrange": True}
    return {"data": traces, "layout": hydrograph_layout(view.axis, view.downwards) | {"yaxis2": edge}}


def write_check_page(view: View, path: Path) -> None:
    data = {
        "table": as_columns(view.wells),
        "opening": view.opening,
        "figures": {"hydrograph": hydrograph(view)},
        "wells": [packed(view.well(row)) for row in range(len(view.wells))],
        "overrules": view.overrules,
    }
    write_page(path, "check", view, data)
