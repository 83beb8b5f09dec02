"""The command `classify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wellcast.cli import options


def classify(
    table: Annotated[Path, Argument(help="A table with one row for each unit, or for each unit and assessment.")],
    label: Annotated[str, Option(help="The column that holds the class.")],
    at: Annotated[Path | None, Option(help="A table of new rows to classify.")] = None,
    out: options.Out = Path("classes"),
    group: Annotated[list[str] | None, Option(help="Columns whose rows stay on one side of every split.")] = None,
    time: Annotated[str | None, Option(help="The column of years or dates: test on the last assessment.")] = None,
    unit_columns: Annotated[list[str] | None, Option(help="Columns that identify a unit over time.")] = None,
    exclude: Annotated[list[str] | None, Option(help="Columns not to learn from, with commas between.")] = None,
    models: Annotated[str | None, Option(help="Some of forest, extra_trees, boosted, boosted_random, stack.")] = None,
    decide: Annotated[str | None, Option(help="balanced (the default) favours rare classes; or likeliest.")] = None,
    recipe: Annotated[str | None, Option(help="india: the published deep ensemble and its rivals.")] = None,
    tune: Annotated[str | None, Option(help="The recipe's search: random, pso, ga or annealing.")] = None,
    trials: Annotated[int | None, Option(help="Settings that the recipe tries; 0 keeps the published ones.")] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    sheet: options.Sheet = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Learn classes of groundwater stress from a table, test them, and classify new rows."""
