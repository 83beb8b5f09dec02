"""The report of a forecast."""

from pathlib import Path
from typing import Any

from wellcast.report.forecast_figures import network_figures, well_figures
from wellcast.report.forecast_view import View
from wellcast.report.page import write_page
from wellcast.report.risks import CALM
from wellcast.report.values import as_columns, packed

_ROWS_A_PAGE = 60


def write_forecast_page(view: View, path: Path) -> None:
    data = {
        "table": as_columns(view.wells),
        "unprinted": CALM if len(view.wells) > _ROWS_A_PAGE else (),
        "opening": view.opening,
        "groups": as_columns(view.groups),
        "wellFigures": well_figures(view),
        "networkFigures": network_figures(view),
        "wells": [packed(view.well(row) | _blocks(view, well)) for row, well in enumerate(view.history.wells)],
        **_blocks(view, None),
    }
    write_page(path, "forecast", view, data)


def _blocks(view: View, well: str | None) -> dict[str, Any]:
    """One well's, or without a well the network's."""
    shown = [(number, block) for number, block in enumerate(view.blocks) if block.by_well == (well is not None)]
    return {"blocks": {number: block.content(well) for number, block in shown}}
