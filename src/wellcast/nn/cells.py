"""LSTM and GRU layers over a whole sequence, with their gradients written out.

Automatic differentiation would add to the recurrent weights' gradient at every step. Here the backward scan carries
only the state's gradient, and the weights' is one matrix product after it. Sequences are (time, ..., features), and
`projected` is the layer's input times its input weights, plus the bias.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

Carried = TypeVar("Carried")
Pair = tuple[Array, Array]


class LstmState(NamedTuple):
    gates: Array  # admit, forget, candidate and release, after their activations
    memory: Array

    @property
    def output(self) -> Array:
        return jnp.split(self.gates, 4, axis=-1)[3] * jnp.tanh(self.memory)


class GruState(NamedTuple):
    gates: Array  # reset and keep, after their activations
    candidate: Array
    output: Array


def lstm_step(hidden: Array, state: LstmState, projected: Array) -> LstmState:
    half = _halves(len(hidden))
    gates = half * jnp.tanh(half * (projected + state.output @ hidden)) + (1 - half)
    admit, forget, candidate, _ = jnp.split(gates, 4, axis=-1)
    return LstmState(gates, forget * state.memory + admit * candidate)


def gru_step(hidden: Pair, state: GruState, projected: Array) -> GruState:
    """`hidden` comes split between the gates and the candidate, since slicing it in a scan is ten times slower."""
    to_gates, to_candidate = jnp.split(projected, [2 * len(hidden[0])], axis=-1)
    gates = 0.5 * jnp.tanh(0.5 * (to_gates + state.output @ hidden[0])) + 0.5
    reset, keep = jnp.split(gates, 2, axis=-1)
    candidate = jnp.tanh(to_candidate + (reset * state.output) @ hidden[1])
    return GruState(gates, candidate, candidate + keep * (state.output - candidate))


def lstm_states(hidden: Array, projected: Array) -> LstmState:
    rest = LstmState(*_zeros(projected, len(hidden), 4, 1))
    return _states(lambda state, time: lstm_step(hidden, state, projected[time]), rest, len(projected))


def gru_states(hidden: Pair, projected: Array) -> GruState:
    rest = GruState(*_zeros(projected, len(hidden[0]), 2, 1, 1))
    return _states(lambda state, time: gru_step(hidden, state, projected[time]), rest, len(projected))


@jax.custom_vjp
def lstm(hidden: Array, projected: Array) -> Array:
    return lstm_states(hidden, projected).output


@jax.custom_vjp
def gru(hidden: Pair, projected: Array) -> Array:
    return gru_states(hidden, projected).output


def _lstm_forward(hidden: Array, projected: Array) -> tuple[Array, tuple[Array, LstmState]]:
    states = lstm_states(hidden, projected)
    return states.output, (hidden, states)


def _lstm_backward(saved: tuple[Array, LstmState], to_outputs: Array) -> Pair:
    hidden, (gates, memories) = saved
    back, half, before = hidden.T, _halves(len(hidden)), _earlier(memories)

    def step(later: tuple[Array, ...], time: Array) -> tuple[Array, ...]:
        admit, forget, candidate, release = jnp.split(gates[time], 4, axis=-1)
        squashed = jnp.tanh(memories[time])
        to_output = to_outputs[time] + later[0] @ back
        to_memory = later[1] + to_output * release * (1 - squashed**2)
        to_gates = [to_memory * candidate, to_memory * before[time], to_memory * admit, to_output * squashed]
        slope = (1 - gates[time]) * (gates[time] + 2 * half - 1)
        return jnp.concatenate(to_gates, axis=-1) * slope, to_memory * forget

    to_projected = _states(step, tuple(_zeros(gates, len(hidden), 4, 1)), len(gates), reverse=True)[0]
    return _outer(_earlier(saved[1].output), to_projected), to_projected


def _gru_forward(hidden: Pair, projected: Array) -> tuple[Array, tuple[Pair, GruState]]:
    states = gru_states(hidden, projected)
    return states.output, (hidden, states)


def _gru_backward(saved: tuple[Pair, GruState], to_outputs: Array) -> tuple[Pair, Array]:
    hidden, (gates, candidates, outputs) = saved
    back, before, units = (hidden[0].T, hidden[1].T), _earlier(outputs), len(hidden[0])

    def step(later: tuple[Array, ...], time: Array) -> tuple[Array, ...]:
        reset, keep = jnp.split(gates[time], 2, axis=-1)
        to_output = to_outputs[time] + later[2] + later[0] @ back[0]
        to_candidate = to_output * (1 - keep) * (1 - candidates[time] ** 2)
        to_reset = to_candidate @ back[1]
        to_gates = jnp.concatenate([to_reset * before[time], to_output * (before[time] - candidates[time])], axis=-1)
        return to_gates * gates[time] * (1 - gates[time]), to_candidate, to_output * keep + to_reset * reset

    to_gates, to_candidates, _ = _states(step, tuple(_zeros(gates, units, 2, 1, 1)), len(gates), reverse=True)
    to_hidden = _outer(before, to_gates), _outer(gates[..., :units] * before, to_candidates)
    return to_hidden, jnp.concatenate([to_gates, to_candidates], axis=-1)


lstm.defvjp(_lstm_forward, _lstm_backward)
gru.defvjp(_gru_forward, _gru_backward)


def _states(step: Callable[[Carried, Array], Carried], rest: Carried, length: int, reverse: bool = False) -> Carried:
    """The state after each time.

    Each is stored a step late, as a plain copy. Stored at once, XLA computes it a second time, and unvectorised.
    """
    times = np.roll(np.arange(length, dtype=np.uint32), 1 if reverse else -1)
    first = step(rest, jnp.uint32(length - 1 if reverse else 0))
    return jax.lax.scan(lambda state, time: (step(state, time), state), first, jnp.asarray(times), reverse=reverse)[1]


def _halves(units: int) -> np.ndarray:
    """A sigmoid is a tanh at half scale, so one call serves all four gates."""
    return np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), units)


def _zeros(sequence: Array, units: int, *widths: int) -> list[Array]:
    return [jnp.zeros((*sequence.shape[1:-1], width * units), sequence.dtype) for width in widths]


def _earlier(sequence: Array) -> Array:
    return jnp.concatenate([jnp.zeros_like(sequence[:1]), sequence[:-1]])


def _outer(left: Array, right: Array) -> Array:
    return left.reshape(-1, left.shape[-1]).T @ right.reshape(-1, right.shape[-1])
