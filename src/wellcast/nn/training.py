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
    betas: tuple[float, ...] = ()  # in place of Adam's usual two; with a first of 0 it is RMSProp


class Watch(NamedTuple):
    """Validation during training. The weights with the least `error` are the ones kept."""

    error: Callable[[Weights], float]
    every: int  # updates between checks
    patience: float = math.inf  # checks without a gain, after which training stops
    plateau: float = math.inf  # checks without a gain, after which the learning rate is halved


class Training:
    """AdamW on `loss`, which draws its batches from `data` and its dropout from the key.

    Each loss and shape compiles once. Where the run is paused changes nothing, so it holds every shorter run too.
    """

    def __init__(self, loss: Loss, weights: dict[str, Floats], data: Any, schedule: Schedule, seed: int) -> None:
        start: Any = {name: array.astype(np.float32) for name, array in weights.items()}
        moments = jax.tree.map(
            lambda s: np.zeros(s.shape, s.dtype), jax.eval_shape(_optimiser(schedule, start).init, start)
        )
        self._carry, self._data = jax.device_put(((start, moments), data))
        self.schedule, self._loss, self._seed, self._done = schedule, loss, np.uint32(seed), 0

    def until(self, updates: int) -> Weights:
        if updates > self._done:
            self._carry = _run(self._loss, self._carry, self._data, self.schedule, self._seed, self._done, updates)
            self._done = updates
        return self._carry[0]


def train(
    loss: Loss, weights: dict[str, Floats], data: Any, schedule: Schedule, seed: int, watch: Watch | None = None
) -> dict[str, Floats]:
    """Run a `Training` to its end."""
    training = Training(loss, weights, data, schedule, seed)
    if watch is None:
        return jax.device_get(training.until(schedule.updates))
    best, least, stale = training.until(0), math.inf, 0
    for done in range(0, schedule.updates, watch.every):
        latest = training.until(min(done + watch.every, schedule.updates))
        if (error := float(watch.error(latest))) < least:
            best, least, stale = latest, error, 0
        elif (stale := stale + 1) >= watch.patience:
            break
        elif stale % watch.plateau == 0:
            training.schedule = schedule = schedule._replace(learning_rate=schedule.learning_rate / 2)
    return jax.device_get(best)


def _optimiser(schedule: Schedule, weights: Weights) -> Any:
    def rate(done: jax.Array) -> jax.Array:
        share = jnp.minimum((done + 1) / 30, 1) * (1 - done / schedule.updates)
        return schedule.learning_rate * jnp.where(schedule.annealed, share, 1)

    matrices = {name: array.ndim > 1 for name, array in weights.items()}
    return optax.chain(
        optax.clip_by_global_norm(schedule.largest_gradient),
        optax.adamw(rate, *schedule.betas, weight_decay=schedule.weight_decay, mask=matrices),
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
