"""Wavelet packets of a well's lagged levels, ranked by a forest, into one stacked LSTM for each lead.

The defaults are the settings of "A maximal overlap discrete wavelet packet transform coupled with an LSTM deep
learning model for improving multilevel groundwater level forecasts". The way of training is ours.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, known_or, padded
from wellcast.features.importance import permutation_importance
from wellcast.features.pacf import pacf, strongest_lags
from wellcast.features.wavelets import boundary_rows, causal_packets, filter_names
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.models.states import as_row
from wellcast.models.validation import Stage, Staged, Validation
from wellcast.records.cleaning import History
from wellcast.records.steps import Step
from wellcast.tuning import Choice, Integer, Space

_STRETCH = 24  # steps that a network reads
_FEWEST_ROWS = 2 * _STRETCH
_DIRECT_LEADS = 6  # have a network each; later ones are reached by feeding those forecasts back
_VALIDATION_SHARE, _CHECKED_ROWS = 0.15, 128
_ROOM = 4096  # rows; padding is never drawn, so it costs nothing, and most records share one compiled shape
_NETWORK = "network."
_STACKS = (
    *((60, 30, 10), (100, 50, 20), (80, 60, 40, 20), (120, 80, 40)),
    *((120, 80, 50, 20), (150, 100, 50), (150, 120, 80, 50), (180, 150, 80)),
)


@dataclass(frozen=True)
class PacketLstm(Model, Staged):
    """The state holds `pacf`, the `lags` (NaN where fewer were significant), each candidate's `importance` as
    (lead, lag, channel), and the networks. Channel 0 is the level itself, and the packets follow.
    """

    per_well = True
    wavelet: str = "fk18"
    level: int = 3
    packets: bool = True  # without them the same network reads the lags alone, on the same rows
    lags: int = 6
    inputs: int = 20
    trees: int = 500
    layers: tuple[int, ...] = (100, 50, 20)
    updates: int = 600
    learning_rate: float = 5e-3

    @property
    def space(self) -> Space:
        if not self.packets:
            return {"layers": Choice(self._stacks)}
        names = [name for name in filter_names(longest=22) if name not in ("db1", "sym2", "sym3")]  # haar, db2, db3
        return {"wavelet": Choice(names), "level": Integer(1, 7), "layers": Choice(self._stacks)}

    def needs(self, step: Step) -> Needs:
        return Needs(readings=_FEWEST_ROWS, span=self._run_up(step) + _FEWEST_ROWS + _DIRECT_LEADS)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        levels, measured = history.record(0)
        partial, centre = pacf(levels, _longest_lag(history.step)), levels[measured].mean()
        lags = strongest_lags(partial, int(measured.sum()), self.lags)
        state = {"pacf": partial, "lags": _filled(lags, self.lags), "centre": np.array(centre)}
        first = boundary_rows(self.wavelet, self.level) + lags[-1] - 1
        candidates, levels, measured = self._candidates(state, levels)[first:], levels[first:], measured[first:]
        state |= {"mean": candidates.mean(axis=0), "spread": candidates.std(axis=0) + 1e-9}
        candidates, fits = (candidates - state["mean"]) / state["spread"], []
        for lead in range(1, min(horizon, _DIRECT_LEADS) + 1):
            rng, known = np.random.default_rng([seed, lead]), measured[lead:]
            importance = self._importance(candidates[:-lead][known], levels[lead:][known], rng)
            inputs = self._selected(candidates[:-lead], importance)
            fits.append({"importance": importance} | self._trained(inputs, levels[lead:] - levels[:-lead], known, rng))
        return state | {name: np.stack([fit[name] for fit in fits]) for name in fits[0]}

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        forecast, needed = np.empty((len(history.wells), horizon)), self._run_up(history.step) + _STRETCH
        for row, ahead in enumerate(history.ahead(horizon)):
            own, levels = {name: array[row] for name, array in state.items()}, history.record(row)[0]
            known = len(levels)
            while len(levels) < known + ahead[-1]:
                levels = np.append(levels, self._next_levels(own, levels[-needed:]))
            forecast[row] = levels[known - 1 + ahead]
        return Prediction(forecast)

    def stages(self, validation: Validation, seed: int) -> Iterator[Stage]:
        """At the deepest level, up to its own, that leaves half the record; and with a tenth of the trees."""
        past, model = validation.pasts[0], replace(self, trees=max(self.trees // 10, 1))
        while model.level > 1 and not model._has_room(past):
            model = replace(model, level=model.level - 1)
        if not model.needs(past.step).met_by(past)[0]:
            raise ValueError("The record is too short for this filter")
        state = as_row(model.fit(past, validation.horizon, seed))
        levels = [model.predict(state, later, validation.horizon).level for later in validation.pasts]
        yield Stage({"level": model.level} if self.packets else {}, np.stack(levels))

    def chosen(self, importance: Floats) -> Ints:
        """The places of the top candidates among a lead's flattened (lag, channel) importances."""
        ranked = np.argsort(-importance.ravel(), kind="stable")[: self.inputs]
        return ranked[~np.isnan(importance.ravel()[ranked])]

    @property
    def _stacks(self) -> tuple[tuple[int, ...], ...]:
        return _STACKS if self.layers in _STACKS else (self.layers, *_STACKS)

    def _run_up(self, step: Step) -> int:
        return boundary_rows(self.wavelet, self.level) + _longest_lag(step)

    def _has_room(self, past: History) -> bool:
        return bool(self.needs(past.step).met_by(past)[0]) and 2 * self._run_up(past.step) <= len(past.record(0)[0])

    def _candidates(self, state: State, levels: Floats) -> Floats:
        """(time, lag, channel). Lag 1 is the reading at that time; NaN where the past is too short, or a lag unused."""
        centred = levels - state["centre"]
        channels = np.vstack([centred, *(causal_packets(centred, self.wavelet, self.level) if self.packets else ())]).T
        times = np.arange(len(levels))[:, None] + 1 - known_or(state["lags"], len(levels) + 1).astype(int)
        return np.where(times[..., None] >= 0, channels[np.maximum(times, 0)], np.nan)

    def _selected(self, candidates: Floats, importance: Floats) -> Floats:
        """(time, input). Columns of zeros make up the number, so that all networks of a size compile once."""
        inputs = candidates.reshape(len(candidates), -1)[:, self.chosen(importance)]
        return np.pad(inputs, ((0, 0), (0, self.inputs - inputs.shape[1])))

    def _importance(self, candidates: Floats, later: Floats, rng: np.random.Generator) -> Floats:
        """(lag, channel), NaN for unused lags. Without packets there is nothing to choose from."""
        importance = 0 * candidates.sum(axis=0)
        if self.packets:
            used, target = ~np.isnan(importance), (later - later.mean()) / (later.std() + 1e-9)
            importance[used] = permutation_importance(candidates[:, used], target, self.trees, rng)
        return importance

    def _trained(self, inputs: Floats, change: Floats, measured: Mask, rng: np.random.Generator) -> State:
        """The network forecasts the change from the latest reading, and stops when the last rows say so."""
        from wellcast.nn.recurrent import initial_weights
        from wellcast.nn.stacked import Rows, read_stretches, stretch_loss
        from wellcast.nn.training import Schedule, Watch, train

        known, stretch, scale = np.flatnonzero(measured), np.arange(_STRETCH), change.std() + 1e-9
        split = max(known[int((1 - _VALIDATION_SHARE) * len(known))], _STRETCH)
        checked = np.linspace(split, known[-1], _CHECKED_ROWS).round().astype(int)
        stretches = inputs[checked + 1 - _STRETCH + stretch[:, None]]

        def error(weights: Any) -> float:
            misses = np.asarray(read_stretches(weights, stretches)) - change[checked] / scale
            return float(np.abs(misses) @ measured[checked])

        dropout = np.resize(np.array([0.4, 0.3], np.float32), len(self.layers))
        arrays = [padded(array, _ROOM) for array in (inputs, change / scale, measured * 1.0)]
        rows = Rows(arrays[0], arrays[1], arrays[2], stretch, int(split), dropout)
        weights = initial_weights([("lstm", units) for units in self.layers], rng, self.inputs)
        schedule = Schedule(self.updates, self.learning_rate, largest_gradient=1.0, annealed=True)
        weights = train(stretch_loss, weights, rows, schedule, int(rng.integers(2**31)), Watch(error, 20, patience=6))
        return {"scale": np.array(scale)} | {_NETWORK + name: array for name, array in weights.items()}

    def _next_levels(self, state: State, levels: Floats) -> Floats:
        from wellcast.nn.stacked import read_stretches

        candidates = (self._candidates(state, levels)[-_STRETCH:] - state["mean"]) / state["spread"]
        networks = {name.removeprefix(_NETWORK): array for name, array in state.items() if name.startswith(_NETWORK)}
        changes = []
        for lead, importance in enumerate(state["importance"]):
            weights = {name: array[lead] for name, array in networks.items()}
            changes.append(read_stretches(weights, self._selected(candidates, importance)))
        return levels[-1] + state["scale"] * np.array(changes, float)


def _longest_lag(step: Step) -> int:
    return min(max(step.season, 8), 52)


def _filled(lags: Ints, count: int) -> Floats:
    return np.pad(lags.astype(float), (0, count - len(lags)), constant_values=np.nan)
