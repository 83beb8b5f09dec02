"""The work that is done for one well, in a worker."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wellcast.arrays import Dates, Floats
from wellcast.hydrology.calibration import calibrate
from wellcast.models.fitted import NUMERICAL_FAILURES, well_seed
from wellcast.models.simulator import DRAWS, Basis
from wellcast.records.drivers import Drivers
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed
from wellcast.scoring.metrics import accuracy, coverage, interval_score
from wellcast.simulation.scenarios import Case, Edit, Outcome, outcome
from wellcast.simulation.validation import Calibrated, Design, calibrate_well
from wellcast.simulation.well import Course, WellModel

BLEND = "simulation"  # stands among the models' names for the whole procedure
FEWEST_READINGS, FEWEST_YEARS = 12, 1
PUMPING_BIASES = (0.8, 1.0, 1.2)
_log = logging.getLogger(__name__)


class Scenario(NamedTuple):
    edits: tuple[Edit, ...]
    since: np.datetime64


class Run(NamedTuple):
    dates: Dates
    course: Course
    outcomes: dict[str, Outcome]


@dataclass(frozen=True)
class Study:
    """A well's calibration, or the reason why it has none."""

    model: WellModel | None = None
    run: Run | None = None
    held_out: Floats | None = None  # (time,): the blend on the blocks that it had not seen
    scores: list[dict[str, Any]] = field(default_factory=list)
    sensitivity: list[dict[str, Any]] = field(default_factory=list)
    note: str = ""


@dataclass(frozen=True)
class Task:
    well: str
    drivers: Drivers
    start: int  # the step of the first entry of the next two
    levels: Floats  # cleaned, to learn from
    truth: Floats  # spikes included, to be scored against

    def evidence(self) -> tuple[Forcing, Observed] | str:
        if (span := self.drivers.span(self.well)) is None:
            return "it has no drivers"
        forcing = self.drivers.forcing(self.well, *span)
        observed = Observed.of(self.levels, self.start, forcing)
        informed = observed.at[forcing.guessed[observed.at] < 1]
        if len(informed) < FEWEST_READINGS or np.ptp(informed) < FEWEST_YEARS * forcing.per_year:
            return f"it needs {FEWEST_READINGS} readings over a year or more within its drivers' dates"
        return (forcing, observed) if np.ptp(observed.level) else "its level never changes"

    def fitted_direction(self) -> str | None:
        if isinstance(evidence := self.evidence(), str):
            return None
        return "head" if calibrate(*evidence, None).spread > 0 else "depth"

    def study(self, direction: str, design: Design, scenarios: Mapping[str, Scenario], seed: int) -> Study:
        if isinstance(evidence := self.evidence(), str):
            return Study(note=evidence)
        forcing, observed = evidence
        try:
            calibrated = calibrate_well(forcing, observed, direction, design, well_seed(seed, self.well))
            run = run_well(self.well, calibrated.model, self.drivers, forcing.steps[-1], scenarios)
            if not np.isfinite(run.course.level + run.course.half_widths).all():
                raise ArithmeticError("the simulation is not finite")
        except NUMERICAL_FAILURES as failure:
            _log.warning("Well %s could not be calibrated: %s", self.well, failure)
            return Study(note=f"its calibration failed ({failure})")
        truth = Observed.of(self.truth, self.start, forcing)
        sensitivity = _sensitivity(calibrated, truth) if design.tests_pumping_bias else []
        return Study(calibrated.model, run, calibrated.trial.level, _scores(calibrated, truth), sensitivity)


def run_well(
    well: str,
    model: WellModel,
    drivers: Drivers,
    end: int,
    scenarios: Mapping[str, Scenario],
    instead: Drivers | None = None,
) -> Run:
    """The scenarios change the baseline's own drivers, or those given `instead`."""
    baseline = drivers.futures(well, model.start, end, model.columns, DRAWS)
    other = instead.futures(well, model.start, end, model.columns, DRAWS) if instead else baseline
    usual, outcomes = Case(model.aquifer, baseline), {}
    for name, (edits, since) in scenarios.items():
        altered = other
        for edit in edits:
            altered = [edit.applied(forcing, since) for forcing in altered]
        outcomes[name] = outcome(model, usual, Case(model.aquifer, altered))
    return Run(baseline[0].dates, model.run(baseline), outcomes)


def _scores(calibrated: Calibrated, truth: Observed) -> list[dict[str, Any]]:
    trial, members = calibrated.trial, calibrated.model.members
    count, truth = int(np.isfinite(trial.level[truth.at]).sum()), truth.keep(truth.evenly())
    levels = np.vstack([trial.by_model, trial.level])[:, truth.at]
    scores = pd.DataFrame({"model": [*members, BLEND], "n": count, **accuracy(truth.level, levels)})
    scores["weight"] = [*(member.weight for member in members.values()), np.nan]
    for percent, (lower, upper) in zip((80, 95), trial.bounds[:, truth.at].reshape(2, 2, -1), strict=True):
        scores.loc[len(members), f"coverage_{percent}"] = float(coverage(truth.level, lower, upper))
        scores.loc[len(members), f"interval_score_{percent}"] = float(
            interval_score(truth.level, lower, upper, percent / 100)
        )
    return [{str(name): value for name, value in row.items()} for row in scores.to_dict("records")]


def _sensitivity(calibrated: Calibrated, truth: Observed) -> list[dict[str, Any]]:
    """The trained models on a pumping record that is wrong throughout, scored on the last held-out block."""
    (basis, states, held), rows = calibrated.last_fold, []
    truth = truth.keep(held[truth.at])
    truth = truth.keep(truth.evenly())
    for factor in PUMPING_BIASES if "pumping" in basis.forcing.roles else ():
        biased: Basis = replace(
            basis, forcing=Edit("pumping", factor).applied(basis.forcing, np.datetime64("1000", "D"))
        )
        for name, member in calibrated.model.members.items():
            scores = accuracy(truth.level, member.model.simulate(states[name], biased)[truth.at])
            rows.append({"model": name, "pumping": factor} | {m: float(scores[m]) for m in ("mae", "rmse", "nse", "r")})
    return rows
