"""Stacked LSTM layers with dropout, trained on random stretches of one long record of several inputs."""

from itertools import accumulate
from typing import NamedTuple

import jax
import jax.numpy as jnp

from wellcast.arrays import Floats, Ints
from wellcast.nn.recurrent import lstm_layer, project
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
    # One draw serves the starts and every mask, because each draw is slow to compile.
    widths = [len(weights[f"{layer}.hidden"]) for layer in range(len(rows.dropout))]
    luck = jax.random.uniform(key, (len(rows.stretch), _BATCH, 1 + sum(widths)))
    starts, *masks = jnp.split(luck, list(accumulate([1, *widths[:-1]])), axis=-1)
    times = rows.stretch[:, None] + (starts[0, :, 0] * (rows.real - len(rows.stretch) + 1)).astype(int)
    signal, scored = jnp.asarray(rows.inputs[times]), times[_WARM_UP:]
    for layer, mask in enumerate(masks):
        kept = 1 - rows.dropout[layer]
        signal = lstm_layer(weights, layer, signal) * (mask < kept) / kept
    errors = project(weights, "head", signal)[_WARM_UP:, :, 0] - rows.target[scored]
    return jnp.sum(rows.counts[scored] * errors**2) / jnp.maximum(jnp.sum(rows.counts[scored]), 1)


@jax.jit
def read_stretches(weights: Weights, signal: jax.Array) -> jax.Array:
    """The prediction at the end of (time, ..., input)."""
    for layer in range(sum(name.endswith(".hidden") for name in weights)):
        signal = lstm_layer(weights, layer, signal)
    return project(weights, "head", signal[-1])[..., 0]
