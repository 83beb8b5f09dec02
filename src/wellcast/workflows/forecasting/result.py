"""What `forecast`, `predict` and `demo` return."""

from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from wellcast.arrays import Floats
from wellcast.ensemble.forecaster import Outlook
from wellcast.errors import InputError
from wellcast.io.drivers import DriverFiles
from wellcast.io.levels import Levels
from wellcast.records.cleaning import History
from wellcast.records.flags import list_flags
from wellcast.records.network import Network
from wellcast.report.charts import as_figure
from wellcast.report.forecast_figures import hydrograph
from wellcast.report.forecast_page import write_forecast_page
from wellcast.report.forecast_view import View
from wellcast.workflows.forecasting.scorecard import Scorecard
from wellcast.workflows.forecasting.stored import StoredModel
from wellcast.workflows.forecasting.summary import summarise
from wellcast.workflows.forecasting.supplement import Supplement
from wellcast.workflows.forecasting.tables import forecast_table, wells_table
from wellcast.workflows.reading import Convention, understood
from wellcast.workflows.result import Content, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

PREDICTION_FILES = ("forecast.csv", "wells.csv", "flags.csv", "report.html")
FORECAST_FILES = (*PREDICTION_FILES, "scores.csv", "scores_by_lead.csv", "model")


@dataclass(frozen=True, repr=False)
class Forecast(Result):
    """A network's forecast. Each table is also a file of the same name in `save`."""

    _command: str
    _levels: Levels
    _convention: Convention
    _network: Network
    _history: History
    _outlook: Outlook
    _scorecard: Scorecard | None = None  # a prediction has no backtest of its own
    _synthetic: dict[str, pd.DataFrame] = field(default_factory=dict)  # the demo's inputs, by file name
    _supplement: Supplement = field(default_factory=Supplement)
    _driver_files: DriverFiles | None = None

    @cached_property
    def forecast(self) -> pd.DataFrame:
        """One row a well and lead: well, date, lead, level and the 80% and 95% bounds."""
        return forecast_table(self._network, self._outlook)

    @cached_property
    def wells(self) -> pd.DataFrame:
        """One row a well, forecast or skipped."""
        table = wells_table(self._network, self._history, self._outlook, self.flags)
        return table.join(self._scorecard.by_well, on="well") if self._scorecard else table

    @cached_property
    def flags(self) -> pd.DataFrame:
        """Every reading that was set aside and every step that was filled, with the reason."""
        flags = list_flags(self._network, self._history, self._outlook.forecaster.settings.cleaning)
        unread = self._levels.unread.assign(flag="unreadable")
        return pd.concat([flags, unread] if len(unread) else [flags]).sort_values(["well", "date"], ignore_index=True)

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
        sentences = summarise(self.forecast, self.wells, by_lead, self._convention, self._history.step)
        return [*label * bool(self._synthetic), *sentences, *self._supplement.summary]

    def paths(self, count: int = 200, seed: int = 0) -> Floats:
        """Possible futures as (path, well, lead), with wells in the order of `wells`; skipped ones are NaN."""
        return self._outlook.paths(count, seed)

    @property
    def model(self) -> StoredModel:
        """What `predict` takes, in place of a saved model's folder."""
        return StoredModel(self._outlook.forecaster, self._convention)

    def plot(self, well: str | None = None) -> "Figure":
        """A well's hydrograph with its forecast fan. The default is the well that the report opens on."""
        if well is not None and str(well) not in self._network.wells:
            raise InputError(f"There is no well '{well}'. The `wells` table lists them.")
        row = self._view.opening if well is None else self._network.wells.index(str(well))
        return as_figure(hydrograph(self._view), self._view.well(row), self._network.wells[row])

    def _files(self) -> dict[str, Content]:
        names = FORECAST_FILES if self._scorecard else PREDICTION_FILES
        files = {name: getattr(self, name.removesuffix(".csv")) for name in names if name.endswith(".csv")}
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
            | asdict(self._convention)
            | {"step": self._history.step.name},
            "inputs": self._levels.inputs + (self._driver_files.inputs if self._driver_files else ()),
        }

    @cached_property
    def _view(self) -> View:
        card, members = self._scorecard, self._outlook.forecaster.panel.members
        return View(
            title="Groundwater forecast" + (": synthetic district" if self._synthetic else ""),
            source=understood(self._levels, self._network, self._convention)
            + (f" {self._driver_files.understood}" if self._driver_files else ""),
            summary=self.summary,
            axis=self._convention.label,
            unit=self._convention.unit_label,
            downwards=self._convention.direction == "depth",
            calendar=self._network.calendar,
            history=self._history,
            wells=self.wells,
            forecast=self.forecast,
            flags=self.flags,
            shares=dict(zip(members, self._outlook.shares, strict=True)),
            diagnostics=card.diagnostics if card else None,
            blocks=self._supplement.blocks,
            recipe=self._outlook.forecaster.settings.recipe,
            criteria=self._outlook.forecaster.settings.criteria,
        )
