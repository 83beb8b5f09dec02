"""Spikes: readings that leave a well's course and come straight back."""

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, known_or, known_quantile, ratio
from wellcast.records.courses import Courses
from wellcast.records.esd import generalized_esd

_FEWEST_READINGS = 12
_MOST_OUTLIERS = 0.05
# How many local steps a spike must stand out by, for so many steps a year. Between visits that are months apart,
# a flood or a drought has time to come and go.
_STEPS_A_YEAR, _ALONE = (4, 12, 52), (5, 3.3, 2.7)
_IN_PAIRS, _AT_AN_END = 10, 8  # two readings that agree, or one at a record's end, need far more


def find_spikes(levels: Floats, cycle: Floats, season: int) -> Mask:
    """(well, step), as are the levels and their seasonal cycle.

    The generalized ESD test runs on what remains after the season and the line through a reading's two neighbours,
    in units of the local step. Recharge and drawdown fail it too, so an outlier must also have a spike's shape.
    """
    course = Courses.from_grid(levels)
    course = course.keep(course.count >= _FEWEST_READINGS)
    if not course.well.size:
        return np.zeros(levels.shape, bool)
    step, beside_pairs = local_steps(course, 1, 2)
    seasonal = cycle[course.well, course.step]
    pace = course.pace - (seasonal - course.shifted(seasonal, -1)) / np.sqrt(course.gap)
    residual = (pace - course.shifted(pace, 1)) / 2
    samples = course.by_well(ratio(residual, step))
    most = np.ceil(_MOST_OUTLIERS * np.sum(~np.isnan(samples), axis=1)).astype(int) + 1
    outlier = generalized_esd(samples, most).outliers[course.well, np.arange(len(step)) - course.start]

    # A short record gives only a rough idea of its step.
    needed, clear = np.interp(season, _STEPS_A_YEAR, _ALONE) * (1 + 6 / course.count), prominence(course, step, 1)
    alone = outlier & (clear > needed)
    pairs = prominence(course, beside_pairs, 2) > _IN_PAIRS
    spike = alone | pairs | np.roll(pairs, 1)
    spike[spike] = ~_yearly(course, levels, spike, season) & ~_flickers(course, np.flatnonzero(spike))
    return course.on_grid(spike | _wild_ends(course, step, spike), levels.shape)


def find_wild_ends(levels: Floats) -> Mask:
    """(well, step): the part of `find_spikes` that looks at each record's first and last reading."""
    course = Courses.from_grid(levels)
    wild = _wild_ends(course, local_steps(course, 1)[0], np.zeros(len(course.level), bool))
    return course.on_grid(wild & (course.count >= _FEWEST_READINGS), levels.shape)


def local_steps(course: Courses, *widths: int) -> list[Floats]:
    """How far the level usually moves in a step, leaving out the moves into and out of each width of readings.

    It blends the nearest readings, the wider neighbourhood and the whole record.
    """
    size = np.abs(course.pace)
    by_well = course.by_well(size)
    usual = known_quantile(by_well, 0.5)[course.well]
    # A level that rests for long would otherwise make a spike of one mark on the tape.
    resolution = np.fmin.reduce(np.where(by_well > 1e-9, by_well, np.nan), axis=1)[course.well]
    least, steps = np.fmin(resolution, np.abs(course.level) / 100 + 0.01), []
    for width in widths:
        near, wide = (course.running_mean(size, (-reach, -1), (width + 1, width + reach)) for reach in (3, 13))
        steps.append(np.fmax((2 * near + 2 * wide + usual) / 5, least))
    return steps


def prominence(course: Courses, step: Floats, width: int) -> Floats:
    """By how many steps the `width` readings from each one on stand clear of the readings on both sides.

    It is 0 unless the level comes back to where it was: after recharge it falls only part of the way.
    """
    out, back = course.pace, -course.shifted(course.pace, width)
    excess = np.where(out * back > 0, np.minimum(np.abs(out), np.abs(back)), 0)
    clear = known_or(ratio(excess, step), 0)
    at = np.flatnonzero(clear > 2)
    side, steps = np.sign(out[at]), course.step[at + width] - course.step[at - 1]
    carried_on = np.fmax(side * course.move[at - 1] / course.gap[at - 1], 0) * steps
    left = side * (course.level[at + width] - course.level[at - 1]) - carried_on
    clear[at] *= left <= np.maximum(excess[at] / 5, 2.5 * np.sqrt(steps) * step[at])
    return clear


def _yearly(course: Courses, levels: Floats, spike: Mask, season: int) -> Mask:
    """Whether the well does much the same a year earlier or later, as when a pump runs for one month."""
    at = np.flatnonzero(spike)
    padded = np.pad(levels, ((0, 0), (season + 2, season + 2)), constant_values=np.nan)

    def departure(years: int) -> Floats:
        columns = course.step[at, None] + season + 2 + years * season + np.array([0, -2, 2])
        own, *sides = padded[course.well[at, None], columns].T
        return own - np.mean(sides, axis=0)

    likeness = [ratio(departure(years), departure(0)) for years in (-1, 1)]
    return np.fmin(*likeness) > 0.6


def _flickers(course: Courses, at: Ints) -> Mask:
    """Whether the move is no more than the usual one of a level that rests between coarse marks."""
    size = np.abs(course.pace)
    moves = np.where(size > 1e-9, size, np.nan)
    near, far = (course.mean_over(moves, (-reach, -2), (3, reach + 1), at=at) for reach in (26, 200))
    return np.fmax(size[at], size[at + 1]) < 1.5 * known_or(near, far)


def _wild_ends(course: Courses, step: Floats, spike: Mask) -> Mask:
    """A record's end has had no time to come back, so it must outdo every other move."""
    position = np.arange(len(step))
    first, last = position == course.start, position == course.stop - 1
    size = np.where(spike | np.roll(spike, 1), np.nan, np.abs(course.pace))
    own = np.where(first, course.shifted(size, 1), size)
    largest = known_quantile(course.by_well(np.where(last | np.roll(first, 1), np.nan, size)), 1.0)[course.well]
    return (first | last) & (own > _AT_AN_END * step) & (own > 1.5 * largest)
