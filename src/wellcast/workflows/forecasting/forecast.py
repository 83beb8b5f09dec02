"""Forecast every well of a network from its levels alone."""

import sys
from collections.abc import Sequence
from pathlib import Path

from wellcast.ensemble.forecaster import Settings, train
from wellcast.ensemble.panel import FEWEST_READINGS, forecastable
from wellcast.ensemble.procedure import SELECTIONS
from wellcast.errors import InputError, choose
from wellcast.io.columns import Layout
from wellcast.io.levels import Levels, Source, read_levels
from wellcast.io.results import check_destination
from wellcast.limits import MAX_FORECAST_ROWS, MAX_SILENT_YEARS
from wellcast.models.registry import DEFAULT_MODELS, MODELS
from wellcast.parallel import Workers
from wellcast.records.cleaning import Cleaning, History, clean
from wellcast.records.gaps import FILLS
from wellcast.records.network import Network
from wellcast.records.steps import STEPS, horizon_in_steps
from wellcast.workflows.forecasting.result import FORECAST_FILES, Forecast
from wellcast.workflows.forecasting.scorecard import score
from wellcast.workflows.reading import DIRECTIONS, Convention, understood
from wellcast.workflows.result import Folder


def forecast(
    levels: Source,
    horizon: int | str = "1y",
    *,
    out: Folder | None = None,
    direction: str | None = None,
    unit: str | None = None,
    step: str | None = None,
    models: str | Sequence[str] | None = None,
    select: str = "blend",
    fill: str = "pchip",
    valid_range: tuple[float, float] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    verbose: bool = False,
    **layout: str | None,
) -> Forecast:
    """Clean the readings, backtest the models, and forecast each well with 80% and 95% intervals.

    Args:
        levels: A file, a frame with the columns well, date and level, or one well's series.
        horizon: A number of steps, or a time such as "5y", "18m", "6w" or "90d".
        out: A folder to save the result in. It is checked before the work starts.
        direction: "head" (up is wetter) or "depth" (down is drier), if the header does not say.
        unit: The levels' unit, if the header does not say. It is a label, and converts nothing.
        step: The calendar to put the readings on, such as "monthly", in place of the one found.
        models: Names from `docs/forecast.md`. The default is the cheap ones and the pooled network.
        select: "blend" weighs the models by their errors; "best" takes each well's CRITIC-EDAS winner.
        fill: "pchip", "linear" or "moving-median".
        valid_range: The lowest and highest level that can be real.
        seed: Fixes every random choice.
        jobs: How many cores to use; all by default.
        verbose: Print what was read, and show progress.
        layout: For unclear files: well_column, date_column, level_column, sheet, date_order, decimal.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    if valid_range and not -1e300 < valid_range[0] < valid_range[1] < 1e300:
        raise InputError("--valid-range takes two numbers: the lowest possible level, then the highest.")
    if jobs is not None and jobs < 1:
        raise InputError("--jobs must be 1 or more. Leave it out to use every core.")
    direction = direction and choose("direction", direction, DIRECTIONS)
    cleaning = Cleaning(
        choose("fill", fill, FILLS), (float(valid_range[0]), float(valid_range[1])) if valid_range else None
    )
    names, select = _model_names(models), choose("selection", select, SELECTIONS)
    if out is not None:
        check_destination(Path(out), FORECAST_FILES)

    read = read_levels(levels, Layout(**layout))
    network = Network.from_table(read.table, STEPS[choose("step", step, STEPS)] if step else None)
    convention = Convention(direction or read.direction, unit or read.unit)
    settings = Settings(horizon_in_steps(horizon, network.calendar.step), names, select, cleaning, int(seed))
    history = prepare(read, network, convention, settings, verbose)
    trained = train(network, history, settings, Workers(jobs, progress=verbose))
    result = Forecast(
        "forecast", read, convention, network, history, trained.forecaster.forecast(history), score(trained)
    )
    return result._saved_in(out)


def prepare(read: Levels, network: Network, convention: Convention, settings: Settings, verbose: bool) -> History:
    """Say what was read, refuse what cannot be forecast, and clean the rest."""
    if verbose:
        print(understood(read, network, convention), file=sys.stderr)
    if len(network.wells) * settings.horizon > MAX_FORECAST_ROWS:
        raise InputError(
            f"{read.name}: {len(network.wells):,} wells by {settings.horizon:,} steps is over the limit of "
            f"{MAX_FORECAST_ROWS:,} forecasts. Shorten the horizon, or use a longer --step."
        )
    history = clean(network, settings.cleaning)
    if not forecastable(history).size:
        raise InputError(
            f"{read.name}: no well can be forecast. One needs usable readings in {FEWEST_READINGS} different "
            f"{history.step.unit}, the last within {MAX_SILENT_YEARS} years of the file's end."
        )
    return history


def _model_names(models: str | Sequence[str] | None) -> tuple[str, ...]:
    asked = models.split(",") if isinstance(models, str) else models or ()
    names = {choose("model", name, MODELS) for name in asked if name.strip()}
    return tuple(name for name in MODELS if name in names) or DEFAULT_MODELS
