"""What `simulate` and `scenario` return."""

from abc import abstractmethod
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.drivers import DriverFiles
from wellcast.records.cleaning import Findings
from wellcast.records.drivers import Drivers
from wellcast.records.flags import flag_readings
from wellcast.report.charts import as_figure
from wellcast.report.simulation_figures import changes, hydrograph
from wellcast.report.simulation_page import write_simulation_page
from wellcast.report.simulation_view import View
from wellcast.workflows.reading import Records, understood, with_unread
from wellcast.workflows.result import Content, Result
from wellcast.workflows.simulating import tables
from wellcast.workflows.simulating.runs import BLEND, Run, Study
from wellcast.workflows.simulating.stored import StoredSimulator
from wellcast.workflows.simulating.summary import causes, summarise_effects, summarise_simulation
from wellcast.workflows.simulating.viewing import view_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_TABLES = ("simulation", "contributions", "scores", "wells", "flags")
SIMULATION_FILES = (*(f"{name}.csv" for name in (*_TABLES, "sensitivity")), "report.html", "model")
SCENARIO_FILES = ("scenarios.csv", "effects.csv", "report.html")


class _Shown(Result):
    @property
    @abstractmethod
    def _view(self) -> View: ...

    def _figure(self, template: Any, well: str | None) -> "Figure":
        names = list(self._view.wells["well"])
        if well is not None and str(well) not in self._view.series:
            raise InputError(f"There is no simulation of a well '{well}'.")
        name = names[self._view.opening] if well is None else str(well)
        return as_figure(template(self._view), self._view.well(name), name)


@dataclass(frozen=True, repr=False)
class Simulation(_Shown):
    """A network's simulation. Each table is also a file of the same name in `save`."""

    _records: Records
    _findings: Findings
    _driver_files: DriverFiles
    _drivers: Drivers
    _direction: str
    _studies: dict[str, Study]
    _settings: dict[str, Any]

    @cached_property
    def simulation(self) -> pd.DataFrame:
        """One row a well and date of its drivers: the level, and the 80% and 95% bounds."""
        return tables.simulation_table(self._runs)

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """What weather, pumping, river, drift and the learnt correction each add to the well's mean reading."""
        return tables.contributions_table(self._runs, self.model.wells)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Metrics on the blocks of years that were held out, one row a well and model."""
        return pd.DataFrame([{"well": well} | row for well, study in self._studies.items() for row in study.scores])

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        """The `tailan` recipe's scores with the pumping record biased; otherwise empty."""
        return pd.DataFrame(
            [{"well": well} | row for well, study in self._studies.items() for row in study.sensitivity]
        )

    @cached_property
    def wells(self) -> pd.DataFrame:
        """One row a well, simulated or skipped, with the shares of its variation."""
        rows = []
        for well, study in self._studies.items():
            row: dict[str, Any] = {"well": well, "status": "simulated" if study.run else "skipped", "note": study.note}
            if study.run and study.model:
                doubts = [note for each in study.run.outcomes.values() for note in each.notes if "told apart" in note]
                row |= {"note": "; ".join(doubts), "readings": len(study.model.observed)}
                row |= tables.variation_shares(study.run, study.model)
            rows.append(row)
        blend = self.scores[self.scores["model"] == BLEND].set_index("well")[["nse", "rmse", "coverage_95"]]
        return pd.DataFrame(rows).astype({"readings": "Int64"}).join(blend, on="well")

    @cached_property
    def flags(self) -> pd.DataFrame:
        """Every reading that the checks flagged, with the reason."""
        flags = flag_readings(self._records.network, self._records.cleaning, self._findings)
        return with_unread(flags, self._records.levels)

    @cached_property
    def model(self) -> StoredSimulator:
        """What `scenario` takes, in place of a saved model's folder."""
        models = {well: study.model for well, study in self._studies.items() if study.model}
        convention = replace(self._records.convention, direction=self._direction)
        return StoredSimulator(models, self._drivers.select(models), convention)

    @cached_property
    def summary(self) -> list[str]:
        return summarise_simulation(self.wells, None if self._records.convention.direction else self._direction)

    def plot(self, well: str | None = None) -> "Figure":
        """A well's readings and simulation. The default is the well that the report opens on."""
        return self._figure(hydrograph, well)

    @cached_property
    def _runs(self) -> dict[str, Run]:
        return {well: study.run for well, study in self._studies.items() if study.run}

    @cached_property
    def _view(self) -> View:
        records, held_out = self._records, {well: study.held_out for well, study in self._studies.items()}
        source = f"{understood(records.levels, records.network, records.convention)} {self._driver_files.understood}"
        view = view_of("Groundwater simulation", source, self.summary, self.model, self._runs, self.wells, held_out)
        return replace(view, scores=self.scores, sensitivity=self.sensitivity)

    def _files(self) -> dict[str, Content]:
        names = (*_TABLES, "sensitivity") if len(self.sensitivity) else _TABLES
        files: dict[str, Content] = {f"{name}.csv": getattr(self, name) for name in names}
        return files | {"report.html": partial(write_simulation_page, self._view), "model": self.model.save}

    def _run(self) -> dict[str, Any]:
        settings = self._settings | asdict(self.model.convention) | {"step": self._drivers.calendar.step.name}
        inputs = [*self._records.levels.inputs, *self._driver_files.inputs]
        return {
            "command": "simulate",
            "settings": settings | {"cleaning": asdict(self._records.cleaning)},
            "inputs": inputs,
        }


@dataclass(frozen=True, repr=False)
class Scenarios(_Shown):
    """Changes are in the file's own unit and direction: for depths, a negative change is a rise."""

    _model: StoredSimulator
    _runs: dict[str, Run]
    _since: np.datetime64
    _driver_files: DriverFiles | None

    @cached_property
    def scenarios(self) -> pd.DataFrame:
        """One row a scenario, well and date: the level and its change from the baseline, each with bounds."""
        return tables.scenarios_table(self._runs)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """One row a scenario and well: the mean change in the last year, any caution, and the shares of variation."""
        effects = tables.effects_table(self._runs, self._model.drivers.calendar.step.season)
        return effects.merge(self._shares, on="well").sort_values("scenario", kind="stable", ignore_index=True)

    @cached_property
    def summary(self) -> list[str]:
        end = max(run.dates[-1] for run in self._runs.values())
        return [*summarise_effects(self.effects, self._model.convention, self._since, end), causes(self._shares)]

    def plot(self, well: str | None = None) -> "Figure":
        """A well's change under each scenario."""
        return self._figure(changes, well)

    @cached_property
    def _shares(self) -> pd.DataFrame:
        return pd.DataFrame(
            [{"well": w} | tables.variation_shares(run, self._model.wells[w]) for w, run in self._runs.items()]
        )

    @cached_property
    def _view(self) -> View:
        first = self.effects[self.effects["scenario"] == next(iter(next(iter(self._runs.values())).outcomes))]
        source = self._driver_files.understood if self._driver_files else "From the drivers stored with the model."
        view = view_of("Groundwater scenarios", source, self.summary, self._model, self._runs, first, {})
        return replace(view, since=str(self._since))

    def _files(self) -> dict[str, Content]:
        page = partial(write_simulation_page, self._view)
        return {"scenarios.csv": self.scenarios, "effects.csv": self.effects, "report.html": page}

    def _run(self) -> dict[str, Any]:
        settings = {"scenarios": list(self.effects["scenario"].unique()), "from": str(self._since)}
        inputs = list(self._driver_files.inputs) if self._driver_files else []
        return {"command": "scenario", "settings": settings | asdict(self._model.convention), "inputs": inputs}
