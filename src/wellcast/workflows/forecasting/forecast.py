"""Forecast every well of a network from its levels, and from any drivers."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from wellcast.ensemble.forecaster import Settings
from wellcast.ensemble.panel import FEWEST_READINGS, forecastable
from wellcast.errors import InputError
from wellcast.io import attributes
from wellcast.io.columns import Layout
from wellcast.io.driver_roles import Roles
from wellcast.io.levels import Levels, Source
from wellcast.limits import MAX_FORECAST_ROWS, MAX_SILENT_YEARS
from wellcast.parallel import Cluster, Workers
from wellcast.records.cleaning import History, examine, repair
from wellcast.records.drivers import Drivers
from wellcast.records.flags import list_flags
from wellcast.records.network import Network
from wellcast.records.steps import horizon_in_steps
from wellcast.workflows.driving import checked_latitude, read_driver_files
from wellcast.workflows.forecasting.choices import choose_plan
from wellcast.workflows.forecasting.decisions import crossing_record, sites_for
from wellcast.workflows.forecasting.result import FORECAST_FILES, Forecast, Given
from wellcast.workflows.forecasting.scorecard import score
from wellcast.workflows.reading import Convention, Overrules, check_out, read_records, understood, with_unread
from wellcast.workflows.result import Folder


def forecast(
    levels: Source,
    horizon: int | str | None = None,
    *,
    out: Folder | None = None,
    drivers: "Source | None" = None,
    role: Roles | None = None,
    latitude: float | None = None,
    sites: attributes.Source | None = None,
    threshold: float | str | None = None,
    group: str | None = None,
    direction: str | None = None,
    unit: str | None = None,
    step: str | None = None,
    models: str | Sequence[str] | None = None,
    select: str | None = None,
    recipe: str | None = None,
    tune: str | None = None,
    trials: int | None = None,
    minutes: float | None = None,
    fill: str | None = None,
    valid_range: tuple[float, float] | None = None,
    overrules: Overrules | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: Cluster = None,
    verbose: bool = False,
    **layout: str | None,
) -> Forecast:
    """Clean the readings, backtest the models, and forecast each well with 80% and 95% intervals.

    Args:
        levels: Files, a folder, frames or series, as for `check`.
        horizon: A number of steps, or a time such as "5y", "18m", "6w" or "90d". The default is a year.
        out: A folder to save the result in. It is checked before the work starts.
        drivers: Weather, pumping or river levels. They, `role` and `latitude` are as for `simulate`.
        sites: A table with a row for each well: its position, its aquifer or district, and any threshold.
        threshold: The level at which a well fails: one for all, or the heading of a column in `sites`.
        group: The column of `sites` to summarise by, if not the aquifer or the district.
        direction: "head" (up is wetter) or "depth" (down is drier), if the header does not say.
        unit: The levels' unit, if the header does not say. It is a label, and converts nothing.
        step: The calendar to put the readings on, such as "monthly", in place of the one found.
        models: Names from `docs/forecast.md`. The default is the cheap ones and the pooled network.
            A method before a name, as in "pso-gru", tunes that model.
        select: "blend" weighs the models by their errors; "best" takes each well's CRITIC-EDAS winner.
        recipe: "rajshahi", "gazipur" or "tailan" runs that paper's study, with its horizon and fill as the defaults.
            Any `models` are then scored beside the paper's.
        tune: "pso", "ga", "annealing" or "random" searches the settings of every model that has any.
        trials: The most candidates that each search may try; 12 unless `minutes` is given.
        minutes: The time that all searches may take together.
        fill: "pchip" (the default), "linear" or "moving-median".
        valid_range: The lowest and highest level that can be real.
        overrules: Decisions on readings, as for `check`.
        seed: Fixes every random choice.
        jobs: How many cores to use; all by default.
        cluster: A Dask scheduler's address, or a client, whose workers do the work.
        verbose: Print what was read, and show progress.
        layout: For unclear files: well_column, date_column, level_column, sheet, date_order, decimal, encoding.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    workers, latitude = Workers(jobs, verbose, cluster, resumable=out is not None), checked_latitude(latitude)
    if drivers is None and (role or latitude is not None):
        raise InputError("--role and --latitude describe drivers. Add --drivers.")
    plan = choose_plan(recipe, models, select, tune, trials, minutes, driven=drivers is not None)
    check_out(out, (*FORECAST_FILES, *(f"{name}.csv" for name in plan.tables)), levels, drivers, sites, overrules)

    read, network, convention, cleaning = read_records(
        levels,
        Layout(**layout),
        direction=direction,
        unit=unit,
        step=step,
        fill=fill or plan.fill,
        valid_range=valid_range,
        overrules=overrules,
    )
    files = None if drivers is None else read_driver_files(drivers, network.wells, role, Layout(**layout), verbose)
    if files:
        network = replace(
            network, drivers=Drivers(network.calendar, files.series, latitude, plan.settings.recipe == "tailan")
        )
    places = sites_for(sites, threshold, group, network, convention.direction, Layout(**layout))
    steps = horizon_in_steps(plan.horizon if horizon is None else horizon, network.calendar.step)
    settings = replace(plan.settings, horizon=steps, cleaning=cleaning, seed=int(seed))
    history, flags = prepare(read, network, convention, settings, verbose)
    trained, supplement = plan.run(network, history, settings, convention, workers)
    outlook = trained.forecaster.forecast(history, network.drivers)
    card = replace(score(trained), crossings=crossing_record(trained, history, places))
    given = Given(read, convention, network, files, places, flags)
    result = Forecast("forecast", given, history, outlook, trained.expected_last, card, _supplement=supplement)
    return workers.finished(result._saved_in(out))


def prepare(
    read: Levels, network: Network, convention: Convention, settings: Settings, verbose: bool
) -> tuple[History, pd.DataFrame]:
    """Say what was read, refuse what cannot be forecast, and clean the rest. Also gives the flags."""
    if verbose:
        print(understood(read, network, convention), file=sys.stderr)
    if len(network.wells) * settings.horizon > MAX_FORECAST_ROWS:
        raise InputError(
            f"{read.name}: {len(network.wells):,} wells by {settings.horizon:,} steps is over the limit of "
            f"{MAX_FORECAST_ROWS:,} forecasts. Shorten the horizon, or use a longer --step."
        )
    found = examine(network, settings.cleaning)
    history = repair(network, settings.cleaning, found)
    if not forecastable(history).size:
        raise InputError(
            f"{read.name}: no well can be forecast. One needs usable readings in {FEWEST_READINGS} different "
            f"{history.step.unit}, the last within {MAX_SILENT_YEARS} years of the file's end."
        )
    return history, with_unread(list_flags(network, settings.cleaning, found, history), read)
