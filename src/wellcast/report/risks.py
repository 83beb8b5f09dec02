"""The classes of the watch list, from the most to the least pressing, and the map that shows them."""

from html import escape

import pandas as pd

from wellcast.report.charts import BLUE, INK, ORANGE, PALETTE, RED, Template, plan_layout
from wellcast.report.values import as_list

# Shapes differ as well as colours, so that the classes stay apart in grey print.
RISKS = {
    "dry": (INK, "x"),
    "silent": (PALETTE[3], "square-open"),
    "beyond threshold": ("#7a2e00", "diamond"),
    "likely to cross": (RED, "triangle-down"),
    "may cross": (ORANGE, "circle"),
    "falling": (RED, "triangle-down-open"),
    "no clear change": (PALETTE[0], "circle"),
    "direction not given": (PALETTE[0], "circle"),
    "unlikely to cross": (PALETTE[4], "triangle-up"),
    "rising": (BLUE, "triangle-up"),
    "not forecast": (PALETTE[0], "circle-open"),
}
CALM = ("no clear change", "unlikely to cross", "rising")


def risk_map(wells: pd.DataFrame) -> Template | None:
    x, y = ("lon", "lat") if "lon" in wells else ("x", "y")
    if x not in wells or (placed := wells.dropna(subset=[x, y])).empty:
        return None
    traces = [
        {
            "name": f"{risk} ({len(own):,})",
            "mode": "markers",
            "x": own[x].tolist(),
            "y": own[y].tolist(),
            "text": [escape(well) for well in own["well"]],
            "customdata": as_list(own.index.to_numpy()),
            "hovertemplate": f"%{{text}}<extra>{risk}</extra>",
            "marker": {
                "color": colour,
                "symbol": symbol,
                "size": (10 if len(placed) < 1000 else 5) * (1.2 if "triangle" in symbol else 0.9),
            },
        }
        for risk, (colour, symbol) in reversed(RISKS.items())
        if len(own := placed[placed["risk"] == risk])
    ]
    axes = plan_layout(x == "lon", placed[y].median())
    return {
        "data": traces,
        "layout": axes | {"showlegend": True, "legend": axes["legend"] | {"traceorder": "reversed"}},
    }
