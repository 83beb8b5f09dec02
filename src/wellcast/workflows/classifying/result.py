"""What `classify`, and `predict` with a classifier, return."""

from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import pandas as pd

from wellcast.errors import choose
from wellcast.io.attributes import Table
from wellcast.report.charts import as_figure
from wellcast.report.class_figures import TITLES, View, figures
from wellcast.report.class_page import write_class_page
from wellcast.workflows.classifying.stored import StoredClassifier
from wellcast.workflows.result import Content, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Classification(Result):
    """Each of `tables` is also an attribute, and a CSV file of the same name in `save`.

    `scores`, `class_scores`, `confusion`, `reliability`, `rows`, `drivers`, `giveaways`, `vif` and `low_rank` come
    with every training, `predictions` with new rows, and `worsening` with the official classes.
    """

    model: StoredClassifier  # what `predict` takes, in place of a saved model's folder
    _view: View
    _settings: dict[str, Any]
    _inputs: list[Table]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return self._view.tables

    @property
    def summary(self) -> list[str]:
        return self._view.summary

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):  # asked for while unpickling, before there is a view
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"This result has no table '{name}'. It has: {', '.join(self.tables)}.")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def plot(self, figure: str | None = None) -> "Figure":
        """One of the report's figures: confusion, reliability, drivers, low_rank, map or counts."""
        drawn = figures(self._view)
        name = choose("figure", figure or next(iter(drawn)), drawn)
        return as_figure(drawn[name], {}, TITLES[name])

    def _files(self) -> dict[str, Content]:
        files: dict[str, Content] = {f"{name}.csv": table for name, table in self.tables.items()}
        files["report.html"] = partial(write_class_page, self._view)
        return files | ({"model": self.model.save} if "scores" in self.tables else {})

    def _run(self) -> dict[str, Any]:
        return {
            "command": "classify" if "scores" in self.tables else "predict",
            "settings": self._settings,
            "inputs": [{"name": table.name, "sha256": table.sha256} for table in self._inputs],
            "learners": {name: version(name) for name in ("scikit-learn", "lightgbm")},
        }
