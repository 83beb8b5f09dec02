"""The report of a simulation, or of its scenarios."""

from pathlib import Path

from wellcast.report.page import write_page
from wellcast.report.simulation_figures import well_figures
from wellcast.report.simulation_view import View
from wellcast.report.values import as_columns, packed


def write_simulation_page(view: View, path: Path) -> None:
    data = {
        "table": as_columns(view.wells),
        "opening": view.opening,
        "figures": well_figures(view),
        "wells": [packed(view.well(name)) for name in view.wells["well"]],
    }
    write_page(path, "simulation", view, data)
