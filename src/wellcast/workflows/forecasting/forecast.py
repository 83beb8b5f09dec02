"""Forecast every well of a network from its levels alone."""

import sys
from collections.abc import Sequence

from wellcast.ensemble.forecaster import Settings, train
from wellcast.ensemble.panel import FEWEST_READINGS, forecastable
from wellcast.ensemble.procedure import SELECTIONS
from wellcast.errors import InputError, choose
from wellcast.io.columns import Layout
from wellcast.io.levels import Levels, Source
from wellcast.limits import MAX_FORECAST_ROWS, MAX_SILENT_YEARS
from wellcast.models.registry import DEFAULT_MODELS, MODELS
from wellcast.parallel import Workers
from wellcast.records.cleaning import History, clean
from wellcast.records.network import Network
from wellcast.records.steps import horizon_in_steps
from wellcast.workflows.forecasting.result import FORECAST_FILES, Forecast
from wellcast.workflows.forecasting.scorecard import score
from wellcast.workflows.reading import Convention, Overrules, check_out, read_records, understood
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
    overrules: Overrules | None = None,
    seed: int = 0,
    jobs: int | None = None,
    verbose: bool = False,
    **layout: str | None,
) -> Forecast:
    """Clean the readings, backtest the models, and forecast each well with 80% and 95% intervals.

    Args:
        levels: Files, a folder, frames or series, as for `check`.
        horizon: A number of steps, or a time such as "5y", "18m", "6w" or "90d".
        out: A folder to save the result in. It is checked before the work starts.
        direction: "head" (up is wetter) or "depth" (down is drier), if the header does not say.
        unit: The levels' unit, if the header does not say. It is a label, and converts nothing.
        step: The calendar to put the readings on, such as "monthly", in place of the one found.
        models: Names from `docs/forecast.md`. The default is the cheap ones and the pooled network.
        select: "blend" weighs the models by their errors; "best" takes each well's CRITIC-EDAS winner.
        fill: "pchip", "linear" or "moving-median".
        valid_range: The lowest and highest level that can be real.
        overrules: Decisions on readings, as for `check`.
        seed: Fixes every random choice.
        jobs: How many cores to use; all by default.
        verbose: Print what was read, and show progress.
        layout: For unclear files: well_column, date_column, level_column, sheet, date_order, decimal, encoding.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    if jobs is not None and jobs < 1:
        raise InputError("--jobs must be 1 or more. Leave it out to use every core.")
    names, select = _model_names(models), choose("selection", select, SELECTIONS)
    check_out(out, FORECAST_FILES, levels, overrules)

    read, network, convention, cleaning = read_records(
        levels,
        Layout(**layout),
        direction=direction,
        unit=unit,
        step=step,
        fill=fill,
        valid_range=valid_range,
        overrules=overrules,
    )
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
