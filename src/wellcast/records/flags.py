"""Everything that the checks found, with its reason."""

import numpy as np
import pandas as pd

from wellcast.arrays import Ints, Mask
from wellcast.records.cleaning import Cleaning, Findings, History, usable
from wellcast.records.copies import find_copies
from wellcast.records.dry import probably_dry
from wellcast.records.loggers import find_strays
from wellcast.records.network import Network
from wellcast.records.overrules import Decision, decisions
from wellcast.records.ranges import Verdict

# The flags of readings that the models do not see. The others are corrected, or only pointed out.
SET_ASIDE = (
    "missing-code",
    "impossible",
    "out-of-range",
    "decimal-slip",
    "rejected",
    "overruled",
    "spike",
    "flat-line",
    "unreadable",
)
_VERDICTS = {
    Verdict.MISSING_CODE: ("missing-code", "a code for a missing value, far from the readings around it"),
    Verdict.IMPOSSIBLE: ("impossible", "far outside anything this well has shown"),
    Verdict.OUT_OF_RANGE: ("out-of-range", "outside the valid range that was given"),
    Verdict.DECIMAL_SLIP: ("decimal-slip", "a power of ten away from the readings around it"),
    Verdict.FLIPPED_SIGN: ("flipped-sign", "mirrors the readings around it; used with the other sign"),
    Verdict.DRY: ("dry", "the well was dry: the water was at least as deep as its bottom"),
    Verdict.REJECTED: ("rejected", "the file marks it as rejected"),
    Verdict.OVERRULED: ("overruled", "removed at the user's request"),
}
_PROBABLY_DRY = "probably dry: only codes follow a record low, so the water may lie below the bottom"


def list_flags(network: Network, cleaning: Cleaning, found: Findings, history: History) -> pd.DataFrame:
    """`flag_readings`, and the steps that were filled, each with the level that was put in."""
    flags = flag_readings(network, cleaning, found)
    rows, columns = np.nonzero(~np.isnan(history.levels) & ~history.measured)
    filled = {
        "well": np.array(network.wells, object)[rows],
        "date": network.calendar.dates(network.start + columns).astype("datetime64[s]"),
        "level": history.levels[rows, columns].round(4),
        "flag": "filled",
        "reason": f"no usable reading; filled along the season ({cleaning.fill}) and never scored",
    }
    return pd.concat([flags, pd.DataFrame(filled)], ignore_index=True)


def flag_readings(network: Network, cleaning: Cleaning, found: Findings) -> pd.DataFrame:
    """Columns well, date, level (as read), flag and reason, indexed by the reading's position in the network."""
    verdict, trusted = found.verdict, decisions(network, cleaning.overrules) == Decision.KEEP
    valid = np.isin(verdict, (Verdict.VALID, Verdict.FLIPPED_SIGN))
    gone_dry = probably_dry(network, verdict == Verdict.MISSING_CODE, valid, cleaning.direction)
    spike, flat = (valid & network.at_readings(grid) for grid in (found.spike, found.flat))
    stray = valid & ~spike & ~trusted
    stray[valid] &= find_strays(usable(network, verdict))
    marks: list[tuple[Mask | Ints, str, str | list[str]]] = [
        *(((verdict == key) & ~gone_dry, *words) for key, words in _VERDICTS.items()),
        (gone_dry, "dry", _PROBABLY_DRY),
        (spike, "spike", "leaves the well's course and comes straight back (generalized ESD on the local step)"),
        (stray, "spike", "leaves the course of the readings around it; its step takes their median"),
        (flat, "flat-line", "repeats one value for longer than chance allows, as a stuck sensor or a dry well does"),
        (
            _conflicts(network, valid) & ~spike & ~trusted,
            "conflict",
            "one of several different readings at the same time; the step takes their median",
        ),
        *_shifts(network, found, valid),
        *_whole_wells(network, found, valid, trusted, cleaning.direction),
    ]
    names, position = np.array(network.wells, object), np.arange(len(verdict))
    parts = [
        pd.DataFrame({"well": names[network.well[rows]], "date": network.date[rows], "level": network.level[rows]})
        .set_axis(position[rows])
        .assign(flag=flag, reason=reason)
        .astype({"well": str, "flag": str, "reason": str})
        for rows, flag, reason in marks
    ]
    return pd.concat(parts)


def _conflicts(network: Network, valid: Mask) -> Mask:
    at = np.flatnonzero(valid)
    as_next = np.flatnonzero((np.diff(network.well[at]) == 0) & (np.diff(network.date[at]) == np.timedelta64(0)))
    return np.isin(np.arange(len(valid)), at[np.union1d(as_next, as_next + 1)])


def _first_readings(network: Network, valid: Mask, rows: Ints, columns: Ints) -> Ints:
    """The position of the first valid reading in each of these cells of the grid."""
    return np.flatnonzero(valid)[np.searchsorted(network.cell[valid], rows * network.shape[1] + columns)]


def _shifts(network: Network, found: Findings, valid: Mask) -> list[tuple[Mask | Ints, str, str | list[str]]]:
    jumps, offsets = found.shifts.jumps, network.at_readings(found.shifts.offsets) * valid
    return [
        (
            _first_readings(network, valid, *np.nonzero(jumps)),
            "datum-shift",
            [
                f"jumps by {size:+.4g} and stays; earlier readings are moved to the new datum"
                for size in jumps[jumps != 0]
            ],
        ),
        (
            offsets != 0,
            "offset",
            [f"in a spell that is off by {size:+.4g} and then jumps back; corrected" for size in offsets[offsets != 0]],
        ),
    ]


def _whole_wells(
    network: Network, found: Findings, valid: Mask, trusted: Mask, direction: str | None
) -> list[tuple[Mask | Ints, str, str | list[str]]]:
    """Doubts about a whole record, or a long stretch of one, are flagged once, at its first reading."""
    notes = []
    for copy in find_copies(found.truth, network.calendar.step):
        until = network.calendar.dates(network.start + copy.last)
        but = f" but for {abs(copy.difference):.4g}" if copy.difference else ""
        notes += [
            (own, copy.first, "copy", f"the same as '{network.wells[other]}'{but} in {copy.steps:,} steps, to {until}")
            for own, other in ((copy.well, copy.other), (copy.other, copy.well))
        ]
    read = ~np.isnan(found.truth)
    negative = ~(found.truth > -1).any(axis=1) & read.any(axis=1)
    if direction == "depth" and negative.sum() < read.any(axis=1).sum() / 2:
        reason = "every depth is negative, unlike most wells': the sign is flipped, or the well is artesian"
        notes += [(row, read[row].argmax(), "negative-depth", reason) for row in np.flatnonzero(negative).tolist()]
    table = pd.DataFrame(notes, columns=["row", "column", "flag", "reason"])
    table["at"] = _first_readings(network, valid, table["row"].to_numpy(int), table["column"].to_numpy(int))
    table = table[~trusted[table["at"]]]
    return [(own["at"].to_numpy(), str(flag), own["reason"].tolist()) for flag, own in table.groupby("flag")]
