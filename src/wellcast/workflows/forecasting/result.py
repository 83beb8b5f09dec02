"""What `forecast`, `predict` and `demo` return."""

from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from wellcast.arrays import Floats
from wellcast.ensemble.forecaster import Outlook
from wellcast.errors import InputError
from wellcast.io.drivers import DriverFiles
from wellcast.io.levels import Levels
from wellcast.io.sites import Sites
from wellcast.records.cleaning import History
from wellcast.records.network import Network
from wellcast.report.charts import as_figure
from wellcast.report.forecast_figures import hydrograph
from wellcast.report.forecast_page import write_forecast_page
from wellcast.report.forecast_view import View
from wellcast.workflows.forecasting.decisions import Decisions
from wellcast.workflows.forecasting.scorecard import Scorecard
from wellcast.workflows.forecasting.stored import StoredModel
from wellcast.workflows.forecasting.summary import summarise, track_record
from wellcast.workflows.forecasting.supplement import Supplement
from wellcast.workflows.forecasting.tables import forecast_table, wells_table
from wellcast.workflows.reading import Convention, understood
from wellcast.workflows.result import Content, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

PREDICTION_FILES = ("forecast.csv", "wells.csv", "years.csv", "groups.csv", "flags.csv", "report.html")
FORECAST_FILES = (*PREDICTION_FILES, "scores.csv", "scores_by_lead.csv", "reliability.csv", "model")


class Given(NamedTuple):
    """What the user handed over, and what the checks found in it."""

    levels: Levels
    convention: Convention
    network: Network
    drivers: DriverFiles | None
    sites: Sites
    flags: pd.DataFrame

    @property
    def inputs(self) -> tuple[dict[str, Any], ...]:
        return self.levels.inputs + (self.drivers.inputs if self.drivers else ()) + self.sites.inputs

    @property
    def understood(self) -> str:
        drivers = [self.drivers.understood] if self.drivers else []
        return " ".join([understood(self.levels, self.network, self.convention), *drivers, *self.sites.notes])


@dataclass(frozen=True, repr=False)
class Forecast(Result):
    """A network's forecast. Each table is also a file of the same name in `save`."""

    _command: str
    _given: Given
    _history: History
    _outlook: Outlook
    _expected_last: Floats
    _scorecard: Scorecard | None = None  # a prediction has no backtest of its own
    _synthetic: dict[str, pd.DataFrame] = field(default_factory=dict)  # the demo's inputs, by file name
    _supplement: Supplement = field(default_factory=Supplement)

    @cached_property
    def forecast(self) -> pd.DataFrame:
        """One row a well and lead: well, date, lead, level and the 80% and 95% bounds."""
        return forecast_table(self._given.network, self._outlook)

    @cached_property
    def wells(self) -> pd.DataFrame:
        """One row a well, forecast or skipped, with its trend, its risk and its place on the watch list."""
        table = self._decisions.states.drop(columns="dry").join(self._decisions.wells)
        return table.join(self._scorecard.by_well, on="well") if self._scorecard else table

    @property
    def years(self) -> pd.DataFrame:
        """One row a well and calendar year ahead: the mean level, the lowest SGI and the chances of crossing."""
        return self._decisions.years

    @property
    def groups(self) -> pd.DataFrame:
        """One row for the whole network, and one for each aquifer or district."""
        return self._decisions.groups

    @property
    def reliability(self) -> pd.DataFrame | None:
        """With a threshold: the backtest's probabilities of crossing, in bins, beside how often that happened."""
        return self._scorecard.crossings if self._scorecard else None

    @property
    def flags(self) -> pd.DataFrame:
        """Every reading that was set aside and every step that was filled, with the reason."""
        return self._given.flags

    @property
    def scores(self) -> pd.DataFrame:
        """Backtest metrics and CRITIC-EDAS ranks, one row a well and model."""
        return self._backtested().diagnostics.scores

    @property
    def scores_by_lead(self) -> pd.DataFrame:
        """Backtest metrics over the whole network, one row a model and lead."""
        return self._backtested().diagnostics.by_lead

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """What tuning or a recipe adds, by name."""
        return dict(self._supplement.tables)

    @cached_property
    def summary(self) -> list[str]:
        by_lead = self._scorecard.diagnostics.by_lead if self._scorecard else None
        label = ["These wells are synthetic: they show what wellcast does, and describe no real place."]
        sentences = summarise(self.forecast, self.wells, self.groups, self._given.convention)
        if by_lead is not None:
            sentences += track_record(by_lead, self.reliability, self.wells, self._history.step)
        return [*label * bool(self._synthetic), *sentences, *self._supplement.summary]

    def paths(self, count: int = 200, seed: int = 0) -> Floats:
        """Possible futures as (path, well, lead), with wells in the order of `wells`; skipped ones are NaN."""
        return self._outlook.paths(count, seed)

    @property
    def model(self) -> StoredModel:
        """What `predict` takes, in place of a saved model's folder."""
        return StoredModel(self._outlook.forecaster, self._given.convention)

    def plot(self, well: str | None = None) -> "Figure":
        """A well's hydrograph with its forecast fan. The default is the well that the report opens on."""
        if well is not None and str(well) not in self._given.network.wells:
            raise InputError(f"There is no well '{well}'. The `wells` table lists them.")
        row = self._view.opening if well is None else self._given.network.wells.index(str(well))
        return as_figure(hydrograph(self._view), self._view.well(row), self._given.network.wells[row])

    def _files(self) -> dict[str, Content]:
        names = FORECAST_FILES if self._scorecard else PREDICTION_FILES
        files = {name: getattr(self, name.removesuffix(".csv")) for name in names if name.endswith(".csv")}
        files = {name: table for name, table in files.items() if table is not None}
        files |= {f"{name}.csv": table for name, table in self.tables.items()}
        files["report.html"] = partial(write_forecast_page, self._view)
        return files | self._synthetic | ({"model": self.model.save} if self._scorecard else {})

    def _backtested(self) -> Scorecard:
        if not self._scorecard:
            raise AttributeError("A prediction runs no backtest. The scores are with the forecast that trained it.")
        return self._scorecard

    def _run(self) -> dict[str, Any]:
        return {
            "command": self._command,
            "synthetic": bool(self._synthetic),
            "settings": asdict(self._outlook.forecaster.settings)
            | asdict(self._given.convention)
            | {"step": self._history.step.name},
            "inputs": self._given.inputs,
        }

    @cached_property
    def _decisions(self) -> Decisions:
        network, history, outlook = self._given.network, self._history, self._outlook
        states = wells_table(network, history, outlook, self.flags)
        return Decisions(network.calendar, history, outlook, self._given.sites, self._expected_last, states)

    @cached_property
    def _view(self) -> View:
        card, members = self._scorecard, self._outlook.forecaster.panel.members
        return View(
            title="Groundwater forecast" + (": synthetic district" if self._synthetic else ""),
            source=self._given.understood,
            summary=self.summary,
            axis=self._given.convention.label,
            unit=self._given.convention.unit_label,
            downwards=self._given.convention.direction == "depth",
            calendar=self._given.network.calendar,
            history=self._history,
            wells=self.wells,
            forecast=self.forecast,
            years=self.years,
            groups=self.groups,
            reliability=self.reliability,
            driven=self._given.network.drivers is not None,
            flags=self.flags,
            shares=dict(zip(members, self._outlook.shares, strict=True)),
            diagnostics=card.diagnostics if card else None,
            blocks=self._supplement.blocks,
            recipe=self._outlook.forecaster.settings.recipe,
            criteria=self._outlook.forecaster.settings.criteria,
        )
