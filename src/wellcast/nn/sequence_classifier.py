"""LSTM layers under a softmax, which give one class to each short sequence."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from wellcast.arrays import Floats, Ints
from wellcast.nn.cells import Pair
from wellcast.nn.recurrent import dense_layer, project, recurrent_layer
from wellcast.nn.training import Weights

_DENSE_UNITS = 32
_CHUNK = 128  # rows predicted at once, so that every table has the same compiled shape


class Examples(NamedTuple):
    sequences: Floats  # (row, step, input), padded with rows that are never drawn
    labels: Ints
    rows: int
    batch: Ints  # only its length matters
    dropouts: Floats  # after each LSTM layer, then after the dense one


def examples(sequences: Floats, labels: Ints, batch: int, dropouts: Sequence[float]) -> Examples:
    rows = np.arange(max(2048, 4 ** int(np.ceil(np.log2(len(labels)) / 2)))) % len(labels)
    padded = sequences[rows].astype(np.float32)
    return Examples(padded, labels[rows], len(labels), np.zeros(batch, int), np.array(dropouts, np.float32))


def initial_weights(
    inputs: int, units: Sequence[int], classes: int, both_ways: bool, rng: np.random.Generator
) -> dict[str, Floats]:
    weights: dict[str, Floats] = {}
    ways = ("forward", "backward") if both_ways else ("forward",)
    for layer, width in enumerate(units):
        for way in ways:
            weights |= recurrent_layer(f"{layer}.{way}", "lstm", inputs, width, rng)
        inputs = width * len(ways)
    return weights | dense_layer("dense", inputs, _DENSE_UNITS, rng) | dense_layer("head", _DENSE_UNITS, classes, rng)


def cross_entropy(weights: Weights, data: Examples, key: jax.Array) -> jax.Array:
    draw, drop = jax.random.split(key)
    rows = jax.random.randint(draw, data.batch.shape, 0, data.rows)
    logits = _logits(weights, jnp.asarray(data.sequences)[rows], (data.dropouts, drop))
    return optax.softmax_cross_entropy_with_integer_labels(logits, jnp.asarray(data.labels)[rows]).mean()


def class_probabilities(weights: dict[str, Floats], sequences: Floats) -> Floats:
    """From (row, step, input) to (row, class)."""
    padded = np.pad(sequences.astype(np.float32), ((0, -len(sequences) % _CHUNK), (0, 0), (0, 0)))
    run = partial(_probabilities, jax.device_put(weights))
    return np.concatenate([run(chunk) for chunk in np.split(padded, len(padded) // _CHUNK)])[: len(sequences)]


@jax.jit
def _probabilities(weights: Weights, sequences: jax.Array) -> jax.Array:
    return jax.nn.softmax(_logits(weights, sequences, None))


def _logits(weights: Weights, sequences: jax.Array, dropout: tuple[Floats, jax.Array] | None) -> jax.Array:
    def thinned(signal: jax.Array, layer: int) -> jax.Array:
        if dropout is None:
            return signal
        keep = 1 - dropout[0][layer]
        return signal * jax.random.bernoulli(jax.random.fold_in(dropout[1], layer), keep, signal.shape) / keep

    signal, layers = sequences.swapaxes(0, 1), sum(name.endswith("forward.hidden") for name in weights)
    for layer in range(layers):
        outputs = [
            _rectified_lstm(weights, f"{layer}.{way}", signal, reverse=way == "backward")
            for way in ("forward", "backward")
            if f"{layer}.{way}.hidden" in weights
        ]
        if layer == layers - 1:  # each direction's final state
            outputs = [output[end] for output, end in zip(outputs, (-1, 0), strict=False)]
        signal = thinned(jnp.concatenate(outputs, axis=-1), layer)
    return project(weights, "head", thinned(jax.nn.relu(project(weights, "dense", signal)), layers))


def _rectified_lstm(weights: Weights, name: str, signal: jax.Array, reverse: bool) -> jax.Array:
    """The paper's LSTM has ReLU, and the gradients in `cells` are written for tanh."""
    hidden = weights[f"{name}.hidden"]

    def step(state: Pair, projected: jax.Array) -> tuple[Pair, jax.Array]:
        admit, forget, candidate, release = jnp.split(projected + state[0] @ hidden, 4, axis=-1)
        memory = jax.nn.sigmoid(forget) * state[1] + jax.nn.sigmoid(admit) * jax.nn.relu(candidate)
        output = jax.nn.sigmoid(release) * jax.nn.relu(memory)
        return (output, memory), output

    rest = jnp.zeros((signal.shape[1], len(hidden)), hidden.dtype)
    return jax.lax.scan(step, (rest, rest), project(weights, name, signal), reverse=reverse)[1]
