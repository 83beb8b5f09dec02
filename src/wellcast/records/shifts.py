"""Datum shifts: a well's level jumps between two readings and carries on as before."""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, known_or, known_quantile
from wellcast.records.courses import Courses
from wellcast.records.steps import Step

_SWINGS = 1.5  # how many of the well's yearly ranges a jump must exceed
_TO_A_KNOWN_LEVEL = 1.75  # times as many for a jump back to where the well has been, as after a very wet year
_MOST_ALIKE = 4  # more jumps than this of a similar size are the well's habit, as with seasonal pumping
_TO_CONFIRM = 2  # readings on the new datum
_SHORT_GAP, _LONGEST_OFFSET = 2, 3  # years


class Shifts(NamedTuple):
    """Both are (well, step), and 0 where there is nothing to report."""

    jumps: Floats  # at the first reading on each new datum
    offsets: Floats  # for readings that left the datum for a while and came back to it

    @property
    def touched(self) -> Mask:
        return (self.jumps != 0) | (self.offsets != 0)

    @property
    def correction(self) -> Floats:
        """What to add to each level to put it on the well's latest datum."""
        return self.jumps.sum(axis=1, keepdims=True) - np.cumsum(self.jumps, axis=1) - self.offsets


def find_shifts(levels: Floats, cycle: Floats, step: Step, gradual: Mask, trusted: Mask, declared: Mask) -> Shifts:
    """All arrays are (well, step). The user vouches for `trusted` steps, and knows of shifts at `declared` ones."""
    course = Courses.from_grid(levels - cycle)
    if not course.well.size:
        return Shifts(np.zeros(levels.shape), np.zeros(levels.shape))
    drift = known_or(known_quantile(course.by_well(course.move / course.gap), 0.5), 0)[course.well]
    jump = known_or(course.move - drift * course.gap, 0)
    # Across a gap, a level that merely stayed where it was has not jumped.
    moved = (np.abs(course.move) > 0.7 * np.abs(jump)) & ~gradual[course.well, course.step]
    at = np.flatnonzero(_sudden(course, jump, step) & moved)
    swing = _yearly_range(course, jump, at, cycle, step)
    needed = swing.copy()
    needed[at] *= _swings_needed(course, at, step)
    at = at[np.abs(jump[at]) > needed[at]]
    for _ in range(2):  # a jump that only lasted by virtue of a rejected one goes too
        at = at[_lasting(course, jump, at, swing[at], step)]

    vouched = trusted[course.well, course.step]
    leaves, returns = _paired(course, jump, at, step)
    edges = np.zeros(len(jump))
    size = (jump[leaves] - jump[returns]) / 2 * ~vouched[leaves]
    edges[leaves], edges[returns] = size, -size
    offsets = np.where(vouched, 0, np.cumsum(edges).round(9))
    at = np.setdiff1d(at, [leaves, returns])
    at = at[~_seen_before(course, at) | (np.abs(jump[at]) > _TO_A_KNOWN_LEVEL * needed[at])]
    shift = np.isin(np.arange(len(jump)), at) & ~vouched
    shift |= declared[course.well, course.step] & (edges == 0)
    return Shifts(course.on_grid(jump * shift, levels.shape), course.on_grid(offsets, levels.shape))


def _sudden(course: Courses, jump: Floats, step: Step) -> Mask:
    """Far beyond the well's other moves, and all at once: drawdown and recharge take several steps."""
    size = np.abs(jump)
    ordered = -np.sort(-course.by_well(size), axis=1)
    rival = ordered[:, min(_MOST_ALIKE, ordered.shape[1] - 1)][course.well]
    usual = known_quantile(ordered, 0.5)[course.well]
    beside = np.fmax(np.abs(course.shifted(jump, -1)), np.abs(course.shifted(jump, 1)))
    confirmed = course.stop - np.arange(len(jump)) >= _TO_CONFIRM
    margin = 1.5 if step.per_year >= 12 else 3  # between seasonal visits, one wet monsoon can fill an aquifer
    return (size > margin * rival) & (size > 8 * usual) & (size > 3 * beside) & confirmed & (course.count >= 12)


def _swings_needed(course: Courses, at: Ints, step: Step) -> Floats:
    """More after a gap, in which the level may really have moved, and more while only two readings bear it out."""
    unseen = (course.gap[at] - 1) / step.per_year
    needed = np.where(unseen < _SHORT_GAP, _SWINGS + np.minimum(unseen, 1), 4 * unseen)
    return needed * np.where(course.stop[at] - at > _TO_CONFIRM, 1, 2)


def _yearly_range(course: Courses, jump: Floats, at: Ints, cycle: Floats, step: Step) -> Floats:
    """The median range of the well's level within a year, once the jumps `at` are taken out."""
    levelled = course.level + cycle[course.well, course.step] - np.cumsum(jump * np.isin(np.arange(len(jump)), at))
    span = max(step.season, 4)
    year = (course.step - course.step[course.start]) // span
    starts = np.flatnonzero(np.append(True, (np.diff(year) != 0) | (np.diff(course.well) != 0)))
    ranges = np.maximum.reduceat(levelled, starts) - np.minimum.reduceat(levelled, starts)
    years, readings = Courses(course.well[starts], year[starts], ranges), np.diff(starts, append=len(year)) * 1.0
    # A year with few readings understates the range.
    full = readings >= known_quantile(years.by_well(readings), 1.0)[years.well] / 2
    return known_quantile(years.by_well(np.where(full, ranges, np.nan)), 0.5)[course.well]


def _lasting(course: Courses, jump: Floats, at: Ints, swing: Floats, step: Step) -> Mask:
    """Apart from the jump, the level stays about where it was. Recharge drains away, and drawdown goes on."""
    rest = np.cumsum(np.where(np.isin(np.arange(len(jump)), at), 0, jump))
    year = max(step.season, 4)
    after = np.minimum(course.stop[at] - at - 1, year)
    before = np.minimum(at - course.start[at], year)
    later, earlier = (course.mean_over(rest, span, at=at) for span in ((after // 2, after), (-before, -before // 2)))
    since, until = (np.maximum(1.3 * swing * share, np.abs(jump[at]) / 8) for share in (np.sqrt(after / year), 1))
    undone = (earlier - later) / jump[at] > 0.5
    return (np.abs(later - rest[at]) <= since) & (np.abs(rest[at] - earlier) <= 1.5 * until) & ~undone


def _seen_before(course: Courses, at: Ints) -> Mask:
    """Whether each of these readings lies within the range of its well's earlier ones."""
    edges = np.stack([course.start[at], at], axis=1).ravel()
    low, high = (extreme.reduceat(course.level, edges)[::2] for extreme in (np.minimum, np.maximum))
    return (low <= course.level[at]) & (course.level[at] <= high)


def _paired(course: Courses, jump: Floats, at: Ints, step: Step) -> tuple[Ints, Ints]:
    """The jumps that the next one undoes, and those next ones."""
    one, other = at[:-1], at[1:]
    undone = (course.well[one] == course.well[other]) & (np.abs(jump[one] + jump[other]) < np.abs(jump[one]) / 3)
    undone &= course.step[other] - course.step[one] <= _LONGEST_OFFSET * step.per_year
    for number in np.flatnonzero(undone[:-1]):
        undone[number + 1] &= ~undone[number]
    return one[undone], other[undone]
