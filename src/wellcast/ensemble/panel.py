"""Several models fitted to one cutoff, and asked together."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean
from wellcast.ensemble.tuned import allot
from wellcast.features.windows import Windows
from wellcast.limits import MAX_SILENT_YEARS
from wellcast.models.fitted import Fitted
from wellcast.models.protocol import Model
from wellcast.parallel import Workers
from wellcast.records.cleaning import History

FEWEST_READINGS = 2  # one reading says nothing of how far a level moves
_TASKS_A_WORKER = 16  # for each per-well model and cutoff


class Opinions(NamedTuple):
    levels: Floats  # (model, well, lead); NaN where a model has no forecast
    spread: Floats  # (below or above, well, lead): the expected size of the error, before calibration


@dataclass(frozen=True)
class Panel:
    members: dict[str, Fitted]
    seconds: dict[str, float] = field(default_factory=dict)  # that each took to train; not stored

    def ask(self, history: History, horizon: int) -> Opinions:
        rows = forecastable(history)
        levels, spreads = zip(
            *(member.predict(history, horizon, rows) for member in self.members.values()), strict=True
        )
        spread = known_mean(np.stack(spreads), axis=0).astype(np.float32)
        if (unsized := rows[np.isnan(spread[0, rows, 0])]).size:
            spread[:, unsized] = _rough_spread(history, unsized, horizon)
        return Opinions(np.stack(levels), spread)


def forecastable(history: History) -> Ints:
    """The rows of wells that have readings, and have not been silent for too long."""
    recent = history.silence <= MAX_SILENT_YEARS * history.step.per_year
    return np.flatnonzero(recent & (history.readings >= FEWEST_READINGS))


def fit_panels(
    models: Mapping[str, Model], histories: Sequence[History], horizon: int, seed: int, workers: Workers
) -> list[Panel]:
    """One panel for each history, all trained side by side."""
    models = allot(models, [len(forecastable(history)) for history in histories], workers.count, workers.local)
    keys, tasks = [], []
    parts: list[dict[str, list[Fitted]]] = [{name: [] for name in models} for _ in histories]
    for name, model in models.items():
        for number, history in enumerate(histories):
            if type(model).fit is Model.fit:  # nothing to learn, and not worth sending to a worker
                parts[number][name].append(Fitted.fit(model, history, horizon, seed))
                continue
            for part in _split(history, workers.count * _TASKS_A_WORKER) if model.per_well else [history]:
                keys.append((number, name))
                tasks.append(partial(_timed_fit, model, part, horizon, seed))
    times = [dict.fromkeys(models, 0.0) for _ in histories]
    for (number, name), (fitted, seconds) in zip(keys, workers.run("Training", tasks), strict=True):
        parts[number][name].append(fitted)
        times[number][name] += seconds
    members = [{name: Fitted.join(fits) for name, fits in panel.items()} for panel in parts]
    return list(map(Panel, members, times))


def _timed_fit(model: Model, history: History, horizon: int, seed: int) -> tuple[Fitted, float]:
    began = time.perf_counter()
    return Fitted.fit(model, history, horizon, seed), time.perf_counter() - began


def _split(history: History, most: int) -> list[History]:
    rows = forecastable(history)
    return [history.select(part) for part in np.array_split(rows, np.clip(len(rows), 1, most))]


def _rough_spread(history: History, rows: Ints, horizon: int) -> Floats:
    """From the well's own variability. A record of under two years has shown only a part of that."""
    ahead, span = history.ahead(horizon)[rows], (history.last - history.first)[rows, None]
    past = Windows(history, rows, history.last[rows])
    extent = np.nanmax(history.levels[rows], axis=1, keepdims=True) - np.nanmin(
        history.levels[rows], axis=1, keepdims=True
    )
    young = (span < 2 * history.step.season) | (history.readings[rows, None] < 6)
    # Two readings can agree by luck, so the other wells' moves set a floor.
    moves = np.abs(np.diff(history.levels[:, -5 * history.step.season - 1 :], axis=1))
    usual = np.nan_to_num(known_mean(moves.ravel())) * np.sqrt(ahead) / history.readings[rows, None]
    return np.maximum(past.expected_error(ahead), young * np.maximum(extent * np.sqrt(ahead / span), usual))
