"""The report: one HTML file that needs no network."""

import base64
import json
import zlib
from importlib.resources import files
from pathlib import Path

from wellcast.report.figures import network_figures, well_figures
from wellcast.report.view import View, as_array, as_list


def write_page(view: View, path: Path) -> None:
    from jinja2 import Environment, PackageLoader
    from plotly.offline import get_plotlyjs

    data = {
        "table": {name: as_list(as_array(column)) for name, column in view.wells.items()},
        "opening": view.opening,
        "wellFigures": well_figures(view),
        "networkFigures": network_figures(view),
        # Packed one by one, so that a page of thousands of wells is small and unpacks only the one on show.
        "wells": [_packed(view.well(row)) for row in range(len(view.wells))],
    }
    assets = files("wellcast.report") / "assets"
    template = Environment(loader=PackageLoader("wellcast.report", "assets"), autoescape=True).get_template(
        "report.html"
    )
    script, style = ((assets / name).read_text(encoding="utf-8") for name in ("report.js", "report.css"))
    page = template.render(view=view, data=data, plotly=get_plotlyjs(), script=script, style=style)
    path.write_text(page, encoding="utf-8")


def _packed(data: object) -> str:
    return base64.b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 3)).decode()
