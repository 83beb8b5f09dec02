"""The pooled network's inputs: a well's traits, and the courses that its level might take.

Everything is relative to the newest reading and scaled by the well's own variability, so that the inputs
do not depend on the datum or the unit.
"""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean, known_or, known_quantile, ratio
from wellcast.features.windows import YEARS, Windows
from wellcast.records.cleaning import History
from wellcast.records.season import harmonics

_RECENT_LAGS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 13])
_BLOCK = 1024  # windows at a time, to stay in the processor's cache


class Inputs(NamedTuple):
    traits: Floats  # (window, trait)
    courses: Floats  # (window, lead, course), in units of `scale`; the first is the usual season
    scale: Floats  # (window, lead)


def describe(history: History, rows: Ints, columns: Ints, ahead: Ints) -> Inputs:
    """`ahead` is (window, lead), in steps."""
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(rows), _BLOCK)]
    parts = [_describe(Windows(history, rows[block], columns[block]), ahead[block]) for block in blocks]
    return Inputs(*(np.concatenate(arrays, dtype=np.float32) for arrays in zip(*parts, strict=True)))


def _describe(past: Windows, ahead: Ints) -> Inputs:
    years = (ahead / past.per_year).astype(np.float32)
    trends = np.column_stack([past.median(past.yearly_changes, span) for span in (0.5, 2, 5, YEARS)])
    norms = np.column_stack(
        [past.median(past.anomalies, span) for span in (max(1, 2 / past.points), 3, 6, YEARS)]
    )
    recent = past.back(_RECENT_LAGS) - past.along(past.cycle, -_RECENT_LAGS)
    recent = known_or(recent + past.trend[:, None] * _RECENT_LAGS / past.per_year, 0)
    latest_cycle, typical_cycle = past.mean_cycle(half_life=1.4), past.median_cycle(years=10)

    variance = known_mean((past.anomalies - known_mean(past.anomalies)[:, None]) ** 2)
    spans = (max(past.points // 6, 1), max(past.points // 2, 1), past.points, 3 * past.points)
    memory = np.column_stack([_autocorrelation(past.anomalies, variance, span) for span in spans])
    on_record = np.sum(~np.isnan(past.levels), axis=1) / past.points
    steadiness = np.clip(1 - np.abs(trends[:, -1]) * on_record / (4 * np.sqrt(variance) + past.floor), 0, 1)
    forgotten = 1 - np.clip(memory[:, :1], 0.05, 0.999) ** (years * past.points / spans[0])

    season, scale = past.along(past.cycle, ahead), past.expected_error(ahead)
    offsets = (norms[:, 0] + past.trend / 2, norms[:, 1], norms[:, 3], *recent.T[[0, 1, 3]])
    courses = [
        season,
        *(past.along(cycle, ahead) - season for cycle in (latest_cycle, typical_cycle)),
        *(trend[:, None] * years for trend in trends.T),
        *(np.broadcast_to(offset[:, None], scale.shape) for offset in offsets),
        (steadiness * past.fading_mean(past.anomalies, 8))[:, None] * forgotten,
        scale,
    ]

    size = (past.fading_mean(np.abs(past.yearly_changes), 2.5) + past.year_scale + past.move_scale) / 2
    in_level_units = np.column_stack(
        [
            recent,
            trends,
            norms / 2,
            known_quantile(past.levels[:, : 8 * past.points + 1], [0.05, 0.5, 0.95]) / 2,
            past.cycle[:, :: max(past.points // 12, 1)],
            (latest_cycle - past.cycle)[:, :: max(past.points // 6, 1)],
        ]
    )
    sizes = np.column_stack(
        [past.move_scale, past.year_scale, past.cycle.std(1), (past.cycle - latest_cycle).std(1)]
    )
    traits = [
        np.arcsinh(in_level_units / size[:, None]),
        np.arcsinh(np.diff(recent[:, :6], axis=1, prepend=0) / past.move_scale[:, None]),
        np.log((sizes + past.floor[:, None]) / size[:, None]).clip(-4, 4) / 2,
        _roughness(past),
        np.log(1.002 - memory) / 2 + 0.3,
        steadiness,
        np.log1p(on_record) - 2,
        harmonics(past.history.start + past.columns, past.per_year, most=2),
    ]
    return Inputs(np.column_stack(traits), np.stack(courses, axis=-1) / scale[..., None], scale)


def _autocorrelation(series: Floats, variance: Floats, lag: int) -> Floats:
    return np.clip(
        known_or(1 - ratio(known_mean((series[:, lag:] - series[:, :-lag]) ** 2), 2 * variance), 1), -1, 1
    )


def _roughness(past: Windows) -> Floats:
    """Whether the well is livelier than usual, and whether its surprises persist and lean to one side."""
    surprise = past.surprises / past.move_scale[:, None]
    tamed, magnitude = np.clip(surprise, -3, 3), np.abs(surprise)
    yearly = np.clip((past.yearly_changes - past.trend[:, None]) / past.year_scale[:, None], -3, 3)
    lately = known_or(known_mean(magnitude[:, : max(past.points // 2, 2)]), 0)
    return np.column_stack(
        [
            np.log(lately + 0.05),
            np.log(past.median(magnitude, 5) + 0.05),
            _autocorrelation(tamed, known_mean(tamed * tamed), 1),
            _autocorrelation(yearly, known_mean(yearly * yearly), past.points),
            np.arcsinh(known_or(known_mean(tamed * magnitude), 0)),
        ]
    )
