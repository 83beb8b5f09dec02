"""Range checks: readings that cannot be water levels. Only these are taken from the truth in a score."""

from enum import IntEnum

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask, known_or, known_quantile, ratio
from wellcast.records.courses import Courses
from wellcast.records.neighbours import nearest_readings
from wellcast.records.network import Network, Remark

_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 99999, 999999, 9999999)
_CODES = (0, -777, -888, -7777, -8888, -32767, -32768, *_NINES, *(-nines for nines in _NINES))
_LARGEST_LEVEL = 1e7  # no height on Earth reaches this, even in millimetres


class Verdict(IntEnum):
    VALID = 0
    MISSING_CODE = 1
    IMPOSSIBLE = 2
    OUT_OF_RANGE = 3
    DECIMAL_SLIP = 4
    FLIPPED_SIGN = 5  # usable, once its sign is put right
    DRY = 6
    REJECTED = 7
    OVERRULED = 8


def check_ranges(network: Network, valid_range: tuple[float, float] | None = None) -> Ints:
    """A `Verdict` for each reading."""
    verdict = np.zeros(len(network.level), np.int8)
    verdict[np.abs(network.level) > _LARGEST_LEVEL] = Verdict.IMPOSSIBLE
    if valid_range:
        verdict[(network.level < valid_range[0]) | (network.level > valid_range[1])] = Verdict.OUT_OF_RANGE
    verdict[network.remark == Remark.REJECTED] = Verdict.REJECTED
    verdict[network.remark == Remark.DRY] = Verdict.DRY
    suspect = np.isin(network.level, _CODES) & (verdict == Verdict.VALID)
    plain = ~suspect & (verdict == Verdict.VALID)
    course = Courses(network.well, network.index, network.level).keep(plain)
    flipped = _flipped(course)
    course = Courses(course.well, course.step, np.where(flipped, -course.level, course.level))
    verdicts = [Verdict.DECIMAL_SLIP, Verdict.IMPOSSIBLE, Verdict.FLIPPED_SIGN]
    verdict[plain] = np.select([_slipped(course), _impossible(course), flipped], verdicts)
    verdict[suspect] = Verdict.MISSING_CODE * _out_of_place(network, suspect, plain & (verdict == Verdict.VALID))
    return verdict


def _around(course: Courses, at: Ints) -> Floats:
    return nearest_readings(course.well, course.level, course.well[at], at - 1, at + 1, reach=3)


def _flipped(course: Courses) -> Mask:
    """Runs with the well's rarer sign, entered and left by leaps across zero that mirror the level."""
    before = course.shifted(course.level, -1)
    crosses = before * course.level < 0
    if not crosses.any():
        return crosses
    at, mismatch = np.flatnonzero(crosses), np.abs(np.abs(course.level) - np.abs(before))
    usual, leap, mirrored = course.mean_over(mismatch, (-10, 10), at=at), np.abs(course.move[at]), crosses.copy()
    mirrored[at] = (leap > 8 * usual) & (mismatch[at] <= np.maximum(3 * usual, leap / 10))
    if not mirrored.any():
        return mirrored
    run = np.cumsum(crosses | np.isnan(before))
    walked = np.isin(run, [run[crosses & ~mirrored], run[crosses & ~mirrored] - 1])
    # A level that often walks across zero will sometimes mirror itself by chance.
    by_leaps = np.bincount(course.well, crosses * (mirrored - 0.5))[course.well] >= 0
    return (course.level * np.bincount(course.well, np.sign(course.level))[course.well] < 0) & by_leaps & ~walked


def _slipped(course: Courses) -> Mask:
    """Ten, a hundred or a thousand times the readings around it, or as many times less."""
    large = np.abs(course.move) > 0.8 * np.maximum(np.abs(course.level), np.abs(course.level - course.move))
    at = np.flatnonzero((large | np.roll(large, -1)) & (course.count >= 5))
    low, middle, high = known_quantile(_around(course, at), [0.2, 0.5, 0.8]).T
    factor = ratio(course.level[at], middle)
    power = np.round(np.log10(np.where(factor > 0, factor, np.nan)))
    close = np.abs(factor / 10**power - 1) < np.maximum(0.06, ratio(high - low, np.abs(middle)))
    # Where the level swings by a good share of itself, a tenth of it may be a real reading.
    usual = course.mean_over(np.minimum(np.abs(course.move), np.abs(course.level)), (-12, -1), (2, 13), at=at)
    steady = np.abs(course.level[at] - middle) > 8 * np.fmax(high - low, usual)
    slipped = np.zeros(len(large), bool)
    slipped[at] = (power != 0) & (np.abs(power) <= 3) & close & steady & (np.abs(middle) >= 0.1)
    return slipped


def _impossible(course: Courses) -> Mask:
    """Off by ten times the well's range and by half its level."""
    well, level = course.well, course.level
    quantiles = pd.Series(level).groupby(well).quantile(np.array([0.1, 0.5, 0.9]), "nearest").to_numpy()
    low, middle, high = np.repeat(quantiles.reshape(-1, 3).T, course.count[course.firsts], axis=1)
    limit = np.maximum(10 * (high - low), np.abs(middle) * np.where(course.count >= 20, 0.5, 5))
    far = np.flatnonzero((np.abs(level - middle) > limit) & (high > low))
    # A level that stays out there is a new datum or a real change.
    impossible = np.zeros(len(level), bool)
    impossible[far] = np.abs(level[far] - known_quantile(_around(course, far), 0.5)) > limit[far]
    return impossible


def _out_of_place(network: Network, suspect: Mask, trusted: Mask) -> Mask:
    """Zero or 999 is a level only if the readings around it come close to that value."""
    after = np.cumsum(trusted.astype(int))[suspect]
    reach = int(np.clip(network.calendar.step.season, 6, 26))
    well, level = network.well[suspect], network.level[suspect]
    around, beside = (
        nearest_readings(network.well[trusted], network.level[trusted], well, after - 1, after, each)
        for each in (reach, 1)
    )
    low, high = known_quantile(around, [0.05, 0.95]).T
    # The range alone would take in any value if a datum shift lay among these readings.
    slack = np.minimum((high - low) / 4, 4 * known_or(known_quantile(np.abs(np.diff(around)), 0.75), np.inf))
    closest, next_to = (np.fmin.reduce(np.abs(a - level[:, None]), axis=1, initial=np.inf) for a in (around, beside))
    # A level that really rests at zero for a year or more is seen to get there.
    _, run, length = np.unique(after + 1j * well, return_inverse=True, return_counts=True)
    distance = np.where(length[run] > max(network.calendar.step.season, 3), next_to, closest)
    return ~((distance <= np.fmax(slack, 0.03)) | ((low <= level) & (level <= high)))
