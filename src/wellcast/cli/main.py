"""The `wellcast` command. Each subcommand calls the function of the same name."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import wellcast
from wellcast.cli import options

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"wellcast {version('wellcast')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Tell where a well network's groundwater is heading."""


@app.command()
def forecast(
    levels: options.LevelsFile,
    horizon: Annotated[str, Option(help="A number of steps, or a time such as 5y, 18m, 6w or 90d.")] = "1y",
    out: options.Out = Path("results"),
    direction: Annotated[str | None, Option(help="head (up is wetter) or depth (down is drier).")] = None,
    unit: Annotated[str | None, Option(help="The levels' unit, as a label.")] = None,
    step: Annotated[
        str | None,
        Option(help="daily, weekly, fortnightly, twice-monthly, monthly, quarterly, half-yearly or yearly."),
    ] = None,
    models: Annotated[
        str | None, Option(help="Names with commas between, such as pooled,arima,lstm.")
    ] = None,
    select: Annotated[
        str, Option(help="blend the models, or take each well's best by CRITIC-EDAS.")
    ] = "blend",
    fill: Annotated[str, Option(help="pchip, linear or moving-median.")] = "pchip",
    valid_range: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="Levels outside it are set aside.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    well_column: options.WellColumn = None,
    date_column: options.DateColumn = None,
    level_column: options.LevelColumn = None,
    sheet: options.Sheet = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
) -> None:
    """Clean the readings, backtest the models, and forecast every well."""
    _run("forecast", locals())


@app.command()
def predict(
    model: Annotated[Path, Argument(help="The 'model' folder of an earlier forecast.")],
    levels: options.LevelsFile,
    out: options.Out = Path("prediction"),
    well_column: options.WellColumn = None,
    date_column: options.DateColumn = None,
    level_column: options.LevelColumn = None,
    sheet: options.Sheet = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
) -> None:
    """Forecast from newer readings with a stored model, without training."""
    _run("predict", locals())


@app.command()
def demo(out: options.Out = Path("demo-results"), seed: options.Seed = 0, jobs: options.Jobs = None) -> None:
    """Forecast a built-in synthetic monsoon district."""
    _run("demo", locals())


def _run(command: str, arguments: dict[str, Any]) -> None:
    try:
        result = getattr(wellcast, command)(**arguments, verbose=True)
    except wellcast.InputError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None
    typer.echo("\n".join([*result.summary, f"Report: {arguments['out'] / 'report.html'}"]))
