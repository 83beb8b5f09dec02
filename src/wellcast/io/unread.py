"""Rows that hold something, but no reading that can be placed."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Mask
from wellcast.errors import InputError
from wellcast.io.text import as_text, by_spelling
from wellcast.io.vocabulary import CELLS, words
from wellcast.limits import FIRST_YEAR, LAST_YEAR

_MOST_UNPLACED = 0.2  # the share of levels that may lack a well or a date before the file is refused
_LONGEST_PAUSE = np.timedelta64(80 * 365, "D")


def set_aside(
    read: pd.DataFrame, date_cells: "pd.Series[Any]", level_cells: "pd.Series[Any]"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that have a well and a date, and the faulty rows with a reason. Empty rows have nothing to report.

    The cells are those that each row was read from, indexed by their line.
    """
    has_level, dated, named = (
        test.to_numpy() for test in (read["level"].notna(), read["date"].notna(), read["well"] != "")
    )
    future, remote = _mistyped_years(read["date"].to_numpy())
    placed = dated & named & ~future & ~remote
    worded = placed & ~has_level & (read["remark"] == 0).to_numpy()
    worded[worded] = by_spelling(level_cells[worded], lambda cells: cells.map(_says_something)).to_numpy(bool)

    faults = [
        (has_level & ~dated, date_cells, f"'{{}}' is not a date from {FIRST_YEAR} to {LAST_YEAR}"),
        (has_level & future, date_cells, "'{}' lies in the future"),
        (has_level & remote, date_cells, "'{}' lies a lifetime before all other dates"),
        (has_level & ~placed & ~named & dated & ~future & ~remote, level_cells, "the well has no name"),
        (worded, level_cells, "'{}' is not a number"),
    ]
    reasons = pd.Series(
        {
            row: f"line {line}: {reason.format(text.strip()[:40])}"
            for rows, cells, reason in faults
            for row, (line, text) in zip(np.flatnonzero(rows), as_text(cells[rows]).items(), strict=True)
        },
        dtype=object,
    ).sort_index()
    if (unplaced := has_level & ~placed).sum() > _MOST_UNPLACED * has_level.sum():
        raise InputError(
            f"{reasons[int(unplaced.argmax())]}, and {unplaced.sum():,} of {has_level.sum():,} readings have such a "
            "fault. Each needs a well and a date, best as YYYY-MM-DD."
        )
    return read[placed], read.iloc[list(reasons.index), :3].assign(reason=reasons)


def _says_something(cell: str) -> bool:
    return not re.fullmatch(CELLS["missing"], words(cell))


def _mistyped_years(dates: np.ndarray) -> tuple[Mask, Mask]:
    """Dates after a leap into the future, and a date a lifetime before the rest.

    The first would become the date that every well is forecast from, and the second would stretch the calendar.
    """
    days = np.unique(pd.unique(dates[~np.isnat(dates)].astype("datetime64[D]").view(np.int64))).view("datetime64[D]")
    gaps = np.diff(days)
    if not gaps.size:
        return np.zeros(len(dates), bool), np.zeros(len(dates), bool)
    usual = np.sort(gaps)[(len(gaps) - 1) // 2]
    leaps = days[1:][(gaps > max(np.timedelta64(92, "D"), 3 * usual)) & (days[1:] > np.datetime64("today") + 1)]
    remote = (gaps[0] > _LONGEST_PAUSE) & (len(days) > 2) & (dates < days[1])
    return dates >= (leaps[0] if leaps.size else np.datetime64("NaT")), remote
