"""Simulate every well of a network from its drivers alone."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from wellcast.errors import InputError, choose, items
from wellcast.io.columns import Layout
from wellcast.io.driver_roles import Roles
from wellcast.io.levels import Source
from wellcast.limits import MAX_FORECAST_ROWS
from wellcast.models.registry import DEFAULT_SIMULATORS, SIMULATORS, TAILAN_MODELS
from wellcast.parallel import Cluster, Workers
from wellcast.records.cleaning import Findings, examine, usable
from wellcast.records.drivers import Drivers
from wellcast.simulation.scenarios import Edit
from wellcast.simulation.validation import Design
from wellcast.workflows.driving import checked_latitude, read_driver_files
from wellcast.workflows.reading import Overrules, Records, check_out, read_records, understood
from wellcast.workflows.result import Folder
from wellcast.workflows.simulating.result import SIMULATION_FILES, Simulation
from wellcast.workflows.simulating.runs import Scenario, Task

_VOTERS, _MAJORITY = 12, 0.75
_PREVIEW_YEARS = 10


def simulate(
    levels: Source,
    drivers: Source,
    *,
    out: Folder | None = None,
    direction: str | None = None,
    unit: str | None = None,
    role: Roles | None = None,
    latitude: float | None = None,
    models: str | Sequence[str] | None = None,
    recipe: str | None = None,
    valid_range: tuple[float, float] | None = None,
    overrules: Overrules | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: Cluster = None,
    verbose: bool = False,
    **layout: str | None,
) -> Simulation:
    """Learn how each well answers to weather, pumping and rivers, and simulate it on all the drivers' dates.

    Args:
        levels: As for `check`, and so are unit, valid_range, overrules and layout.
        drivers: Files or frames with a date, perhaps a well, and a column for each driver.
        out: A folder to save the result in. It is checked before the work starts.
        direction: "head" or "depth". If the header does not say either, it is found from how the wells answer.
        role: What columns are, where their headings do not say: "rain=rr", a list of those, or {"rain": "rr"}.
        latitude: In degrees; it helps to estimate evaporation from temperature.
        models: Names from `docs/simulate.md`. The default blends physical, trees and sequence-lstm.
        recipe: "tailan" runs that paper's study. Any `models` are then scored beside the paper's.
        seed: Fixes every random choice.
        jobs: How many cores to use; all by default.
        cluster: A Dask scheduler's address, or a client, whose workers do the work.
        verbose: Print what was read, and show progress.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    recipe, latitude = recipe and choose("recipe", recipe, ["tailan"]), checked_latitude(latitude)
    design, workers = _design(models, recipe), Workers(jobs, verbose, cluster, resumable=out is not None)
    check_out(out, SIMULATION_FILES, levels, drivers, overrules)
    options = {"direction": direction, "unit": unit, "valid_range": valid_range, "overrules": overrules}
    records = read_records(levels, Layout(**layout), **options)  # type: ignore[arg-type]
    if verbose:
        print(understood(records.levels, records.network, records.convention), file=sys.stderr)
    wells = records.network.wells
    files = read_driver_files(drivers, wells, role, Layout(**layout), verbose)
    driving = replace(Drivers.on_own_calendar(files.series, latitude), bridge_all=bool(recipe))
    spans = [span for well in wells if (span := driving.span(well))]
    if (rows := sum(last - first + 1 for first, last in spans)) > MAX_FORECAST_ROWS:
        raise InputError(
            f"{files.name}: the wells' drivers come to {rows:,} steps, over the limit of {MAX_FORECAST_ROWS:,}. "
            "Split the wells, leave out early years, or give weekly drivers."
        )

    findings = examine(records.network, records.cleaning)
    tasks = _tasks(records, findings, driving)
    found = records.convention.direction or _direction(tasks, workers, records.levels.name)
    previews = [_previews(task) for task in tasks]
    studies = workers.run(
        "Calibrating", [partial(t.study, found, design, p, int(seed)) for t, p in zip(tasks, previews, strict=True)]
    )
    if not any(study.model for study in studies):
        raise InputError(f"{records.levels.name}: no well can be simulated. For '{wells[0]}', {studies[0].note}.")
    settings = {"models": list(design.models), "recipe": recipe, "latitude": latitude, "seed": int(seed)}
    result = Simulation(records, findings, files, driving, found, dict(zip(wells, studies, strict=True)), settings)
    return workers.finished(result._saved_in(out))


def _design(models: str | Sequence[str] | None, recipe: str | None) -> Design:
    names = {choose("model", name, SIMULATORS) for name in items(models)}
    names = names | set(TAILAN_MODELS) if recipe else names or set(DEFAULT_SIMULATORS)
    chosen = {name: model for name, model in SIMULATORS.items() if name in names}
    if not recipe:
        return Design(chosen)
    return Design(chosen, tuple(names - {TAILAN_MODELS[0]}), blocks=5, tested=1, tests_pumping_bias=True)


def _tasks(records: Records, found: Findings, drivers: Drivers) -> list[Task]:
    """Readings are checked on their own calendar, and then put on that of the drivers."""
    network = usable(records.network, found.verdict)
    # Beside a pump or a river a sudden step may be real, and is for the model to explain.
    steady = [not {"pumping", "stage"} & {each.role for each in drivers.of(well)} for well in network.wells]
    declared = {well for well, *_, decision in records.cleaning.overrules if decision == "shift"}
    corrected = np.array(steady) | np.isin(network.wells, list(declared))
    level = network.level + network.at_readings(found.shifts.correction * corrected[:, None])
    faulty, index = network.at_readings(found.flat | found.spike), drivers.calendar.index(network.date)
    moved = replace(network, level=level, index=index, start=int(index.min(initial=0)), end=int(index.max(initial=0)))
    return [
        Task(kept.wells[0], drivers.select(kept.wells), moved.start, kept.grid()[0], whole.grid()[0])
        for kept, whole in zip(moved.keep(~faulty).blocks(1), moved.blocks(1), strict=True)
    ]


def _direction(tasks: list[Task], workers: Workers, name: str) -> str:
    voters = sorted(tasks, key=lambda task: -np.isfinite(task.levels).sum())[:_VOTERS]
    votes = Counter(filter(None, workers.run("Finding the direction", [task.fitted_direction for task in voters])))
    direction, count = (votes.most_common(1) or [("head", 0)])[0]
    if count < _MAJORITY * votes.total():
        raise InputError(f"{name}: does not say whether its levels are heads or depths. Add --direction head or depth.")
    return direction


def _previews(task: Task) -> dict[str, Scenario]:
    """Two cuts for the report. The first also tells whether pumping's effect can be told apart."""
    _, last = task.drivers.span(task.well) or (0, 0)
    since = task.drivers.calendar.date(last - _PREVIEW_YEARS * task.drivers.calendar.step.season)
    roles = {each.role for each in task.drivers.of(task.well)}
    return {f"{role} x 0.8": Scenario((Edit(role, 0.8),), since) for role in ("pumping", "rain") if role in roles}
