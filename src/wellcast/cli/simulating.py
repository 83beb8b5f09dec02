"""The commands `simulate` and `scenario`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wellcast.cli import options


def simulate(
    levels: options.LevelsFile,
    drivers: Annotated[list[Path], Option(help=options.DRIVERS_HELP)],
    out: options.Out = Path("simulation"),
    direction: options.Direction = None,
    unit: options.Unit = None,
    role: options.Role = None,
    latitude: options.Latitude = None,
    models: Annotated[str | None, Option(help="Names with commas between, such as physical,trees.")] = None,
    recipe: Annotated[str | None, Option(help="tailan runs that paper's study.")] = None,
    valid_range: options.ValidRange = None,
    overrules: options.Overrules = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    **layout: str | None,
) -> None:
    """Simulate every well from weather, pumping and rivers alone."""


def scenario(
    model: Annotated[Path, Argument(help="The 'model' folder of a simulation.")],
    scale: Annotated[list[str] | None, Option(help="Factors, as in pumping=0.8,1.2.")] = None,
    stop: Annotated[list[str] | None, Option(help="A driver to set to zero, as in pumping.")] = None,
    cap: Annotated[list[str] | None, Option(help="The most that it may be, as in pumping=5000.")] = None,
    months: Annotated[list[str] | None, Option(help="The only months it goes on in, as in pumping=11-3.")] = None,
    shift: Annotated[list[str] | None, Option(help="What to add, as in stage=-0.5 or temperature=2.")] = None,
    together: Annotated[bool, Option("--together", help="Combine the options into one scenario.")] = False,
    since: Annotated[str | None, Option("--from", help="The date on which the changes begin.")] = None,
    horizon: Annotated[str | None, Option(help="How far to go beyond the drivers, such as 10y.")] = None,
    drivers: Annotated[list[Path] | None, Option(help="Other or later drivers, in place of the stored.")] = None,
    role: options.Role = None,
    out: options.Out = Path("scenarios"),
    jobs: options.Jobs = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Ask what other pumping, weather or river levels would do."""
