"""What a forecast report shows, and each well's share of it as plain lists."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints
from wellcast.records.calendar import Calendar
from wellcast.records.cleaning import History
from wellcast.report.sections import Block
from wellcast.report.values import ByWell, as_list

ISSUED = "forecast"  # stands among the models' names for the whole procedure
RANKING = ("model", "rank", "edas", "r", "ioa", "nse", "rmse", "mae", "mad", "skill")
BOX = ("lowerfence", "q1", "median", "q3", "upperfence")
FAN = ("level", "lower_80", "upper_80", "lower_95", "upper_95")


@dataclass(frozen=True)
class Diagnostics:
    scores: pd.DataFrame  # one row a well and model
    by_lead: pd.DataFrame  # one row a model and lead, over the whole network
    models: tuple[str, ...]  # ends with `ISSUED`
    leads: Ints
    lead_errors: Floats  # (well, model, lead in `leads`): mean absolute error
    boxes: Floats  # (well, model, 5): the 5, 25, 50, 75 and 95% points of the signed error
    scatter: Floats  # (well, 3, point): observed, issued and lead, padded with NaN


@dataclass(frozen=True)
class View:
    title: str
    source: str
    summary: list[str]
    axis: str
    unit: str
    downwards: bool
    calendar: Calendar
    history: History
    wells: pd.DataFrame
    forecast: pd.DataFrame
    years: pd.DataFrame
    groups: pd.DataFrame
    reliability: pd.DataFrame | None
    driven: bool
    flags: pd.DataFrame
    shares: dict[str, Floats]  # each model's weight, by well
    diagnostics: Diagnostics | None
    blocks: tuple[Block, ...]  # from tuning or a recipe
    recipe: str | None
    criteria: str  # that the models were ranked on

    @property
    def opening(self) -> int:
        """The most pressing of the wells that are still read and have the longer records."""
        history, wells = self.history, self.wells
        short = history.readings < np.median(history.readings)
        return int(
            np.lexsort((wells["watch_rank"], short, history.silence >= history.step.season, wells["change"].isna()))[0]
        )

    def well(self, row: int) -> dict[str, Any]:
        """The series that the figures bind to, and the rows of the well's two tables."""
        name, history = self.history.wells[row], self.history
        levels, measured = history.record(row) if history.readings[row] else (np.empty(0), np.empty(0, bool))
        dates = self._dates[history.first[row] :][: len(levels)]
        forecast, flags = self._forecasts.of(name), self._removals.of(name)
        drawn = flags["flag"] == "spike"  # codes and impossible values would flatten the picture
        data = {
            "date": dates,
            "level": levels,
            "filled_date": dates[~measured],
            "filled_level": levels[~measured],
            "spike_date": flags["date"][drawn],
            "spike_level": flags["level"][drawn],
            **{f"forecast_{column}": values for column, values in forecast.items()},
            **{f"flag_{column}": values for column, values in flags.items()},
        }
        data |= {f"year_{column}": values for column, values in self._years.of(name).items()}
        if "threshold" in self.wells:
            span = np.concatenate([dates[:1], dates[-1:], forecast["date"][-1:]])
            data |= {"threshold_date": span, "threshold_level": np.full(len(span), self._thresholds[row])}
        if self.diagnostics:
            card, ranking = self.diagnostics, self._rankings.of(name)
            observed, issued, lead = card.scatter[row][:, ~np.isnan(card.scatter[row, 0])]
            data |= {f"ranking_{column}": values for column, values in ranking.items()}
            data["ranking_weight"] = np.array(
                [self.shares[m][row] if m in self.shares else np.nan for m in ranking["model"]]
            )
            data |= {"observed": observed, "issued": issued, "lead": lead}
            data["diagonal"] = np.sort(observed)[[0, -1]] if observed.size else observed
            for model, errors, box in zip(card.models, card.lead_errors[row], card.boxes[row], strict=True):
                data[f"{model}_mae"] = errors
                data |= {f"{model}_{part}": box[[number]] for number, part in enumerate(BOX)}
        return {key: as_list(values) for key, values in data.items()}

    @cached_property
    def _dates(self) -> np.ndarray:
        return self.calendar.dates(np.arange(self.history.start, self.history.end + 1)).astype(str)

    @cached_property
    def _forecasts(self) -> ByWell:
        return ByWell(self.forecast, ("date", *FAN))

    @cached_property
    def _years(self) -> ByWell:
        return ByWell(self.years, tuple(self.years.columns[1:]))

    @cached_property
    def _thresholds(self) -> Floats:
        return self.wells["threshold"].to_numpy()

    @cached_property
    def _removals(self) -> ByWell:
        return ByWell(self.flags[self.flags["flag"] != "filled"], ("date", "level", "flag", "reason"))

    @cached_property
    def _rankings(self) -> ByWell:
        assert self.diagnostics
        return ByWell(self.diagnostics.scores.sort_values("rank", na_position="last", kind="stable"), RANKING)
