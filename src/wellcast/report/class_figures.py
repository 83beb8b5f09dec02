"""The figures of a classification."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from wellcast.report.charts import BLUE, INK, PALETTE, RED, Template, layout, plan_layout
from wellcast.stress.labels import Classes
from wellcast.stress.official import official_rank

TITLES = {
    "confusion": "Actual and predicted classes of the test rows",
    "reliability": "Do the probabilities hold?",
    "drivers": "What drives each class",
    "low_rank": "What the low-rank form loses",
    "map": "Predicted classes",
    "counts": "Rows in each predicted class",
}
_STRESS_COLOURS = (BLUE, "#f0c43c", RED, "#6b1d3a")
_OTHER_COLOURS = tuple(PALETTE[n] for n in (0, 2, 3, 4, 7, 6, 1, 5))
_MOST_DRIVERS, _MOST_POINTS = 12, 20_000


@dataclass(frozen=True)
class View:
    source: str
    summary: list[str]
    classes: Classes
    tables: dict[str, pd.DataFrame]
    places: list[pd.DataFrame]  # x, y, degrees, name, predicted, actual, and the kind of row
    outlook: str = ""  # how the ranking of `worsening` was made
    title: str = "Groundwater stress classes"

    def own(self, name: str) -> pd.DataFrame:
        """The procedure's rows of a table of scores; without the giveaways if there are any."""
        table = self.tables[name]
        own = table[(table["model"] == table["model"].iloc[0]) & (table["tested_on"] == "all")]
        return own[own["attributes"] == own["attributes"].iloc[-1]]


def figures(view: View) -> dict[str, Template]:
    drawn = {}
    if "scores" in view.tables:
        drawn = {"confusion": _confusion(view), "reliability": _reliability(view.tables["reliability"])}
        drawn |= {"drivers": _drivers(view), "low_rank": _low_rank(view.tables["low_rank"])}
    if view.places:
        drawn["map"] = _map(view)
    return drawn | ({"counts": _counts(view)} if "predictions" in view.tables else {})


def _labels(names: Iterable[object]) -> list[str]:
    return [escape(str(name), quote=False) for name in names]


def _colours(classes: Classes) -> list[str]:
    ranked = [_STRESS_COLOURS[official_rank(name) or 0] for name in classes.names[: classes.ordered]]
    return ranked + [_OTHER_COLOURS[n % len(_OTHER_COLOURS)] for n in range(len(classes.names) - classes.ordered)]


def _confusion(view: View) -> Template:
    names = _labels(view.classes.names)
    counts = view.own("confusion")["rows"].to_numpy().reshape(len(names), -1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    frame = layout("Predicted", "Actual")
    frame["xaxis"] |= {"type": "category"}
    frame["yaxis"] |= {"type": "category", "autorange": "reversed"}
    cells = {"type": "heatmap", "x": names, "y": names, "z": shares.round(3).tolist(), "text": counts.tolist()}
    look = {"colorscale": [[0, "#f4f8fb"], [1, BLUE]], "zmin": 0, "zmax": 1, "showscale": False, "xgap": 2, "ygap": 2}
    words = {"texttemplate": "%{text}", "hovertemplate": "%{z:.0%} of %{y} predicted as %{x}<extra></extra>"}
    return {"data": [cells | look | words], "layout": frame}


def _reliability(table: pd.DataFrame) -> Template:
    ideal = {"x": [0, 1], "y": [0, 1], "mode": "lines", "line": {"color": PALETTE[0], "dash": "dot"}}
    points = {
        "x": table["probability"].tolist(),
        "y": table["frequency"].tolist(),
        "text": table["cases"].tolist(),
        "mode": "lines+markers",
        "marker": {"color": BLUE, "size": np.clip(3 + 1.5 * np.log(table["cases"]), 3, 14).tolist()},
        "hovertemplate": "said %{x:.0%}, occurred %{y:.0%}, %{text} cases<extra></extra>",
    }
    frame = layout("Probability given", "How often the class occurred")
    return {"data": [ideal, points], "layout": frame | {"showlegend": False}}


def _drivers(view: View) -> Template:
    table = view.tables["drivers"]
    gains = table.assign(importance=table["importance"].astype(float).clip(lower=0))
    leading = gains.groupby("attribute")["importance"].sum().nlargest(_MOST_DRIVERS).index
    bars = []
    for name, colour in zip(view.classes.names, _colours(view.classes), strict=True):
        own = gains[gains["class"] == name].set_index("attribute").reindex(leading)
        bars.append(
            {"type": "bar", "orientation": "h", "name": _labels([name])[0], "marker": {"color": colour}}
            | {"x": own["importance"].tolist(), "y": _labels(leading), "hovertext": _labels(own["favoured_by"])}
        )
    frame = layout("Rise in the Brier score when it is shuffled", "")
    frame["yaxis"] |= {"type": "category", "autorange": "reversed"}
    return {"data": bars, "layout": frame | {"barmode": "stack"}}


def _low_rank(table: pd.DataFrame) -> Template:
    colours = np.where(table["recipe"], RED, PALETTE[0]).tolist()
    bars = {"type": "bar", "x": table["rank"].tolist(), "y": table["relative_error"].tolist()}
    frame = layout("Rank", "Error, as a share of the table's norm")
    frame["xaxis"] |= {"dtick": 1}
    frame["yaxis"] |= {"tickformat": ".0%", "range": [0, 1]}
    return {"data": [bars | {"marker": {"color": colours}}], "layout": frame}


def _counts(view: View) -> Template:
    counts = view.tables["predictions"]["predicted"].value_counts().reindex(view.classes.names, fill_value=0)
    frame = layout("", "Rows")
    frame["xaxis"] |= {"type": "category"}
    bars = {"type": "bar", "x": _labels(counts.index), "y": counts.tolist()}
    return {"data": [bars | {"marker": {"color": _colours(view.classes)}}], "layout": frame}


def _map(view: View) -> Template:
    """Dots are the table's rows, ringed where the test got them wrong; diamonds are new rows."""
    places = pd.concat(view.places, ignore_index=True)
    degrees = bool(places["degrees"].iloc[-1])
    places = places[places["degrees"] == degrees]
    places = places.sample(min(len(places), _MOST_POINTS), random_state=0)
    traces = []
    for name, colour in zip(view.classes.names, _colours(view.classes), strict=True):
        own = places[places["predicted"] == name]
        actual = own["actual"].astype(object).where(own["actual"].notna(), name)
        marker: Template = {"color": colour, "size": 9 if len(places) < 1500 else 5}
        marker["symbol"] = np.where(own["kind"] == "new", "diamond", "circle").tolist()
        marker["line"] = {"color": INK, "width": np.where(actual != name, 1.5, 0).tolist()}
        hover = [text + f" (actually {was})" * (was != name) for text, was in zip(own["name"], actual, strict=True)]
        traces.append(
            {"mode": "markers", "name": _labels([name])[0], "x": own["x"].tolist(), "y": own["y"].tolist()}
            | {"marker": marker, "text": _labels(hover)}
        )
    return {"data": traces, "layout": plan_layout(degrees, places["y"].median())}
