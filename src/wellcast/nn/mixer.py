"""A small network that reads a well's traits and says how much of each possible course to follow.

The forward pass takes NumPy or JAX arrays, so forecasting from a stored model does not import JAX.
"""

from typing import Any, NamedTuple

import numpy as np

from wellcast.arrays import Floats

Array = Any  # NumPy's or JAX's
_BATCH, _DROPOUT = 128, 0.05


class Examples(NamedTuple):
    traits: Array  # (example, trait)
    courses: Array  # (example, lead, course)
    unrest: Array  # (example, lead, kind)
    outcome: Array  # (example, lead)
    weight: Array  # (example, lead); zero where the outcome was not measured


def initial_weights(examples: Examples, units: int, knots: int, rng: np.random.Generator) -> dict[str, Floats]:
    """The output starts at zero, which is a forecast of the first course and nothing else."""
    traits = examples.traits.shape[-1]
    outputs = knots * (examples.courses.shape[-1] + 2 * examples.unrest.shape[-1])
    return {
        "first": rng.normal(size=(traits, units)) / np.sqrt(traits),
        "first.bias": np.zeros(units),
        "second": rng.normal(size=(units, units)) / np.sqrt(units),
        "second.bias": np.zeros(units),
        "output": np.zeros((units, outputs)),
        "output.bias": np.zeros(outputs),
    }


def mix(weights: dict[str, Array], traits: Array, courses: Array, unrest: Array, knots: Array) -> tuple[Array, ...]:
    """The forecast, the logarithm of its expected absolute error, and how much that logarithm gains when the
    outcome is the larger and loses when it is the smaller. All are (example, lead).

    The network speaks at a few leads only, and `knots` (..., lead, knot) interpolates between them.
    """
    hidden = _silu(traits @ weights["first"] + weights["first.bias"])
    hidden = hidden + _silu(hidden @ weights["second"] + weights["second.bias"])
    output = hidden @ weights["output"] + weights["output.bias"]
    shares, count = knots @ output.reshape(len(traits), knots.shape[-1], -1), courses.shape[-1]
    forecast = courses[..., 0] + (shares[..., :count] * courses).sum(axis=-1)
    kinds = unrest.shape[-1]
    return forecast, (shares[..., count:-kinds] * unrest).sum(axis=-1), (shares[..., -kinds:] * unrest).sum(axis=-1)


def laplace_loss(weights: dict[str, Array], data: tuple[Examples, Array], key: Array) -> Array:
    """Absolute error over its own predicted size: quiet wells count as much as lively ones."""
    import jax
    import jax.numpy as jnp

    (examples, knots), (draw, drop) = data, jax.random.split(key)
    rows = jax.random.randint(draw, (_BATCH,), 0, len(examples.traits))
    traits, courses, unrest, outcome, weight = (array[rows] for array in examples)
    traits *= jax.random.bernoulli(drop, 1 - _DROPOUT, traits.shape) / (1 - _DROPOUT)
    forecast, log_size, lean = mix(weights, traits, courses, unrest, knots)
    miss = jnp.sqrt((forecast - outcome) ** 2 + 1e-4) * jnp.exp(-log_size)
    # The lean is learnt from the misses as they stand, so the forecast stays the median.
    side, settled = jax.lax.stop_gradient((jnp.sign(outcome - forecast), miss))
    # The logarithm keeps a datum shift, which nothing could foresee, from steering the fit.
    tamed = 9 * jnp.log1p(jnp.stack([miss, settled * jnp.exp(-side * lean)]) / 8).sum(axis=0)
    return jnp.mean(weight * (tamed + log_size + side * lean))


def _silu(signal: Array) -> Array:
    return signal * (1 + signal.__array_namespace__().tanh(signal / 2)) / 2
