"""Stacked LSTM and GRU layers under a one-unit head, with one bias a gate.

Layer i has the weights `i.input` (inputs, gates * units), `i.hidden` (units, gates * units) and `i.bias`.
Four gates make it an LSTM, three a GRU.
"""

from collections.abc import Callable, Sequence
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

from wellcast.arrays import Floats
from wellcast.nn.training import Weights

_GATES = {"lstm": 4, "gru": 3}
State = tuple[jax.Array, ...]  # the layer's output first
Cell = Callable[[State, jax.Array], State]  # from the state and the projected input
Activation = Callable[[jax.Array], jax.Array]


def initial_weights(layers: Sequence[tuple[str, int]], rng: np.random.Generator) -> dict[str, Floats]:
    weights: dict[str, Floats] = {}
    inputs = 1
    for layer, (kind, units) in enumerate(layers):
        weights |= recurrent_layer(layer, kind, inputs, units, rng)
        inputs = units
    return weights | dense_layer("head", inputs, 1, rng)


def dense_layer(name: int | str, inputs: int, outputs: int, rng: np.random.Generator) -> dict[str, Floats]:
    glorot = rng.uniform(-1, 1, (inputs, outputs)) * np.sqrt(6 / (inputs + outputs))
    return {f"{name}.input": glorot, f"{name}.bias": np.zeros(outputs)}


def recurrent_layer(name: int | str, kind: str, inputs: int, units: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Glorot inputs, orthogonal recurrence, and forget gates that start open."""
    width = _GATES[kind] * units
    return dense_layer(name, inputs, width, rng) | {
        f"{name}.hidden": np.linalg.qr(rng.normal(size=(width, units)))[0].T,
        f"{name}.bias": np.repeat([0.0, 1, 0, 0] if kind == "lstm" else [0.0, 0, 0], units),
    }


def read_batch(weights: Weights, name: str, signal: jax.Array, activation: Activation, reverse: bool) -> jax.Array:
    """One LSTM layer from (time, batch, inputs) to (time, batch, units)."""
    hidden = weights[f"{name}.hidden"]
    rest = jnp.zeros((signal.shape[1], len(hidden)), hidden.dtype)
    step = partial(_emit, partial(_lstm, hidden, activation=activation))
    start: State = (rest, rest)
    return jax.lax.scan(step, start, project(weights, name, signal), reverse=reverse)[1]


def next_step_loss(weights: Weights, data: tuple[jax.Array, jax.Array], key: jax.Array) -> jax.Array:
    """Mean squared error of predicting each value of a (time,) series from those before it, where it counts."""
    series, counts = data
    signal = series[:-1, None]
    for layer, (cell, state) in enumerate(_cells(weights)):
        # One product before the scan is far cheaper than one at each step inside it.
        signal = jax.lax.scan(partial(_emit, cell), state, project(weights, layer, signal))[1]
    errors = project(weights, "head", signal)[:, 0] - series[1:]
    return jnp.sum(counts[1:] * errors**2) / jnp.sum(counts[1:])


@jax.jit
def closed_loop(weights: Weights, series: jax.Array) -> jax.Array:
    """Read `series` while it is known; from its first NaN on, feed each prediction back. Returns both parts."""
    cells, states = zip(*_cells(weights), strict=True)

    def step(carry: tuple[list[State], jax.Array], value: jax.Array) -> tuple[tuple[list[State], jax.Array], jax.Array]:
        states, predicted = carry
        value = jnp.where(jnp.isnan(value), predicted, value)
        signal, advanced = value[None], []
        for layer, (cell, state) in enumerate(zip(cells, states, strict=True)):
            state, signal = _emit(cell, state, project(weights, layer, signal))
            advanced.append(state)
        return (advanced, project(weights, "head", signal)[0]), value

    return jax.lax.scan(step, (list(states), series[0]), series)[1]


def project(weights: Weights, layer: int | str, signal: jax.Array) -> jax.Array:
    return signal @ weights[f"{layer}.input"] + weights[f"{layer}.bias"]


def _emit(cell: Cell, state: State, projected: jax.Array) -> tuple[State, jax.Array]:
    state = cell(state, projected)
    return state, state[0]


def _cells(weights: Weights) -> list[tuple[Cell, State]]:
    cells: list[tuple[Cell, State]] = []
    while (hidden := weights.get(f"{len(cells)}.hidden")) is not None:
        units, rest = len(hidden), jnp.zeros(len(hidden), hidden.dtype)
        if hidden.shape[1] == _GATES["lstm"] * units:
            cells.append((partial(_lstm, hidden), (rest, rest)))
        else:
            # Sliced here, because slicing inside the scan makes training ten times slower.
            cells.append((partial(_gru, hidden[:, : 2 * units], hidden[:, 2 * units :]), (rest,)))
    return cells


def _lstm(hidden: jax.Array, state: State, projected: jax.Array, activation: Activation = jnp.tanh) -> State:
    output, memory = state
    admit, forget, candidate, release = jnp.split(projected + output @ hidden, 4, axis=-1)
    memory = jax.nn.sigmoid(forget) * memory + jax.nn.sigmoid(admit) * activation(candidate)
    return jax.nn.sigmoid(release) * activation(memory), memory


def _gru(to_gates: jax.Array, to_candidate: jax.Array, state: State, projected: jax.Array) -> State:
    (output,), units = state, len(to_candidate)
    reset, keep = jnp.split(jax.nn.sigmoid(projected[: 2 * units] + output @ to_gates), 2)
    candidate = jnp.tanh(projected[2 * units :] + (reset * output) @ to_candidate)
    return (keep * output + (1 - keep) * candidate,)
