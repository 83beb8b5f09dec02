"""The series that the report of a simulation or its scenarios draws, thinned to what a figure can show."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.ensemble.intervals import BOUNDS
from wellcast.report.simulation_view import View
from wellcast.simulation.errors import bounds_around
from wellcast.simulation.well import WellModel
from wellcast.workflows.simulating.runs import Run
from wellcast.workflows.simulating.stored import StoredSimulator
from wellcast.workflows.simulating.tables import contributions, effects_table

_MOST_POINTS = 2500


def view_of(
    title: str,
    source: str,
    summary: list[str],
    stored: StoredSimulator,
    runs: Mapping[str, Run],
    wells: pd.DataFrame,
    held_out: Mapping[str, Floats | None],
) -> View:
    season, convention = stored.drivers.calendar.step.season, stored.convention
    names = list(dict.fromkeys(name for run in runs.values() for name in run.outcomes))
    series = {well: _series(run, stored.wells[well], names, season, held_out.get(well)) for well, run in runs.items()}
    axes = convention.label, convention.unit_label, convention.direction == "depth"
    return View(title, source, summary, *axes, wells, series, names, effects_table(runs, season))


def _series(
    run: Run, model: WellModel, names: list[str], season: int, held_out: Floats | None
) -> dict[str, np.ndarray]:
    first, observed = max(model.observed.at[0] - season, 0), model.observed
    shown = np.arange(len(run.dates) - 1, first - 1, -1 - (len(run.dates) - first) // _MOST_POINTS)[::-1]
    read = slice(None, None, 1 + len(observed) // _MOST_POINTS)
    level = run.course.level
    lines = {"level": level} | dict(zip(BOUNDS, bounds_around(level, run.course.half_widths), strict=True))
    lines |= {name: part for name, part in contributions(run, model).items() if part.any()}
    lines |= {} if held_out is None else {"held_out": held_out}
    for name, each in run.outcomes.items():
        number = names.index(name)
        lines |= {
            f"{number}_level": np.where(each.change == 0, np.nan, level + each.change),
            f"{number}_change": each.change,
        }
        lines |= {
            f"{number}_{bound}": values for bound, values in zip(BOUNDS, each.bounds, strict=True) if "95" in bound
        }
    readings = {"read_date": run.dates[observed.at[read]].astype(str), "read_level": observed.level[read]}
    return {"date": run.dates[shown].astype(str)} | {name: values[shown] for name, values in lines.items()} | readings
