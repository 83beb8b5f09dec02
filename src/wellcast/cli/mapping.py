"""The command `map`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wellcast.cli import options
from wellcast.cli.running import run


def map(
    points: Annotated[Path, Argument(help="A table with one row for each well.")],
    value: Annotated[str, Option(help="The column to map.")],
    out: options.Out = Path("map"),
) -> None:
    """Map the water table between wells."""
    run("map", locals())
