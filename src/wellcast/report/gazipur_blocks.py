"""The report's part of the Gazipur recipe."""

import numpy as np
import pandas as pd

from wellcast.report.charts import BLUE, INK, PALETTE, Template
from wellcast.report.sections import Block, Chart, Table, levels_chart

_CRITERIA = {
    **{"lead": "Lead", "model": "Model", "rmse": "RMSE", "scatter_index": "Scatter index", "grade": "Grade"},
    **{"max_error": "Largest error", "mad": "MAD", "a20": "a20", "skill": "Skill", "n": "Forecasts"},
}
_MOST_PACKETS = 8


def gazipur_blocks(tables: dict[str, pd.DataFrame], axis: str, downwards: bool) -> tuple[Block, ...]:
    packets, forecasts = tables["packets"], tables["test_forecasts"]
    chosen = tables["importances"].query("chosen == True")
    return (
        Table(
            "With and without wavelet packets",
            tables["criteria"],
            _CRITERIA,
            note="On the last fifth of the record; lag-lstm has no packets. The scatter index, its grade and a20 "
            "depend on the datum, and say little about heads far above zero.",
        ),
        levels_chart("The test period, one step ahead", forecasts[forecasts["lead"] == 1], axis, downwards),
        _pacf(tables["pacf"]),
        Chart(
            "Wavelet packets, from the slowest band",
            packets[packets["packet"] < _MOST_PACKETS],
            ("date", ""),
            ("coefficient", ""),
            "packet",
            {"marker": {"color": BLUE}},
            stacked=True,
            height=620,
            note="Of the level less its mean. They use earlier readings only, so they trail the level, and begin "
            f"after the boundary rows. packets.csv has any beyond the first {_MOST_PACKETS}.",
        ),
        Chart(
            "Importance of the chosen inputs",
            chosen.assign(lead="lead " + chosen["lead"].astype(str)),
            ("input", ""),
            ("importance", "Rise in out-of-bag error"),
            "lead",
            {"type": "bar"},
            logarithmic=True,
            height=420,
            note="The squared error, as a share of the level's variance, that a tree gains when the input is shuffled.",
        ),
    )


def _pacf(table: pd.DataFrame) -> Chart:
    bars = table.assign(kind=np.where(table["chosen"], "chosen", "not chosen"))
    limits = {"95% limit": table["significance"], "lower limit": -table["significance"]}
    rows = pd.concat([bars, *(table.assign(kind=name, pacf=limit) for name, limit in limits.items())])
    line: Template = {"type": "scatter", "mode": "lines", "line": {"color": INK, "dash": "dot", "width": 1}}
    styles = {
        "not chosen": {"marker": {"color": PALETTE[0]}},
        "95% limit": line,
        "lower limit": line | {"showlegend": False},
    }
    bar = {"type": "bar", "width": 0.7, "offset": -0.35}
    note = "Lag 1 is the latest reading, t; lag 2 is t-1."
    return Chart("Partial autocorrelation", rows, ("lag", "Lag"), ("pacf", "PACF"), "kind", bar, styles, note=note)
