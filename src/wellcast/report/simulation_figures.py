"""The figures of a simulation's report. Their traces bind to the series of `View.well`."""

from html import escape
from itertools import cycle

from wellcast.report.charts import BLUE, INK, ORANGE, PALETTE, RED, Template, fan, hydrograph_layout, series
from wellcast.report.simulation_view import View

_CAUSES = {
    "weather": ("Weather", BLUE),
    "pumping": ("Pumping", RED),
    "river": ("River", PALETTE[2]),
    "drift": ("Unexplained drift", INK),
    "learnt": ("Learnt correction", PALETTE[0]),
}


def well_figures(view: View) -> dict[str, Template]:
    figures = {"hydrograph": hydrograph(view), "contributions": _contributions(view)}
    return figures | ({"changes": changes(view)} if view.scenarios else {})


def hydrograph(view: View) -> Template:
    traces = [
        *fan("date", ""),
        series("date", "level", "Baseline" if view.since else "Simulation", line={"color": BLUE, "width": 1.3}),
        series("read_date", "read_level", "Readings", mode="markers", marker={"color": INK, "size": 3}),
    ]
    if view.since:
        traces += [
            series("date", f"{n}_level", name, line={"color": c, "width": 1.3}) for n, name, c in _scenarios(view)
        ]
    else:
        traces.append(
            series("date", "held_out", "When held out", line={"color": ORANGE, "width": 1}, visible="legendonly")
        )
    return {"data": traces, "layout": hydrograph_layout(view.axis, view.downwards)}


def changes(view: View) -> Template:
    traces = []
    for number, name, colour in _scenarios(view):
        together = {"legendgroup": str(number), "showlegend": False}
        traces += [trace | together for trace in fan("date", f"{number}_", colour, (95,))]
        traces.append(series("date", f"{number}_change", name, line={"color": colour}, legendgroup=str(number)))
    axes = hydrograph_layout(f"Change from the baseline ({view.unit})", view.downwards) | {"showlegend": True}
    return {"data": traces, "layout": axes}


def _contributions(view: View) -> Template:
    traces = [
        series("date", key, name, line={"color": colour, "width": 1.2}) for key, (name, colour) in _CAUSES.items()
    ]
    return {"data": traces[::-1], "layout": hydrograph_layout(f"Contribution ({view.unit})", view.downwards)}


def _scenarios(view: View) -> list[tuple[int, str, str]]:
    return [
        (number, escape(name), colour) for (number, name), colour in zip(enumerate(view.scenarios), cycle(PALETTE[1:]))
    ]
