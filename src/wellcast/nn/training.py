"""The one training loop."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from wellcast.arrays import Floats

Weights = dict[str, jax.Array]
Loss = Callable[[Weights, Any, jax.Array], jax.Array]  # weights, data, random key


class Schedule(NamedTuple):
    """Passed to the compiled loop as values, so that changing them compiles nothing."""

    updates: int
    learning_rate: float
    weight_decay: float = 0.0
    largest_gradient: float = 1e30
    annealed: bool = False  # warm up, then fall linearly to zero


def train(loss: Loss, weights: dict[str, Floats], data: Any, schedule: Schedule, seed: int) -> dict[str, Floats]:
    """AdamW on `loss`, which draws its own batches from `data`. Each loss and shape compiles once."""
    start = {name: array.astype(np.float32) for name, array in weights.items()}
    return jax.device_get(_run(loss, start, data, schedule, np.uint32(seed)))


@partial(jax.jit, static_argnums=0)
def _run(loss: Loss, weights: Weights, data: Any, schedule: Schedule, seed: jax.Array) -> Weights:
    def rate(done: jax.Array) -> jax.Array:
        share = jnp.minimum((done + 1) / 30, 1) * (1 - done / schedule.updates)
        return schedule.learning_rate * jnp.where(schedule.annealed, share, 1)

    matrices = {name: array.ndim > 1 for name, array in weights.items()}
    optimiser = optax.chain(
        optax.clip_by_global_norm(schedule.largest_gradient),
        optax.adamw(rate, weight_decay=schedule.weight_decay, mask=matrices),
    )

    def update(done: jax.Array, carry: tuple[Weights, Any]) -> tuple[Weights, Any]:
        weights, state = carry
        gradient = jax.grad(loss)(weights, data, jax.random.fold_in(jax.random.key(seed), done))
        change, state = optimiser.update(gradient, state, weights)
        return optax.apply_updates(weights, change), state

    return jax.lax.fori_loop(0, schedule.updates, update, (weights, optimiser.init(weights)))[0]
