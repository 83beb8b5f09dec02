"""Flat lines: a stuck sensor, or a reading that was carried forward without a visit."""

import numpy as np

from wellcast.arrays import Floats, Mask, known_or
from wellcast.records.courses import Courses
from wellcast.records.steps import Step

_CHANCE = 1e-4  # of such a run anywhere in the record
_NATURAL_RESTS = 3
_LONGEST_YEARS = 3


def find_flat_lines(levels: Floats, step: Step) -> Mask:
    """(well, step): the repeats in runs of one value that are too long for chance. The first reading stays."""
    course = Courses.from_grid(levels)
    begins = course.move != 0
    runs = course.keep(begins)
    length = np.diff(np.flatnonzero(begins), append=len(begins))
    long = np.flatnonzero(length >= (10 if step.per_year > 24 else 6))

    # A level that moves by one mark of the tape at a time repeats often, and rests long at its turning points.
    repeats = known_or(runs.mean_over((length > 1) * 1.0, (-8, -1), (1, 8), at=long), 0)
    chance = runs.count[long] * np.minimum(0.1 + 1.2 * repeats, 0.9) ** (length[long] - 1.0)
    # Zero is the ground or the top of the pipe, and a level that a well keeps resting on is a drain or an overflow.
    _, same, rests = np.unique(runs.well[long] + 1j * runs.level[long], return_inverse=True, return_counts=True)
    stuck = np.zeros(len(length), bool)
    stuck[long] = (chance < _CHANCE) & (rests[same] < _NATURAL_RESTS) & (runs.level[long] != 0)
    flat = np.repeat(stuck & (runs.count > 1), length) & ~begins
    # After years of one value nothing better is known, and the well would otherwise count as abandoned.
    lasted = course.step - np.repeat(runs.step, length)
    flat &= (np.arange(len(flat)) < course.stop - 1) | (lasted < _LONGEST_YEARS * step.per_year)
    return course.on_grid(flat, levels.shape)
