"""One LSTM, GRU or stack of them for each well, projected in closed loop.

The defaults are the settings of "Standalone and Hybrid Deep Learning Approaches for Groundwater Level
Projection in a Drought-Affected Region of Bangladesh".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, padded
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.models.validation import Stage, Staged, Validation
from wellcast.records.cleaning import History
from wellcast.records.steps import Step
from wellcast.tuning import Integer, Real, Space

_WIDTHS = (32, 64, 96, 128, 160, 200)  # that are compiled; a layer is filled up to the next with idle units
_SEARCH_STEPS = 512  # a trial trains on at most this many of the latest steps, or five years if that is more


@dataclass(frozen=True)
class Recurrent(Model, Staged):
    per_well = True
    lstm_units: int = 0  # zero leaves the layer out; with both, the LSTM feeds the GRU
    gru_units: int = 0
    epochs: int = 500
    learning_rate: float = 1e-3

    @property
    def layers(self) -> list[tuple[str, int]]:
        return [(kind, units) for kind, units in (("lstm", self.lstm_units), ("gru", self.gru_units)) if units]

    @property
    def space(self) -> Space:
        """20 to 200 units around the default of 128, and in proportion around any other."""
        sizes = {f"{kind}_units": Integer(max(units * 20 // 128, 1), units * 200 // 128) for kind, units in self.layers}
        return {**sizes, "learning_rate": Real(self.learning_rate / 10, self.learning_rate * 10, log=True)}

    def needs(self, step: Step) -> Needs:
        return Needs(readings=30, span=3 * step.season)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        return next(self._training(*history.record(0), seed, [self.epochs]))

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        forecast = np.empty((len(history.wells), horizon))
        for row, ahead in enumerate(history.ahead(horizon)):
            own, levels = {name: array[row] for name, array in state.items()}, history.record(row)[0]
            forecast[row] = _projected(own, levels, np.array([len(levels) - 1]), ahead[None])[0]
        return Prediction(forecast)

    def stages(self, validation: Validation, seed: int) -> Iterator[Stage]:
        """Every tenth of `epochs`, from a fifth of them to twice as many, read off one training run."""
        history, pasts = validation.history, validation.pasts
        lasts = np.array([past.last[0] for past in pasts]) - history.first[0]
        ahead = np.concatenate([past.ahead(validation.horizon) for past in pasts])
        skipped = max(lasts[0] + 1 - max(_SEARCH_STEPS, 5 * history.step.season), 0)
        levels, measured = history.record(0)
        levels, measured, lasts = levels[skipped:], measured[skipped:], lasts - skipped
        stops = sorted({max(self.epochs * tenths // 10, 1) for tenths in range(2, 21)})
        states = self._training(levels[: lasts[0] + 1], measured[: lasts[0] + 1], seed, stops)
        for epochs, state in zip(stops, states, strict=True):
            yield Stage({"epochs": epochs}, _projected(state, levels, lasts, ahead)[:, None])

    def _training(self, levels: Floats, measured: Mask, seed: int, stops: Sequence[int]) -> Iterator[State]:
        """The state after each number of epochs in `stops`."""
        from wellcast.nn.recurrent import initial_weights, next_step_loss, widened
        from wellcast.nn.training import Schedule, Training

        known = levels[measured] if measured.any() else levels
        centre, scale = known.mean(), max(known.std(), 1e-9)
        weights = initial_weights(self.layers, np.random.default_rng(seed))
        weights = widened(weights, [next((w for w in _WIDTHS if w >= units), units) for _, units in self.layers])
        data = padded((levels - centre) / scale), padded(measured * 1.0)
        training = Training(next_step_loss, weights, data, Schedule(stops[-1], self.learning_rate), seed)
        for stop in stops:
            weights = {name: np.asarray(array) for name, array in training.until(stop).items()}
            yield weights | {"centre": np.array(centre), "scale": np.array(scale)}


def _projected(state: State, levels: Floats, lasts: Ints, ahead: Ints) -> Floats:
    """(origin, lead): the closed loop, `ahead` steps after each of the positions `lasts`."""
    from wellcast.nn.recurrent import closed_loop

    weights = dict(state)
    centre, scale = weights.pop("centre"), weights.pop("scale")
    steps = max(2 ** int(ahead.max() - 1).bit_length(), 64)  # running costs little beside compiling another shape
    course = closed_loop(weights, padded((levels - centre) / scale, 256), lasts, steps)
    return centre + scale * np.take_along_axis(np.asarray(course, float), ahead - 1, axis=1)
