"""Ask a simulation's models what other pumping, weather or river levels would do."""

from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.columns import Layout
from wellcast.io.dates import parse_dates
from wellcast.io.driver_roles import Roles
from wellcast.io.levels import Source
from wellcast.limits import MAX_FORECAST_ROWS, MAX_HORIZON_YEARS
from wellcast.parallel import Workers
from wellcast.records.drivers import Drivers
from wellcast.records.steps import horizon_in_steps
from wellcast.workflows.driving import read_driver_files
from wellcast.workflows.opening import opened
from wellcast.workflows.reading import check_out
from wellcast.workflows.result import Folder
from wellcast.workflows.simulating.choices import Changes, choose_edits
from wellcast.workflows.simulating.result import SCENARIO_FILES, Scenarios
from wellcast.workflows.simulating.runs import Scenario, run_well
from wellcast.workflows.simulating.stored import StoredSimulator

_USUAL_HORIZON = "5y"


def scenario(
    model: StoredSimulator | Folder,
    *,
    scale: Changes | None = None,
    stop: Changes | None = None,
    cap: Changes | None = None,
    months: Changes | None = None,
    shift: Changes | None = None,
    together: bool = False,
    since: str | date | None = None,
    horizon: int | str | None = None,
    drivers: "Source | None" = None,
    role: Roles | None = None,
    out: Folder | None = None,
    jobs: int | None = None,
    verbose: bool = False,
    **layout: str | None,
) -> Scenarios:
    """The change from the baseline in every well, with its uncertainty. A driver is named by its role or column.

    Args:
        model: A simulation's `model`, or the folder that it was saved in.
        scale: Factors: "pumping=0.8,1.2", a list of those, or {"pumping": [0.8, 1.2]}.
        stop: Drivers to set to zero: "pumping".
        cap: The most that a driver may be: "pumping=5000". Rain and evaporation are in mm a day.
        months: The only months in which it goes on: "pumping=11-3".
        shift: What to add to a stage or a temperature: "stage=-0.5".
        together: Combine the options, where otherwise each value is a scenario of its own.
        since: When the changes begin (`--from`). The default is the first date of `drivers` if they are given,
            else the end of the stored drivers if there is a `horizon`, and else their start.
        horizon: How far to go beyond the drivers. Pumping repeats its last year, and weather is drawn from past years.
        drivers: Other or later drivers. Alone they are the scenario; with changes they are the baseline.
        role, out, jobs, verbose: As for `simulate`.
        layout: For unclear drivers: date_order, decimal, encoding.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    workers = Workers(jobs, progress=verbose)
    check_out(out, SCENARIO_FILES, drivers)
    stored: StoredSimulator = opened(model, "scenario")
    edits = choose_edits(stored.drivers, together, scale=scale, stop=stop, cap=cap, months=months, shift=shift)
    if not edits and drivers is None:
        raise InputError("Say what changes: --scale pumping=0.8, or --stop, --cap, --months, --shift or --drivers.")
    if not edits and since is not None:
        raise InputError(
            "--from dates a change such as --scale. Drivers that are given alone hold from their own dates."
        )
    wells, calendar = tuple(stored.wells), stored.drivers.calendar
    files = (
        None if drivers is None else read_driver_files(drivers, wells, role, Layout(**layout), verbose, stored.drivers)
    )
    given = stored.drivers.updated(files.series) if files else stored.drivers

    first, last = min(model.start for model in stored.wells.values()), max(_end(given, well) for well in wells)
    ahead = horizon_in_steps(horizon, calendar.step) if horizon is not None else 0
    if since is not None:
        begins = _day(since)
    elif files:
        begins = np.datetime64(int(min(each.days[0] - each.periods[0] + 1 for each in files.series)), "D")
    else:
        begins = calendar.date(last if ahead else first - 1) + 1
    if (late := int(calendar.index(np.array(begins))) - last) > 0 and late >= ahead:
        ahead = late - 1 + (ahead or horizon_in_steps(_USUAL_HORIZON, calendar.step))
    extends = ahead > 0 or last > max(_end(stored.drivers, well) for well in wells)
    ends = {well: last + ahead if extends else _end(given, well) for well in wells}
    rows = sum(ends[well] - model.start for well, model in stored.wells.items()) * max(len(edits), 1)
    if ahead > 2 * MAX_HORIZON_YEARS * calendar.step.per_year or rows > 2 * MAX_FORECAST_ROWS:
        raise InputError(
            f"The scenarios would run to {calendar.dates(last + ahead)} and fill {rows:,} rows; the limits are "
            f"{2 * MAX_HORIZON_YEARS} years beyond the drivers and {2 * MAX_FORECAST_ROWS:,}. Ask for less."
        )

    scenarios = {name: Scenario(each, begins) for name, each in (edits or {"given drivers": ()}).items()}
    baseline, instead = (given, None) if edits else (stored.drivers, given)
    tasks = [
        partial(
            run_well, well, model, baseline.select([well]), ends[well], scenarios, instead and instead.select([well])
        )
        for well, model in stored.wells.items()
    ]
    runs = dict(zip(wells, workers.run("Running scenarios", tasks), strict=True))
    return Scenarios(stored, runs, begins, files)._saved_in(out)


def _end(drivers: Drivers, well: str) -> int:
    span = drivers.span(well)
    assert span is not None  # a well without drivers has no model
    return span[1]


def _day(text: str | date) -> np.datetime64:
    try:
        day = parse_dates(pd.Series([str(text).strip()], dtype=object), None).iloc[0]
    except InputError:
        day = pd.NaT  # type: ignore[assignment]
    if pd.isna(day):
        raise InputError(f"--from: cannot read '{text}' as one date. Write it as year, month and day: 2025-06-01.")
    return np.datetime64(day.date())
