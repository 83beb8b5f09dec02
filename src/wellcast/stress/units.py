"""Which rows are the same assessment unit at different times."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.io.attributes import Table
from wellcast.stress.labels import folded_column

_FEWEST_RECURRING = 0.3  # share of rows, for columns to pass as the units' names


def unit_keys(table: Table, headings: list[str]) -> "pd.Series[str]":
    """The row's cells in those columns as one text; '' if all are empty."""
    keys = pd.Series("", table.cells.index, dtype=object)
    for heading in headings:
        keys = keys + "|" + folded_column(table.text(heading))
    return keys.where(keys.str.strip("|") != "", "").astype(object)


def group_codes(keys: "pd.Series[str]") -> Ints:
    """A row without a key is a group of its own."""
    codes = pd.factorize(keys, sort=True)[0]
    return np.where(keys == "", codes.max() + 1 + np.arange(len(keys)), codes)


def naming_columns(table: Table, candidates: list[str], times: Floats) -> list[str]:
    """The columns that together follow the most rows from one time to another; none if few rows recur.

    It starts from all of them and drops any that breaks matches, such as a remark or a type that is respelt.
    """
    codes = pd.DataFrame({heading: pd.factorize(folded_column(table.text(heading)))[0] for heading in candidates})
    period = pd.Series(pd.factorize(times)[0])

    def followed(headings: list[str]) -> int:
        if not headings:
            return 0
        rows = pd.DataFrame({"unit": codes.groupby(headings).ngroup(), "period": period})
        return int(rows[~rows.duplicated(keep=False)]["unit"].duplicated(keep=False).sum())

    kept = [heading for heading in candidates if (period.groupby(codes[heading]).transform("nunique") > 1).mean() > 0.3]
    while len(kept) > 1:
        fewer = max(([heading for heading in kept if heading != dropped] for dropped in kept), key=followed)
        if followed(fewer) <= followed(kept):
            break
        kept = fewer
    return kept if followed(kept) >= _FEWEST_RECURRING * len(table) else []


def latest_rows(times: Floats) -> Mask:
    """The last assessment. Where each row has its own date, the last dates that hold enough rows to test on."""
    enough = max(min(100, len(times) // 10), 1)
    latest = times >= np.sort(times)[-enough]
    return times == times.max() if latest.all() else latest


@dataclass(frozen=True)
class History:
    """Every unit's class at every time."""

    keys: list[str]
    times: Floats
    labels: Ints

    def rows_before(self, keys: "pd.Series[str]", times: Floats) -> Ints:
        """For each, the same unit's last earlier entry, or -1. Without a time it is the unit's last of all."""
        past = pd.DataFrame({"key": self.keys, "time": self.times}).astype({"key": object}).reset_index(names="entry")
        past = past[(past["key"] != "") & ~past.duplicated(["key", "time"], keep=False)].dropna()
        asked = pd.DataFrame({"key": keys.to_numpy(), "time": np.nan_to_num(times, nan=1e300)}).astype({"key": object})
        asked = asked.sort_values("time")
        found = pd.merge_asof(asked, past.sort_values("time"), on="time", by="key", allow_exact_matches=False)
        return found["entry"].set_axis(asked.index).sort_index().fillna(-1).to_numpy(int)

    def class_before(self, keys: "pd.Series[str]", times: Floats) -> Floats:
        return np.append(self.labels, np.nan)[self.rows_before(keys, times)]
