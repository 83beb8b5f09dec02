"""Tables and charts that a page draws straight from tidy frames.

A block whose frame has a `well` column follows the chosen well; any other stands for the whole network.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from wellcast.report.charts import BLUE, INK, PALETTE, Template, layout
from wellcast.report.values import as_array

_COLOURS = (BLUE, *PALETTE[1:])


@dataclass(frozen=True)
class Block:
    title: str
    rows: pd.DataFrame
    note: str = field(default="", kw_only=True)

    @property
    def by_well(self) -> bool:
        return "well" in self.rows

    def content(self, well: str | None) -> dict[str, Any] | None:
        """What `drawBlocks` in page.js draws, or None if the well has no rows."""
        rows = self.rows.iloc[self._places.get(well, [])] if self.by_well else self.rows
        return self._drawn(rows) if len(rows) else None

    def _drawn(self, rows: pd.DataFrame) -> dict[str, Any]:
        raise NotImplementedError

    @cached_property
    def _places(self) -> dict[Any, Any]:
        return dict(self.rows.groupby("well").indices)


@dataclass(frozen=True)
class Table(Block):
    headings: dict[str, str]  # by column

    def _drawn(self, rows: pd.DataFrame) -> dict[str, Any]:
        columns = [(name, heading, rows[name].dtype.kind) for name, heading in self.headings.items()]
        return {"columns": columns, "values": {name: _listed(rows[name]) for name in self.headings}}


@dataclass(frozen=True)
class Chart(Block):
    """One trace for each value of the column `by`."""

    x: tuple[str, str]  # the column, and the axis' title
    y: tuple[str, str]
    by: str
    style: Template = field(default_factory=dict)  # of every trace
    styles: dict[str, Template] = field(default_factory=dict)  # of single ones, by name
    stacked: bool = False  # each trace on a y axis of its own
    downwards: bool = False
    logarithmic: bool = False
    height: int = 350

    def _drawn(self, rows: pd.DataFrame) -> dict[str, Any]:
        traces: list[Template] = []
        for (name, own), colour in zip(rows.groupby(self.by, sort=False), cycle(_COLOURS)):
            trace: Template = {"name": str(name), "x": _listed(own[self.x[0]]), "y": _listed(own[self.y[0]])}
            trace |= {"marker": {"color": colour}} | self.style
            if "type" not in trace:
                trace |= {"mode": "lines" if len(own) > 1 else "markers"}
                trace["line"] = {"width": 1.4} | trace.get("line", {})
            traces.append(trace | self.styles.get(str(name), {}))
        axes: Template = layout(self.x[1], self.y[1]) | {"height": self.height}
        axes["yaxis"]["autorange"] = "reversed" if self.downwards else True
        if rows[self.x[0]].dtype.kind == "i" and np.ptp(rows[self.x[0]]) < 12:
            axes["xaxis"]["dtick"] = 1
        if self.logarithmic:
            axes["yaxis"] |= {"type": "log", "dtick": 1, "exponentformat": "power"}
        if self.stacked:
            axes |= {"grid": {"rows": len(traces), "columns": 1}, "showlegend": False}
            for number, trace in enumerate(traces, 1):
                suffix = str(number) if number > 1 else ""
                trace["yaxis"] = f"y{suffix}"
                axes[f"yaxis{suffix}"] = axes["yaxis"] | {"title": {"text": trace["name"]}, "nticks": 3}
        return {"data": traces, "layout": axes}


def levels_chart(title: str, rows: pd.DataFrame, axis: str, downwards: bool) -> Chart:
    """Each model's levels by date; the model "observed" stands out."""
    models = rows.loc[rows["model"] != "observed", "model"].unique()
    styles: dict[str, Template] = {m: {"marker": {"color": c}} for m, c in zip(models, cycle(PALETTE))}
    styles["observed"] = {"mode": "markers", "marker": {"color": INK, "size": 4}}
    return Chart(title, rows, ("date", ""), ("level", axis), "model", styles=styles, downwards=downwards, height=420)


def _listed(column: "pd.Series[Any]") -> list[Any]:
    """Seven figures hold a head to the millimetre, and a learning rate too."""
    values = as_array(column)
    if values.dtype.kind != "f":
        return values.tolist()
    return [float(f"{value:.7g}") if np.isfinite(value) else None for value in values.tolist()]
