"""A grade for each well, with its reasons. The worst reason sets the grade."""

import numpy as np
import pandas as pd

from wellcast.arrays import Mask, known_or, ratio
from wellcast.limits import MAX_SILENT_YEARS
from wellcast.records.cleaning import History
from wellcast.records.flags import SET_ASIDE
from wellcast.records.network import Network
from wellcast.workflows.reading import counted

GRADES = {"A": "sound", "B": "usable once cleaned", "C": "in need of a look", "D": "unusable"}
_NOUNS = {
    "spike": "spike",
    "decimal-slip": "slipped decimal point",
    "impossible": "impossible value",
    "out-of-range": "out-of-range reading",
    "flat-line": "flat-lined reading",
    "rejected": "rejected reading",
    "unreadable": "unreadable row",
    "flipped-sign": "flipped sign",
    "offset": "offset reading",
    "conflict": "conflicting reading",
}
_FEWEST_READINGS = 3


def grade_wells(network: Network, history: History, flags: pd.DataFrame) -> pd.DataFrame:
    """`flags` is indexed by the position of each reading in the network, and by -1 for unreadable rows."""
    wells = pd.Index(network.wells, name="well")
    counts = flags.groupby(["well", "flag"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=wells, columns=list({*_NOUNS, *SET_ASIDE, "dry", "datum-shift"}), fill_value=0)
    table = _extent(network, history, flags).set_axis(wells)
    table.insert(3, "set_aside", counts[list(SET_ASIDE)].sum(axis=1).astype(int))

    # A missing-value code is an honest gap, and counts against the coverage only.
    faulty = known_or(ratio(counts[list(_NOUNS)].sum(axis=1), table["readings"] + counts["unreadable"]), 0)
    grade, reasons = np.searchsorted([0.01, 0.1, 0.5], faulty), np.full(len(wells), "", object)

    def add(where: "Mask | pd.Series[bool]", letter: str, text: "str | pd.Series[str]") -> None:
        rows = np.flatnonzero(where)
        grade[rows] = np.maximum(grade[rows], list(GRADES).index(letter))
        reasons[rows] += "; " + (text if isinstance(text, str) else text.to_numpy(object)[rows])

    def first_flagged(flag: str, column: str) -> "pd.Series[str]":
        own = flags[flags["flag"] == flag].drop_duplicates("well").set_index("well")[column]
        return (own.dt.strftime("%Y-%m-%d") if column == "date" else own).astype(object).reindex(wells)

    def how_many(flag: str, noun: str) -> "pd.Series[str]":
        return counts[flag].map({number: counted(number, noun) for number in counts[flag].unique()}).astype(object)

    latest = flags[np.isin(flags.index, np.cumsum(table["readings"]) - 1)]
    ends_with = {flag: wells.isin(latest["well"][latest["flag"] == flag]) for flag in ("dry", "flat-line")}
    usable, years = table.pop("usable").to_numpy(), (table["last_date"] - table["first_date"]).dt.days / 365
    enough, silent = usable >= _FEWEST_READINGS, history.silence / history.step.per_year
    add(~enough, "D", f"fewer than {_FEWEST_READINGS} usable readings")
    shifts = how_many("datum-shift", "datum shift") + " from " + first_flagged("datum-shift", "date")
    add(counts["datum-shift"] > 0, "C", shifts)
    for flag in ("copy", "negative-depth"):
        add((text := first_flagged(flag, "reason")).notna(), "C", text)
    add(enough & table.pop("constant"), "C", "the level never changes")
    add(ends_with["dry"], "C", "dry, or probably dry, at its last visit")
    add(ends_with["flat-line"], "C", "ends in a flat line")
    add(counts["dry"] > 0, "B", how_many("dry", "dry visit"))
    for flag, noun in _NOUNS.items():
        add(counts[flag] > 0, "A", how_many(flag, noun))
    last = "no usable reading since " + table["last_date"].dt.strftime("%Y-%m-%d").astype(object)
    share = table["coverage"].map(f"readings in {{:.0%}} of its {history.step.unit}".format).astype(object)
    for worse, bad, text in (
        (silent > MAX_SILENT_YEARS, silent > 1, last),
        (table["coverage"] < 0.5, table["coverage"] < 0.8, share),
    ):
        add(enough & worse, "C", text)
        add(enough & bad & ~worse, "B", text)
    add(enough & (years < 2), "B", "under two years of record")

    table.insert(0, "grade", np.array(list(GRADES), object)[grade])
    table.insert(1, "reasons", [text[2:] or "no faults found" for text in reasons])
    return table.reset_index()


def _extent(network: Network, history: History, flags: pd.DataFrame) -> pd.DataFrame:
    """When each well has usable readings, and in what share of the steps between the first and the last."""
    unusable = flags.index[flags["flag"].isin([*SET_ASIDE, "dry"])]
    used, rows = network.keep(~np.isin(np.arange(len(network.well)), unusable)), range(len(network.wells))
    dates, levels = (pd.Series(a).groupby(used.well).agg(["min", "max"]).reindex(rows) for a in (used.date, used.level))
    steps = pd.Series(used.index).groupby(used.well).agg(["min", "max", "nunique"]).reindex(rows)
    return pd.DataFrame(
        {
            "first_date": dates["min"].dt.normalize(),
            "last_date": dates["max"].dt.normalize(),
            "readings": np.bincount(network.well, minlength=len(rows)),
            "usable": np.bincount(used.well, minlength=len(rows)),
            "constant": levels["min"] == levels["max"],
            "coverage": (steps["nunique"] / (steps["max"] - steps["min"] + 1)).fillna(0).round(3),
        }
    )
