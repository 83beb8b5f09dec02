"""A report is one HTML file that needs no network."""

from importlib.resources import files
from pathlib import Path
from typing import Any


def write_page(path: Path, name: str, view: object, data: dict[str, Any]) -> None:
    """Fill `assets/<name>.html` from `view`, and hand `data` to `assets/<name>.js`.

    The view has a `title`, the sentences of a `summary`, and a `source` that says what was read.
    """
    from jinja2 import Environment, PackageLoader
    from plotly.offline import get_plotlyjs

    assets = files("wellcast.report") / "assets"
    style, *scripts = ((assets / file).read_text("utf-8") for file in ("page.css", "page.js", f"{name}.js"))
    environment = Environment(loader=PackageLoader("wellcast.report", "assets"), autoescape=True)
    page = environment.get_template(f"{name}.html").render(
        view=view, data=data, style=style, scripts=[get_plotlyjs(), *scripts]
    )
    path.write_text(page, encoding="utf-8")
