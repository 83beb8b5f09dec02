"""The report of a classification."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wellcast.report.class_figures import View, figures
from wellcast.report.page import write_page
from wellcast.report.values import as_columns

_MOST_ROWS, _DRIVERS_A_CLASS = 300, 3


def write_class_page(view: View, path: Path) -> None:
    tables = dict(view.tables)
    if "scores" in tables:
        drivers, rows = tables["drivers"], tables["rows"]
        tables["class_scores"] = view.own("class_scores").drop(columns=["model", "attributes", "tested_on"])
        tables["drivers"] = drivers[drivers["importance"] > 0].groupby("class").head(_DRIVERS_A_CLASS)
        tables["rows"] = rows[rows["note"] != ""].drop(columns=view.classes.probability_columns)
        tables["vif"] = tables["vif"].sort_values("vif", ascending=False)
    for name, results in (("worsening", ["class", "p_worse"]), ("predictions", ["predicted"])):
        if name in tables:  # ahead of the names, which may be wider than the page
            tables[name] = tables[name][[*results, *tables[name].columns.drop(results)]]
    data = {"tables": {name: _embedded(name, table) for name, table in tables.items()}, "figures": figures(view)}
    write_page(path, "classes", view, data)


def _embedded(name: str, table: pd.DataFrame) -> dict[str, Any]:
    """Columns go by position, because JSON would reorder headings."""
    shown = table.head(_MOST_ROWS).replace(np.inf, 1e300)
    shown = shown.astype({heading: "string" for heading in ("class", "actual", "predicted") if heading in shown})
    for heading in shown.select_dtypes(bool):
        shown[heading] = np.where(shown[heading], "yes", "no")
    return {
        "headings": list(shown.columns),
        "kinds": [dtype.kind for dtype in shown.dtypes],
        "values": list(as_columns(shown).values()),
        "more": f"The first {_MOST_ROWS} of {len(table):,} rows; see {name}.csv." * (len(table) > _MOST_ROWS),
    }
