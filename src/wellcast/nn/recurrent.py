"""Stacked LSTM and GRU layers under a one-unit head, with one bias a gate.

Layer i has the weights `i.input` (inputs, gates * units), `i.hidden` (units, gates * units) and `i.bias`.
Four gates make it an LSTM, three a GRU.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from wellcast.arrays import Floats
from wellcast.nn.cells import Pair, gru, gru_states, gru_step, lstm, lstm_states, lstm_step
from wellcast.nn.training import Weights

_GATES = {"lstm": 4, "gru": 3}


def initial_weights(layers: Sequence[tuple[str, int]], rng: np.random.Generator, inputs: int = 1) -> dict[str, Floats]:
    weights: dict[str, Floats] = {}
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


def widened(weights: dict[str, Floats], widths: Sequence[int]) -> dict[str, Floats]:
    """The same network with idle units added, so that networks of many sizes share one compiled shape.

    A unit whose weights are all zero has no output and no gradient, so training leaves it idle.
    """
    wide, inputs = dict(weights), 0
    for layer, width in enumerate(widths):
        units = len(weights[f"{layer}.hidden"])
        for name, rows in (("input", [(0, inputs)]), ("hidden", [(0, width - units)]), ("bias", [])):
            array = weights[f"{layer}.{name}"]
            by_gate = np.pad(array.reshape(*array.shape[:-1], -1, units), [*rows, (0, 0), (0, width - units)])
            wide[f"{layer}.{name}"] = by_gate.reshape(*by_gate.shape[:-2], -1)
        inputs = width - units
    return wide | {"head.input": np.pad(weights["head.input"], ((0, inputs), (0, 0)))}


def lstm_layer(weights: Weights, name: int | str, signal: jax.Array) -> jax.Array:
    """From (time, ..., inputs) to (time, ..., units)."""
    return lstm(weights[f"{name}.hidden"], project(weights, name, signal))


def next_step_loss(weights: Weights, data: Pair, key: jax.Array) -> jax.Array:
    """Mean squared error of predicting each value of a (time,) series from those before it, where it counts."""
    series, counts = data
    signal = series[:-1, None]
    for number, layer in enumerate(_layers(weights)):
        # One product before the scan is far cheaper than one at each step inside it.
        signal = layer.outputs(project(weights, number, signal))
    errors = project(weights, "head", signal)[:, 0] - series[1:]
    return jnp.sum(counts[1:] * errors**2) / jnp.sum(counts[1:])


@partial(jax.jit, static_argnames="steps")
def closed_loop(weights: Weights, series: jax.Array, origins: jax.Array, steps: int) -> jax.Array:
    """(origin, step): read a (time,) series up to each origin's position, then feed each prediction back."""
    layers, signal, states = _layers(weights), series[:, None], []
    for number, layer in enumerate(layers):
        read = layer.states(project(weights, number, signal))
        signal = read.output
        states.append(jax.tree.map(lambda sequence: sequence[origins], read))

    def step(states: list[Any], _: None) -> tuple[list[Any], jax.Array]:
        signal = predicted = project(weights, "head", states[-1].output)
        advanced = []
        for number, (layer, state) in enumerate(zip(layers, states, strict=True)):
            advanced.append(layer.step(state, project(weights, number, signal)))
            signal = advanced[-1].output
        return advanced, predicted[:, 0]

    return jax.lax.scan(step, states, length=steps)[1].T


def project(weights: Weights, layer: int | str, signal: jax.Array) -> jax.Array:
    return signal @ weights[f"{layer}.input"] + weights[f"{layer}.bias"]


class _Layer(NamedTuple):
    """The functions of `cells` for one layer, with its recurrent weights filled in."""

    outputs: Callable[[jax.Array], jax.Array]
    states: Callable[[jax.Array], Any]
    step: Callable[[Any, jax.Array], Any]


def _layers(weights: Weights) -> list[_Layer]:
    layers: list[_Layer] = []
    while (hidden := weights.get(f"{len(layers)}.hidden")) is not None:
        if hidden.shape[1] == _GATES["lstm"] * len(hidden):
            layers.append(_Layer(partial(lstm, hidden), partial(lstm_states, hidden), partial(lstm_step, hidden)))
        else:
            split = hidden[:, : 2 * len(hidden)], hidden[:, 2 * len(hidden) :]
            layers.append(_Layer(partial(gru, split), partial(gru_states, split), partial(gru_step, split)))
    return layers
