"""An LSTM that learns from random stretches of a series, with a loss at every step after a warm-up.

Sliding windows would repeat that work once for each step of the window.
"""

import jax
import jax.numpy as jnp
import numpy as np

from wellcast.arrays import Floats
from wellcast.nn.recurrent import dense_layer, lstm_layer, project, recurrent_layer
from wellcast.nn.training import Weights

STRETCH, WARM_UP, _BATCH, _DROPOUT = 96, 24, 8, 0.1


def initial_weights(inputs: int, units: int, rng: np.random.Generator) -> dict[str, Floats]:
    """The output starts at zero."""
    head = {name: 0 * array for name, array in dense_layer("head", units, 1, rng).items()}
    return recurrent_layer("lstm", "lstm", inputs, units, rng) | head


def stretch_loss(
    weights: Weights, data: tuple[jax.Array, jax.Array, jax.Array, jax.Array], key: jax.Array
) -> jax.Array:
    """`data` holds the (time, input) series, its (time,) targets and their weights, and starts to draw from."""
    (series, targets, worth, starts), (draw, drop) = data, jax.random.split(key)
    steps = jax.random.choice(draw, starts, (_BATCH,)) + jnp.arange(STRETCH)[:, None]
    kept = jax.random.bernoulli(drop, 1 - _DROPOUT, (_BATCH, series.shape[1])) / (1 - _DROPOUT)
    errors, counts = (_outputs(weights, series[steps] * kept) - targets[steps])[WARM_UP:], worth[steps][WARM_UP:]
    return jnp.sum(counts * jnp.sqrt(errors**2 + 0.25)) / (jnp.sum(counts) + 1e-9)


@jax.jit
def read_series(weights: Weights, series: jax.Array) -> jax.Array:
    """(time, input) to (time,)."""
    return _outputs(weights, series[:, None])[:, 0]


def _outputs(weights: Weights, batch: jax.Array) -> jax.Array:
    return project(weights, "head", lstm_layer(weights, "lstm", batch))[..., 0]
