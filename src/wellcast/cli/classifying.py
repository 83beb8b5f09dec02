"""The command `classify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wellcast.cli import options
from wellcast.cli.running import run


def classify(
    table: Annotated[Path, Argument(help="A table with one row for each unit.")],
    label: Annotated[str, Option(help="The column that holds the class.")],
    out: options.Out = Path("classes"),
) -> None:
    """Classify groundwater stress."""
    run("classify", locals())
