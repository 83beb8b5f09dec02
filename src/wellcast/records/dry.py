"""Dry wells. Dry means that the water is at least as deep as the bottom: a bound, and never a recovery."""

import numpy as np

from wellcast.arrays import Floats, Mask, known_mean, known_or
from wellcast.limits import MAX_SILENT_YEARS
from wellcast.records.courses import Courses
from wellcast.records.network import Network
from wellcast.records.steps import Step

_CODES_TO_SUSPECT = 3


DRIER = {"depth": 1, "head": -1, None: 0}  # by direction: the sign of a change towards less water


def drier_sign(direction: str | None, levels: Floats, dry: Mask) -> float:
    """+1 if larger numbers are drier, -1 if smaller. Unless stated, the readings next to dry visits show it."""
    if direction:
        return DRIER[direction]
    if not dry.any():
        return 0.0
    beside = np.zeros_like(dry)
    beside[:, :-1] |= dry[:, 1:]
    beside[:, 1:] |= dry[:, :-1]
    return float(np.sign(np.nansum(np.sign(levels - known_mean(levels)[:, None])[beside])))


def dry_bounds(levels: Floats, dry: Mask, flat: Mask, written: Floats, sign: float) -> Floats:
    """(well, step): the level that the water lay beyond at each dry step, and NaN at other steps.

    It is the bottom, if that was `written` down with the remark. Otherwise the well reaches at least as far as the
    driest level that had been measured in it. A flat line at that level is the bottom too, or a sensor in the air.
    """
    driest = sign * np.fmax.accumulate(sign * levels, axis=1)
    return np.where(dry | (flat & (sign * written >= sign * driest)), known_or(written, driest), np.nan)


def last_dry_levels(levels: Floats, cycle: Floats, bounds: Floats, sign: float, step: Step) -> Floats:
    """(well, step): where a well was dry at its last visit, the level to forecast from; NaN elsewhere.

    It is the bound, or beyond it if the season and the last three years' decline would have carried the water further.
    """
    anchors, visited = np.full(levels.shape, np.nan), ~np.isnan(levels) | ~np.isnan(bounds)
    last_visit = levels.shape[1] - 1 - visited[:, ::-1].argmax(axis=1)
    for row in np.flatnonzero(~np.isnan(bounds[np.arange(len(levels)), last_visit])):
        steps, end = np.flatnonzero(~np.isnan(levels[row])), last_visit[row]
        if steps.size and end - steps[-1] <= MAX_SILENT_YEARS * step.per_year:
            recent = sign * levels[row, max(steps[-1] - 4 * step.season + 1, 0) : steps[-1] + 1]
            decline = known_or(known_mean(recent[step.season :] - recent[: -step.season]), 0) / step.season
            carried = recent[-1] + decline * (end - steps[-1]) + sign * (cycle[row, end] - cycle[row, steps[-1]])
            anchors[row, end] = sign * max(sign * bounds[row, end], carried)
    return anchors


def probably_dry(network: Network, coded: Mask, valid: Mask, direction: str | None) -> Mask:
    """The missing-value codes that end a record, if it had just reached its driest level."""
    real = Courses(network.well, network.index, network.level).keep(valid)
    ends = np.flatnonzero(np.arange(len(real.well)) == real.stop - 1)
    ranks = np.bincount(real.well, real.level <= real.level[real.stop - 1])[real.well[ends]] / real.count[ends]
    # Unless the file says otherwise, zero for "no water" is a habit of tables of depths.
    driest = (ranks <= 0.05 if direction == "head" else ranks >= 0.95) & (real.count[ends] >= 12)
    since = np.full(len(network.wells), np.iinfo(np.int64).max)
    since[real.well[ends[driest]]] = real.step[ends[driest]]
    trailing = coded & (network.index > since[network.well])
    return trailing & (np.bincount(network.well, trailing)[network.well] >= _CODES_TO_SUSPECT)
