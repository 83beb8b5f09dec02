"""The commands `forecast`, `predict` and `demo`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wellcast.cli import options


def forecast(
    levels: options.LevelsFile,
    horizon: Annotated[
        str | None, Option(help="A number of steps, or a time such as 5y, 18m, 6w or 90d.", show_default="1y")
    ] = None,
    out: options.Out = Path("results"),
    sites: options.Sites = None,
    threshold: options.Threshold = None,
    group: options.Group = None,
    drivers: options.Drivers = None,
    role: options.Role = None,
    latitude: options.Latitude = None,
    direction: options.Direction = None,
    unit: options.Unit = None,
    step: options.Step = None,
    models: Annotated[str | None, Option(help="Names with commas between, such as pooled,arima,pso-gru.")] = None,
    select: Annotated[
        str | None, Option(help="blend the models, or take each well's best by CRITIC-EDAS.", show_default="blend")
    ] = None,
    recipe: Annotated[str | None, Option(help="Run a paper's whole study: rajshahi, gazipur or tailan.")] = None,
    tune: Annotated[str | None, Option(help="Search the models' settings by pso, ga, annealing or random.")] = None,
    trials: Annotated[int | None, Option(help="Candidates for each search.", show_default="12")] = None,
    minutes: Annotated[float | None, Option(help="Time for all searches together.")] = None,
    fill: Annotated[str | None, Option(help="pchip, linear or moving-median.", show_default="pchip")] = None,
    valid_range: options.ValidRange = None,
    overrules: options.Overrules = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    **layout: str | None,
) -> None:
    """Clean the readings, backtest the models, and forecast every well."""


def predict(
    model: Annotated[Path, Argument(help="The 'model' folder of an earlier forecast or classify.")],
    table: Annotated[list[Path], Argument(help="Newer readings (files or a folder), or new rows to classify.")],
    out: options.Out = Path("prediction"),
    overrules: options.Overrules = None,
    sites: options.Sites = None,
    threshold: options.Threshold = None,
    group: options.Group = None,
    drivers: options.Drivers = None,
    role: options.Role = None,
    **layout: str | None,
) -> None:
    """Forecast from newer readings, or classify new rows, with a stored model and no training."""


def demo(out: options.Out = Path("demo-results"), seed: options.Seed = 0, jobs: options.Jobs = None) -> None:
    """Forecast a built-in synthetic monsoon district."""
