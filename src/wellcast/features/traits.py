"""What kind of well this is and what state it is in, as numbers of about unit size."""

import numpy as np

from wellcast.arrays import Floats, known_mean, known_or, known_quantile
from wellcast.features.windows import Windows, autocorrelation
from wellcast.records.season import harmonics

_STEPS_OF_HABIT = 256


def traits(past: Windows) -> Floats:
    """(window, trait)."""
    size = (past.size(past.yearly_changes) + past.year_scale + past.move_scale) / 2
    reshaping = past.latest_cycle - past.cycle
    levels = [
        past.recent,
        past.trends,
        past.norms / 2,
        known_quantile(past.levels[:, : 8 * past.points + 1], [0.05, 0.5, 0.95]) / 2,
        past.cycle[:, :: max(past.points // 12, 1)],
        reshaping[:, :: max(past.points // 6, 1)],
    ]
    moves = [
        np.diff(past.recent[:, :6], axis=1, prepend=0),
        known_or(np.diff(past.back(np.arange(5)), axis=1), 0),
        past.along(past.cycle, np.array([1, 3])),
    ]
    sizes = np.column_stack([past.move_scale, past.year_scale, past.cycle.std(1), reshaping.std(1)])
    return np.column_stack(
        [
            np.arcsinh(np.column_stack(levels) / size[:, None]),
            np.arcsinh(np.column_stack(moves) / past.move_scale[:, None]),
            np.log((sizes + past.floor[:, None]) / size[:, None]).clip(-4, 4) / 2,
            *_roughness(past),
            *_habits(past),
            *(cycle[:, :2] for cycle in past.restless_seasons),
            np.log(1.002 - past.memory) / 2 + 0.3,
            past.steadiness,
            np.log1p(past.years_on_record) - 2,
            harmonics(past.history.start + past.columns, past.per_year, most=2),
        ]
    )


def _roughness(past: Windows) -> list[Floats]:
    """Whether the well is livelier than usual, and whether its surprises persist and lean to one side."""
    surprise = past.surprises / past.move_scale[:, None]
    tamed, magnitude = np.clip(surprise, -3, 3), np.abs(surprise)
    yearly = np.clip((past.yearly_changes - past.trend[:, None]) / past.year_scale[:, None], -3, 3)
    return [
        np.log(known_or(known_mean(magnitude[:, : max(past.points // 2, 2)]), 0) + 0.05),
        np.log(past.median(magnitude, 5) + 0.05),
        autocorrelation(tamed, known_mean(tamed * tamed), 1),
        autocorrelation(yearly, known_mean(yearly * yearly), past.points),
        np.arcsinh(known_or(known_mean(tamed * magnitude), 0)),
    ]


def _habits(past: Windows) -> list[Floats]:
    """How one step's move has carried into the next few, without thinning: what ARIMA would find."""
    lags = np.arange(min(_STEPS_OF_HABIT, past.lags[-1]))
    moves = -np.diff(past.departures(lags), axis=1)
    usual = known_or(known_mean(np.abs(moves)), 0) + past.floor
    moves = known_or(np.clip(moves / usual[:, None], -4, 4), 0)

    def carried(cause: Floats, lag: int) -> Floats:
        return 2 * np.sum(cause[:, lag:] * moves[:, :-lag], axis=1) / (np.sum(cause * cause, axis=1) + 3)

    return [
        np.log(usual / past.move_scale),
        np.log(np.abs(moves[:, :4]).mean(axis=1) + 0.1),
        *(carried(moves, lag) for lag in (1, 2, 3, 4)),
        *(carried(side, 1) for side in (np.minimum(moves, 0), np.maximum(moves, 0))),
    ]
