"""An LSTM that reads the physical model's states and the drivers, and corrects its level."""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats, padded
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator, standardised, standardiser
from wellcast.records.observed import Observed

_STARTS = 4096


@dataclass(frozen=True)
class SequenceLstm(Simulator):
    units: int = 32
    updates: int = 250
    learning_rate: float = 0.01
    weight_decay: float = 1.0

    def learn(self, basis: Basis, observed: Observed, seed: int) -> State:
        from wellcast.nn.sequences import STRETCH, WARM_UP, initial_weights, stretch_loss
        from wellcast.nn.training import Schedule, train

        rng, scaling = np.random.default_rng(seed), standardiser(basis.features[observed.at])
        series = _series(scaling, basis)
        targets, worth = np.zeros((2, len(series)), np.float32)
        targets[observed.at], worth[observed.at] = basis.unexplained(observed), observed.years
        chances = observed.weights(basis.forcing.per_year)
        starts = rng.choice(observed.at, _STARTS, p=chances / chances.sum()) - rng.integers(WARM_UP, STRETCH, _STARTS)
        data = series, targets, worth, np.clip(starts, 0, len(series) - STRETCH)
        schedule = Schedule(self.updates, self.learning_rate, self.weight_decay, largest_gradient=1.0, annealed=True)
        return train(stretch_loss, initial_weights(series.shape[1], self.units, rng), data, schedule, seed) | scaling

    def simulate(self, state: State, basis: Basis) -> Floats:
        from wellcast.nn.sequences import read_series

        weights = {name: array.astype(np.float32) for name, array in state.items()}
        return basis.corrected(np.asarray(read_series(weights, _series(state, basis)), float)[: len(basis.forcing)])


def _series(scaling: State, basis: Basis) -> Floats:
    return padded(standardised(basis.features, scaling), 512)
