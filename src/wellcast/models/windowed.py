"""One network a well on windows of its drivers.

The defaults are the settings of "Application of a Hybrid CNN-LSTM Model for Groundwater Level Forecasting in
Arid Regions: A Case Study from the Tailan River Basin".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wellcast.arrays import Floats, Ints, known_or, padded, padded_length
from wellcast.features.memories import lagged_inputs
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator, standardised, standardiser
from wellcast.records.observed import Observed

_ENDS, _VALIDATED_SHARE, _MOST_VALIDATED = 8192, 0.15, 256
_LOOPS, _LOOP_STEPS = 8, 64


@dataclass(frozen=True)
class Windowed(Simulator):
    """A simulation sees no past levels. A forecast does, and feeds its own back."""

    kind: str = "cnn-lstm"  # or "lstm", or "rnn"
    units: int = 64
    updates: int = 2000  # at most
    learning_rate: float = 1e-4
    weight_decay: float = 1e-5

    def learn(self, basis: Basis, observed: Observed, seed: int) -> State:
        return self._trained(lagged_inputs(basis.forcing), basis, observed, seed)

    def simulate(self, state: State, basis: Basis) -> Floats:
        from wellcast.nn.windowed import outputs_at

        inputs = lagged_inputs(basis.forcing)
        return _in_unit(outputs_at(_weights(state), _series(inputs, state), np.arange(len(inputs))), basis)

    def learn_to_project(self, basis: Basis, observed: Observed, levels: Floats, seed: int) -> State:
        return self._trained(_with_levels(basis, levels), basis, observed, seed)

    def project(self, state: State, futures: Sequence[Basis], observed: Observed, levels: Floats) -> Floats:
        from wellcast.nn.windowed import WINDOW, closed_loop

        steps = len(futures[0].forcing) - len(levels)
        series = np.stack([standardised(_with_levels(basis, levels), state) for basis in futures], axis=1)
        # The padding at the end keeps to few lengths, and what is predicted for it is dropped.
        length = padded_length(steps)
        rows = np.clip(np.arange(len(levels) - WINDOW, len(levels) + length), 0, len(series) - 1)
        return _in_unit(np.asarray(closed_loop(_weights(state), series[rows], length), float)[:steps].T, futures[0])

    def _trained(self, inputs: Floats, basis: Basis, observed: Observed, seed: int) -> State:
        """The latest readings are kept aside, to cut the learning rate on a plateau and to stop."""
        from wellcast.nn.training import Schedule, Watch, train
        from wellcast.nn.windowed import carrying, huber_loss, initial_weights

        rng, aquifer, scaling = np.random.default_rng(seed), basis.aquifer, standardiser(inputs[observed.at])
        weights = initial_weights(self.kind, inputs.shape[1], self.units, rng)
        if inputs.shape[1] > lagged_inputs(basis.forcing).shape[1]:
            weights = carrying(weights)
            scaling["input_centre"][-1], scaling["input_size"][-1] = 0, 1  # as the outputs that are fed back
        series = _series(inputs, scaling)
        targets = np.zeros(len(series), np.float32)
        targets[observed.at] = (observed.level - aquifer.centre) / aquifer.spread
        split = min(round(len(observed) * (1 - _VALIDATED_SHARE)), len(observed) - 1)
        ends = rng.choice(observed.at[:split], _ENDS, p=observed.years[:split] / observed.years[:split].sum())
        error = _closed_loop_error if "carry" in weights else _open_error
        watch = Watch(partial(error, series, targets, observed.at[split:]), 50, patience=8, plateau=3)
        schedule = Schedule(self.updates, self.learning_rate, self.weight_decay, largest_gradient=1.0)
        return train(huber_loss, weights, (series, targets, ends), schedule, seed, watch) | scaling


def _open_error(series: Floats, targets: Floats, held: Ints, weights: Any) -> float:
    from wellcast.nn.windowed import outputs_at

    held = held[:: -(-len(held) // _MOST_VALIDATED)]
    return float(np.mean((outputs_at(weights, series, held) - targets[held]) ** 2))


def _closed_loop_error(series: Floats, targets: Floats, held: Ints, weights: Any) -> float:
    """A network can get better one step ahead and yet drift further over many, so it is judged as it will be used."""
    from wellcast.nn.windowed import WINDOW, closed_loop

    firsts = held[np.arange(_LOOPS) * len(held) // _LOOPS]
    steps = firsts + np.arange(-WINDOW, _LOOP_STEPS)[:, None]
    rows, scored = np.clip(steps, 0, len(series) - 1), np.isin(steps[WINDOW:], held)
    errors = np.asarray(closed_loop(weights, series[rows], _LOOP_STEPS)) - targets[rows[WINDOW:]]
    return float(np.mean(errors[scored] ** 2))


def _with_levels(basis: Basis, levels: Floats) -> Floats:
    """With the level of the step before as the last input."""
    before = np.pad(levels, (1, len(basis.forcing)), constant_values=np.nan)[: len(basis.forcing)]
    scaled = known_or((before - basis.aquifer.centre) / basis.aquifer.spread, 0)
    return np.column_stack([lagged_inputs(basis.forcing), scaled])


def _series(inputs: Floats, scaling: State) -> Floats:
    return padded(standardised(inputs, scaling), 4096)


def _weights(state: State) -> dict[str, Any]:
    return {name: array.astype(np.float32) for name, array in state.items()}


def _in_unit(outputs: Floats, basis: Basis) -> Floats:
    return basis.aquifer.centre + basis.aquifer.spread * outputs
