"""One LSTM, GRU or stack of them for each well, projected in closed loop.

The defaults are the settings of "Standalone and Hybrid Deep Learning Approaches for Groundwater Level
Projection in a Drought-Affected Region of Bangladesh".
"""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.records.cleaning import History
from wellcast.records.steps import Step


@dataclass(frozen=True)
class Recurrent(Model):
    per_well = True
    lstm_units: int = 0  # zero leaves the layer out; with both, the LSTM feeds the GRU
    gru_units: int = 0
    epochs: int = 500
    learning_rate: float = 1e-3

    @property
    def layers(self) -> list[tuple[str, int]]:
        return [(kind, units) for kind, units in (("lstm", self.lstm_units), ("gru", self.gru_units)) if units]

    def needs(self, step: Step) -> Needs:
        return Needs(readings=30, span=3 * step.season)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        from wellcast.nn.recurrent import initial_weights, next_step_loss
        from wellcast.nn.training import Schedule, train

        levels, measured = history.record(0)
        centre, scale = levels[measured].mean(), max(levels[measured].std(), 1e-9)
        data = _padded((levels - centre) / scale, len(levels), 0), _padded(measured * 1.0, len(levels), 0)
        weights = initial_weights(self.layers, np.random.default_rng(seed))
        weights = train(next_step_loss, weights, data, Schedule(self.epochs, self.learning_rate), seed)
        return weights | {"centre": np.array(centre), "scale": np.array(scale)}

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        from wellcast.nn.recurrent import closed_loop

        forecast = np.empty((len(history.wells), horizon))
        for row, ahead in enumerate(history.ahead(horizon)):
            weights, levels = {name: array[row] for name, array in state.items()}, history.record(row)[0]
            centre, scale = weights.pop("centre"), weights.pop("scale")
            series = closed_loop(weights, _padded((levels - centre) / scale, len(levels) + ahead[-1], np.nan))
            forecast[row] = centre + scale * np.asarray(series, float)[len(levels) - 1 + ahead]
        return Prediction(forecast)


def _padded(series: Floats, length: int, filler: float) -> Floats:
    """At least `length` long, and one of few lengths, since each takes a second to compile."""
    unit = max(2 ** (int(length).bit_length() - 3), 64)
    return np.pad(series, (0, -(-length // unit) * unit - len(series)), constant_values=filler).astype(np.float32)
