"""Stacked LSTM layers with dropout, trained on random stretches of one long record of several inputs."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from wellcast.arrays import Floats, Ints
from wellcast.nn.cells import lstm
from wellcast.nn.recurrent import project
from wellcast.nn.training import Weights

_WARM_UP, _BATCH = 4, 16


class Rows(NamedTuple):
    inputs: Floats  # (row, input)
    target: Floats  # (row,)
    counts: Floats  # (row,): 1 where the target was measured
    stretch: Ints  # the steps of one, from zero
    real: int  # the rows after this many are padding
    dropout: Floats  # (layer,)


def stretch_loss(weights: Weights, rows: Rows, key: jax.Array) -> jax.Array:
    """Mean squared error at every step after a warm-up."""
    draw, *masks = jax.random.split(key, 1 + len(rows.dropout))
    times = rows.stretch[:, None] + jax.random.randint(draw, (_BATCH,), 0, rows.real - len(rows.stretch) + 1)
    signal, scored = jnp.asarray(rows.inputs[times]), times[_WARM_UP:]
    for layer, mask in enumerate(masks):
        signal, kept = _layer(weights, layer, signal), 1 - rows.dropout[layer]
        signal *= (jax.random.uniform(mask, signal.shape) < kept) / kept
    errors = project(weights, "head", signal)[_WARM_UP:, :, 0] - rows.target[scored]
    return jnp.sum(rows.counts[scored] * errors**2) / jnp.maximum(jnp.sum(rows.counts[scored]), 1)


@jax.jit
def read_stretch(weights: Weights, signal: jax.Array) -> jax.Array:
    """The prediction at the end of (time, input)."""
    for layer in range(sum(name.endswith(".hidden") for name in weights)):
        signal = _layer(weights, layer, signal)
    return project(weights, "head", signal[-1])[0]


def _layer(weights: Weights, layer: int, signal: jax.Array) -> jax.Array:
    return lstm(weights[f"{layer}.hidden"], project(weights, layer, signal))
