"""What the report of a check shows, and each well's share of it as plain lists."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints
from wellcast.records.cleaning import History
from wellcast.records.network import Network
from wellcast.records.overrules import Overrule
from wellcast.report.values import as_list

# How each flag is drawn. Codes and wild values would flatten the picture, so they lie along its edge.
MARKS = {
    "removed": ("spike", "flat-line", "overruled"),
    "corrected": ("offset",),
    "shift": ("datum-shift",),
    "doubt": ("conflict", "copy", "negative-depth"),
    "dry": ("dry",),
    "wild": ("missing-code", "impossible", "out-of-range", "decimal-slip", "flipped-sign", "rejected"),
}
AT_THE_EDGE = ("dry", "wild")
_MOST_POINTS, _MOST_SPELLS = 6000, 500  # for one well


@dataclass(frozen=True)
class View:
    title: str
    source: str
    summary: list[str]
    axis: str
    downwards: bool
    network: Network
    history: History
    wells: pd.DataFrame
    flags: pd.DataFrame  # indexed by the reading's position in the network, and by -1 for unreadable rows
    overrules: tuple[Overrule, ...]

    @property
    def opening(self) -> int:
        """The usable well with the most kinds of flag."""
        kinds = self.flags.groupby("well")["flag"].nunique().reindex(self.wells["well"], fill_value=0)
        return int(np.where(self.wells["grade"] == "D", -1, kinds).argmax())

    def well(self, row: int) -> dict[str, Any]:
        """The series that the hydrograph binds to, and the well's flags, with each run of one kind as one spell."""
        network, history, flags = self.network, self.history, self._flags
        own = self._flag_rows.get(network.wells[row], np.empty(0, int))
        readings = np.arange(*np.searchsorted(network.well, [row, row + 1]))
        readings = readings[self._to_scale[readings]]
        readings = readings[_outline(network.level[readings])]
        steps = np.flatnonzero(~np.isnan(history.levels[row]))
        steps = steps[_outline(history.levels[row, steps])]
        data = {
            "date": self._text(network.date[readings]),
            "level": network.level[readings],
            "cleaned_date": self._dates[steps],
            "cleaned_level": history.levels[row, steps],
        }
        for mark in MARKS:
            rows = own[flags["mark"][own] == mark]
            rows = rows[:: len(rows) // _MOST_POINTS + 1]
            level = np.zeros(len(rows)) if mark in AT_THE_EDGE else flags["level"][rows]
            data |= {f"{mark}_date": flags["date"][rows], f"{mark}_level": level, f"{mark}_text": flags["label"][rows]}
        spells = own[flags["count"][own] > 0][:_MOST_SPELLS]
        data |= {f"spell_{key}": flags[key][spells] for key in ("date", "until", "count", "spelt", "flag", "reason")}
        return {key: as_list(values) for key, values in data.items()}

    def _text(self, dates: np.ndarray) -> np.ndarray:
        return np.where(np.isnat(dates), "", dates.astype(f"datetime64[{self._precision}]").astype(str))

    @cached_property
    def _precision(self) -> str:
        return "s" if (self.network.date != self.network.date.astype("datetime64[D]")).any() else "D"

    @cached_property
    def _dates(self) -> np.ndarray:
        return self.network.calendar.dates(np.arange(self.history.start, self.history.end + 1)).astype(str)

    @cached_property
    def _to_scale(self) -> np.ndarray:
        at_the_edge = self.flags.index[np.isin(self._flags["mark"], AT_THE_EDGE)]
        return ~np.isin(np.arange(len(self.network.level)), at_the_edge)

    @cached_property
    def _flag_rows(self) -> dict[Any, Any]:
        return self.flags.groupby("well").indices

    @cached_property
    def _flags(self) -> dict[str, np.ndarray]:
        """`count` is the length of the spell that a flag opens, and 0 within one."""
        flags = self.flags.reset_index(names="reading")
        kind = flags.groupby(["well", "flag", "reason"])
        # Conflicting readings share their time, so each needs a decision of its own.
        opens = (kind["reading"].diff() != 1) | (flags["flag"] == "conflict")
        spell = flags.groupby([kind.ngroup(), opens.groupby(kind.ngroup()).cumsum()])["date"]
        spelt = flags["level"].map("{:.10g}".format, na_action="ignore").astype(object).fillna("")
        marks = {flag: mark for mark, kinds in MARKS.items() for flag in kinds}
        count = (spell.transform("size") * opens).to_numpy(int)
        return {
            "date": self._text(flags["date"].to_numpy()),
            "until": np.where(count > 1, self._text(spell.transform("last").to_numpy()), ""),
            "count": count,
            "level": flags["level"].to_numpy(float),
            "spelt": spelt.to_numpy(object),
            "label": (flags["flag"].astype(object) + " " + spelt).to_numpy(object),
            "mark": flags["flag"].map(marks).to_numpy(object),
            **{name: flags[name].to_numpy(object) for name in ("flag", "reason")},
        }


def _outline(levels: Floats) -> Ints:
    """The positions to draw: all, or the lowest and the highest of each short stretch of a long record."""
    if len(levels) <= _MOST_POINTS:
        return np.arange(len(levels))
    width = 2 * len(levels) // _MOST_POINTS + 1
    stretches = np.pad(levels, (0, -len(levels) % width), "edge").reshape(-1, width)
    extremes = np.stack([stretches.argmin(axis=1), stretches.argmax(axis=1)]) + width * np.arange(len(stretches))
    return np.unique(extremes)
