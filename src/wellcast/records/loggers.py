"""What the many readings within one step show, that the step's median does not."""

import numpy as np

from wellcast.arrays import Floats, Mask
from wellcast.records.courses import Courses
from wellcast.records.network import Network
from wellcast.records.spikes import local_steps, prominence

_STRAY = 20  # local steps; a pump that starts or a tape that is lowered moves a logger by less


def reached_gradually(readings: Network, levels: Floats) -> Mask:
    """(well, step): where the level got there in several smaller moves, or within its noise, as no fault does."""
    firsts = np.flatnonzero(np.diff(readings.cell, prepend=-1))
    if len(firsts) == len(readings.level):
        return np.zeros(levels.shape, bool)
    moves = np.abs(np.diff(readings.level, prepend=0)) * (np.diff(readings.well, prepend=-1) == 0)
    course, largest = Courses.from_grid(levels), np.maximum.reduceat(moves, firsts)
    count, move = np.diff(firsts, append=len(moves)), np.abs(course.move)
    in_the_noise = (count >= 12) & (move < 3 * np.add.reduceat(moves, firsts) / count)
    return course.on_grid(in_the_noise | (move > 1.5 * np.maximum(largest, course.shifted(largest, -1))), levels.shape)


def find_strays(readings: Network) -> Mask:
    """For each reading, whether it is a spike among the others of its step."""
    cell = readings.cell
    strays = np.bincount(cell)[cell] >= 3
    if strays.any():
        course = Courses(readings.well[strays], np.arange(strays.sum()), readings.level[strays])
        strays[strays] = prominence(course, local_steps(course, 1)[0], 1) > _STRAY
    return strays
