"""The pooled network's inputs: a well's traits, and the courses that its level might take.

Everything is relative to the newest reading and scaled by the well's own variability, so that the inputs
do not depend on the datum or the unit.
"""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints, in_blocks
from wellcast.features.traits import traits
from wellcast.features.windows import Windows
from wellcast.records.cleaning import History

_BLOCK = 1024  # windows at a time, to stay in the processor's cache


class Inputs(NamedTuple):
    traits: Floats  # (window, trait)
    courses: Floats  # (window, lead, course), in units of `scale`; the first is the usual season
    unrest: Floats  # (window, lead, kind): what may make the error larger, or lean to one side
    scale: Floats  # (window, lead)


def describe(history: History, rows: Ints, columns: Ints, ahead: Ints) -> Inputs:
    """`ahead` is (window, lead), in steps."""
    blocks = in_blocks(len(rows), _BLOCK)
    parts = [_describe(Windows(history, rows[block], columns[block]), ahead[block]) for block in blocks]
    return Inputs(*(np.concatenate(arrays, dtype=np.float32) for arrays in zip(*parts, strict=True)))


def _describe(past: Windows, ahead: Ints) -> Inputs:
    years = (ahead / past.per_year).astype(np.float32)
    season, scale = past.along(past.cycle, ahead), past.expected_error(ahead)
    offsets = (past.norms[:, 0] + past.trend / 2, *past.norms.T[[1, 3]], *past.recent.T[[0, 1, 3]])
    forgotten = 1 - np.clip(past.memory[:, :1], 0.05, 0.999) ** (years * past.points / past.memory_lags[0])
    courses = [
        season,
        *(past.along(cycle, ahead) - season for cycle in (past.latest_cycle, past.median_cycle)),
        *(trend[:, None] * years for trend in past.trends.T),
        *(np.broadcast_to(offset[:, None], scale.shape) for offset in offsets),
        (past.steadiness * past.fading_mean(past.anomalies, 8))[:, None] * forgotten,
        scale / (1 + 10 * years),  # a free shift, which at long leads would only learn the training years' weather
    ]
    abruptness = past.restless_seasons[1]
    restless_years = years + past.along(np.cumsum(abruptness, axis=1) - abruptness, ahead) / past.points
    unrest = [
        *(past.along(cycle, ahead) + cycle[:, :1] for cycle in past.restless_seasons),
        np.ones_like(scale),
        np.log(np.maximum(restless_years / years, 0.1)),
        np.arcsinh(season / scale),
        np.arcsinh(np.abs(season) / scale),
        np.log((np.sqrt(past.variance) + past.floor)[:, None] / scale).clip(-2, 3),
    ]
    return Inputs(traits(past), np.stack(courses, axis=-1) / scale[..., None], np.stack(unrest, axis=-1), scale)
