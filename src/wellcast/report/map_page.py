"""The report of a map."""

from pathlib import Path

from wellcast.report.map_figures import figures
from wellcast.report.map_view import View
from wellcast.report.page import write_page
from wellcast.report.values import as_columns, packed

_WORST_WELLS = 50


def write_map_page(view: View, path: Path) -> None:
    tables = {
        "scores": view.scores.replace({"covariates": {"": "none"}}),
        "left-out": view.left_out,
        "worst": view.used.sort_values("residual", key=abs, ascending=False).head(_WORST_WELLS),
    }
    if view.comparison:
        tables["comparison"] = view.comparison.scores
        tables["features"] = view.comparison.features.replace({"kept": {True: "kept", False: ""}})
    data = {
        "figures": figures(view),
        "series": packed(view.series),
        "tables": {name: as_columns(table) for name, table in tables.items() if len(table)},
    }
    write_page(path, "map", view, data)
