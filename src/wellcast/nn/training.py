"""The one training loop."""

import math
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
_Carry = tuple[Weights, Any]  # and the optimiser's state


class Schedule(NamedTuple):
    """Passed to the compiled loop as values, so that changing them compiles nothing."""

    updates: int
    learning_rate: float
    weight_decay: float = 0.0
    largest_gradient: float = 1e30
    annealed: bool = False  # warm up, then fall linearly to zero


class Watch(NamedTuple):
    """Validation during training. The weights with the least `error` are the ones kept."""

    error: Callable[[Weights], float]
    every: int  # updates between checks
    patience: float = math.inf  # checks without a gain, after which training stops
    plateau: float = math.inf  # checks without a gain, after which the learning rate is halved


def train(
    loss: Loss, weights: dict[str, Floats], data: Any, schedule: Schedule, seed: int, watch: Watch | None = None
) -> dict[str, Floats]:
    """AdamW on `loss`, which draws its batches from `data` and its dropout from the key.

    Each loss and shape compiles once.
    """
    best: Any = {name: array.astype(np.float32) for name, array in weights.items()}
    shapes = jax.eval_shape(_optimiser(schedule, best).init, best)
    carry, data = jax.device_put(((best, jax.tree.map(lambda s: np.zeros(s.shape, s.dtype), shapes)), data))
    least, stale, every = math.inf, 0, watch.every if watch else max(schedule.updates, 1)
    for done in range(0, schedule.updates, every):
        carry = _run(loss, carry, data, schedule, np.uint32(seed), done, min(done + every, schedule.updates))
        if (error := float(watch.error(carry[0])) if watch else 0) < least:
            best, least, stale = carry[0], error, 0
        elif watch:
            if (stale := stale + 1) >= watch.patience:
                break
            if stale % watch.plateau == 0:
                schedule = schedule._replace(learning_rate=schedule.learning_rate / 2)
    return jax.device_get(best)


def _optimiser(schedule: Schedule, weights: Weights) -> Any:
    def rate(done: jax.Array) -> jax.Array:
        share = jnp.minimum((done + 1) / 30, 1) * (1 - done / schedule.updates)
        return schedule.learning_rate * jnp.where(schedule.annealed, share, 1)

    matrices = {name: array.ndim > 1 for name, array in weights.items()}
    return optax.chain(
        optax.clip_by_global_norm(schedule.largest_gradient),
        optax.adamw(rate, weight_decay=schedule.weight_decay, mask=matrices),
    )


@partial(jax.jit, static_argnums=0)
def _run(loss: Loss, carry: _Carry, data: Any, schedule: Schedule, seed: jax.Array, first: int, stop: int) -> _Carry:
    optimiser = _optimiser(schedule, carry[0])

    def update(done: jax.Array, carry: _Carry) -> _Carry:
        weights, state = carry
        gradient = jax.grad(loss)(weights, data, jax.random.fold_in(jax.random.key(seed), done))
        change, state = optimiser.update(gradient, state, weights)
        return optax.apply_updates(weights, change), state

    return jax.lax.fori_loop(first, stop, update, carry)
