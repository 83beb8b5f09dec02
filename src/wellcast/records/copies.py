"""Wells that copy one another: the same readings, or the same but for a constant."""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.records.courses import Courses
from wellcast.records.steps import Step

_WINDOW = 10  # changes of level that must agree for two wells to be compared at all
_VARIETY = 6  # different changes among them: straight lines agree by chance
_MOST_PAIRS = 200_000


class Copy(NamedTuple):
    well: int
    other: int
    first: int  # columns of the grid
    last: int
    steps: int
    difference: float


def find_copies(levels: Floats, step: Step) -> list[Copy]:
    """Each pair's longest stretch of agreement. Which of the two is the original cannot be told."""
    copies = []
    for well, other in _suspects(Courses.from_grid(levels))[:_MOST_PAIRS].tolist():
        shared = np.flatnonzero(~np.isnan(levels[well] + levels[other]))
        difference = (levels[well, shared] - levels[other, shared]).round(6)
        edges = np.flatnonzero(np.diff(difference, prepend=np.nan, append=np.nan) != 0)
        begin = np.diff(edges).argmax()
        run = shared[edges[begin] : edges[begin + 1]]
        # Screens in one aquifer can agree to the centimetre for weeks, but not for a year.
        if len(run) >= min(step.season, 0.9 * len(shared)) and _varied(levels[well, run]):
            copies.append(Copy(well, other, int(run[0]), int(run[-1]), len(run), float(difference[edges[begin]])))
    return copies


def _varied(levels: Floats) -> bool:
    return len(np.unique(np.diff(levels).round(6))) >= _VARIETY


def _suspects(course: Courses) -> Ints:
    """(pair, 2): wells with the same changes on the same steps. Hashing finds them without comparing all pairs."""
    moved = course.keep(course.move != 0)
    ticks = np.nan_to_num(moved.move * 1e4).round().astype(np.int64)
    # Sums wrap around, which is all the same to a hash.
    mixed = (ticks + (moved.step << 40)).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    sums = np.cumsum((mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9))
    at = np.flatnonzero(np.arange(len(ticks)) + _WINDOW < moved.stop)
    hashes = sums[at + _WINDOW] - sums[at]
    order = np.argsort(hashes, kind="stable")
    same = np.flatnonzero(hashes[order][1:] == hashes[order][:-1])
    return np.unique(np.stack([moved.well[at[order[same]]], moved.well[at[order[same + 1]]]], axis=1), axis=0)
