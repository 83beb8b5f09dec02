"""What the report of a simulation, or of its scenarios, shows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wellcast.report.values import ByWell, as_list

_SCORES = ("model", "weight", "nse", "r", "rmse", "mae", "coverage_80", "coverage_95")
_EFFECTS = ("scenario", "change", "change_lower_95", "change_upper_95", "note")
_SENSITIVITY = ("model", "pumping", "nse", "r", "rmse", "mae")


@dataclass(frozen=True)
class View:
    title: str
    source: str
    summary: list[str]
    axis: str
    unit: str
    downwards: bool
    wells: pd.DataFrame
    series: dict[str, dict[str, np.ndarray]]  # by well; a skipped well has none
    scenarios: list[str]  # their series are named by their number
    effects: pd.DataFrame
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    sensitivity: pd.DataFrame = field(default_factory=pd.DataFrame)
    since: str | None = None  # of scenarios that the user asked for

    @property
    def opening(self) -> int:
        """The median well, by its fit or by the first scenario's change."""
        measure = self.wells["change" if self.since else "nse"]
        return int(np.argmin((measure - measure.median()).abs().fillna(np.inf)))

    def well(self, name: str) -> dict[str, Any]:
        data = dict(self.series.get(name, {}))
        for prefix, table in self._tables.items():
            data |= {f"{prefix}_{column}": values for column, values in table.of(name).items()}
        return {key: as_list(values) for key, values in data.items()}

    @cached_property
    def _tables(self) -> dict[str, ByWell]:
        tables = {
            "score": (self.scores, _SCORES),
            "effect": (self.effects, _EFFECTS),
            "bias": (self.sensitivity, _SENSITIVITY),
        }
        return {prefix: ByWell(table, columns) for prefix, (table, columns) in tables.items() if len(table)}
