"""Networks that read a window of drivers and give the level at its end: CNN-LSTM, LSTM and plain RNN.

Windows are (time, batch, input). Which layers a network has is told by the names of its weights.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax

from wellcast.arrays import Floats
from wellcast.nn.recurrent import dense_layer, lstm_layer, project, recurrent_layer
from wellcast.nn.training import Weights

WINDOW, BATCH, _DROPOUT = 60, 32, 0.3
_CONVOLUTIONS = ((64, 5), (32, 3))  # filters and kernel
_AT_ONCE = 256  # windows


def initial_weights(kind: str, inputs: int, units: int, rng: np.random.Generator) -> dict[str, Floats]:
    weights: dict[str, Floats] = {}
    for layer, (filters, kernel) in enumerate(_CONVOLUTIONS if kind == "cnn-lstm" else ()):
        weights |= dense_layer(f"conv{layer}", kernel * inputs, filters, rng)
        weights |= {f"conv{layer}.gain": np.ones(filters), f"conv{layer}.shift": np.zeros(filters)}
        inputs = filters
    for layer in range(2):
        if kind == "rnn":
            weights |= dense_layer(f"rnn{layer}", inputs, units, rng)
            weights[f"rnn{layer}.hidden"] = np.linalg.qr(rng.normal(size=(units, units)))[0]
        else:
            weights |= recurrent_layer(f"lstm{layer}", "lstm", inputs, units, rng)
        inputs = units
    return weights | dense_layer("head", units, 1, rng)


def carrying(weights: dict[str, Floats]) -> dict[str, Floats]:
    """For a last input that is the level before: the network starts by repeating it, and learns the change."""
    return weights | {"carry": np.ones(()), "head.input": 0 * weights["head.input"]}


def huber_loss(weights: Weights, data: tuple[jax.Array, jax.Array, jax.Array], key: jax.Array) -> jax.Array:
    """`data` holds the (time, input) series, its (time,) targets, and the window ends to draw from."""
    (series, targets, ends), (draw, drop) = data, jax.random.split(key)
    chosen = jax.random.choice(draw, ends, (BATCH,))
    return jnp.mean(optax.huber_loss(_outputs(weights, _windows(series, chosen), drop), targets[chosen]))


def outputs_at(weights: Weights, series: Floats, ends: np.ndarray) -> Floats:
    batches = np.pad(ends, (0, -len(ends) % _AT_ONCE)).reshape(-1, _AT_ONCE)
    held = jnp.asarray(series)
    return np.concatenate([_outputs_at(weights, held, batch) for batch in batches], dtype=float)[: len(ends)]


@partial(jax.jit, static_argnums=2)
def closed_loop(weights: Weights, series: jax.Array, steps: int) -> jax.Array:
    """(step, batch) for the last `steps` of a (time, batch, input) series whose last input is the level before."""

    def step(window: jax.Array, drivers: jax.Array) -> tuple[jax.Array, jax.Array]:
        level = _outputs(weights, window, None)
        return jnp.concatenate([window[1:], drivers.at[:, -1].set(level)[None]]), level

    following = jnp.concatenate([series[len(series) - steps + 1 :], series[-1:]])
    return jax.lax.scan(step, series[len(series) - steps + 1 - WINDOW :][:WINDOW], following)[1]


@jax.jit
def _outputs_at(weights: Weights, series: jax.Array, ends: jax.Array) -> jax.Array:
    return _outputs(weights, _windows(series, ends), None)


def _windows(series: jax.Array, ends: jax.Array) -> jax.Array:
    return series[jnp.maximum(ends + jnp.arange(1 - WINDOW, 1)[:, None], 0)]


def _outputs(weights: Weights, signal: jax.Array, key: jax.Array | None) -> jax.Array:
    """Without a key there is no dropout."""

    def dropped(signal: jax.Array, place: int) -> jax.Array:
        if key is None:
            return signal
        return (
            signal * jax.random.bernoulli(jax.random.fold_in(key, place), 1 - _DROPOUT, signal.shape) / (1 - _DROPOUT)
        )

    carried = weights["carry"] * signal[-1, :, -1] if "carry" in weights else 0
    if "conv0.input" in weights:
        for layer, (_, kernel) in enumerate(_CONVOLUTIONS):
            signal = _convolution(weights, f"conv{layer}", signal, kernel)
        signal = dropped(signal, 0)
    read = _plain_layer if "rnn0.input" in weights else _lstm_layer
    return carried + project(weights, "head", read(weights, 1, dropped(read(weights, 0, signal), 1))[-1])[:, 0]


def _convolution(weights: Weights, name: str, signal: jax.Array, kernel: int) -> jax.Array:
    """Then layer normalisation, GELU, and max pooling by two."""
    padded = jnp.pad(signal, ((kernel // 2, kernel // 2), (0, 0), (0, 0)))
    signal = project(weights, name, jnp.concatenate([padded[n : n + len(signal)] for n in range(kernel)], axis=-1))
    signal = jax.nn.gelu(jax.nn.standardize(signal) * weights[f"{name}.gain"] + weights[f"{name}.shift"])
    return jnp.maximum(signal[::2], signal[1::2])


def _lstm_layer(weights: Weights, layer: int, signal: jax.Array) -> jax.Array:
    return lstm_layer(weights, f"lstm{layer}", signal)


def _plain_layer(weights: Weights, layer: int, signal: jax.Array) -> jax.Array:
    hidden, projected = weights[f"rnn{layer}.hidden"], project(weights, f"rnn{layer}", signal)
    return jax.lax.scan(lambda state, now: (jnp.tanh(now + state @ hidden),) * 2, 0 * projected[0], projected)[1]
