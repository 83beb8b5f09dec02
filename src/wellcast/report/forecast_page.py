"""The report of a forecast."""

from pathlib import Path

from wellcast.report.forecast_figures import network_figures, well_figures
from wellcast.report.forecast_view import View
from wellcast.report.page import write_page
from wellcast.report.values import as_columns, packed


def write_forecast_page(view: View, path: Path) -> None:
    data = {
        "table": as_columns(view.wells),
        "opening": view.opening,
        "drier": 1 if view.downwards else -1,
        "wellFigures": well_figures(view),
        "networkFigures": network_figures(view),
        "wells": [packed(view.well(row)) for row in range(len(view.wells))],
    }
    write_page(path, "forecast", view, data)
