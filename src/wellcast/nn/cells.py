"""LSTM and GRU layers over a whole sequence, with their gradients written out.

Automatic differentiation would add to the recurrent weights' gradient at every step. Here the backward scan carries
only the state's gradient, and the weights' is one matrix product after it. Sequences are (time, ..., features), and
`projected` is the layer's input times its input weights, plus the bias.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.lax import dynamic_index_in_dim, dynamic_update_index_in_dim

Carried = TypeVar("Carried")
Pair = tuple[Array, Array]
Arrays = tuple[Array, ...]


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
    half = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), len(hidden))  # a sigmoid is a tanh at half scale
    gates = jnp.tanh((projected + state.output @ hidden) * half) * half + (1 - half)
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
    return _states(partial(lstm_step, hidden), rest, projected)


def gru_states(hidden: Pair, projected: Array) -> GruState:
    rest = GruState(*_zeros(projected, len(hidden[0]), 2, 1, 1))
    return _states(partial(gru_step, hidden), rest, projected)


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
    hidden, states = saved
    back = hidden.T

    def step(later: Arrays, now: Arrays) -> Arrays:
        gates, memory, before, to_output = now
        admit, forget, candidate, release = jnp.split(gates, 4, axis=-1)
        squashed = jnp.tanh(memory)
        to_output = to_output + later[0] @ back
        to_memory = later[1] + to_output * release * (1 - squashed**2)
        to_gates = [
            to_memory * candidate * admit * (1 - admit),
            to_memory * before * forget * (1 - forget),
            to_memory * admit * (1 - candidate**2),
            to_output * squashed * release * (1 - release),
        ]
        return jnp.concatenate(to_gates, axis=-1), to_memory * forget

    sequences = *states, _earlier(states.memory), to_outputs
    to_projected = _states(step, _zeros(to_outputs, len(hidden), 4, 1), sequences, reverse=True)[0]
    return _outer(_earlier(states.output), to_projected), to_projected


def _gru_forward(hidden: Pair, projected: Array) -> tuple[Array, tuple[Pair, GruState]]:
    states = gru_states(hidden, projected)
    return states.output, (hidden, states)


def _gru_backward(saved: tuple[Pair, GruState], to_outputs: Array) -> tuple[Pair, Array]:
    hidden, (gates, candidates, outputs) = saved
    back, before, units = (hidden[0].T, hidden[1].T), _earlier(outputs), len(hidden[0])

    def step(later: Arrays, now: Arrays) -> Arrays:
        gates, candidate, before, to_output = now
        reset, keep = jnp.split(gates, 2, axis=-1)
        to_output = to_output + later[2] + later[0] @ back[0]
        to_candidate = to_output * (1 - keep) * (1 - candidate**2)
        to_reset = to_candidate @ back[1]
        to_gates = [to_reset * before * reset * (1 - reset), to_output * (before - candidate) * keep * (1 - keep)]
        return jnp.concatenate(to_gates, axis=-1), to_candidate, to_output * keep + to_reset * reset

    sequences = gates, candidates, before, to_outputs
    to_gates, to_candidates, _ = _states(step, _zeros(gates, units, 2, 1, 1), sequences, reverse=True)
    to_hidden = _outer(before, to_gates), _outer(gates[..., :units] * before, to_candidates)
    return to_hidden, jnp.concatenate([to_gates, to_candidates], axis=-1)


lstm.defvjp(_lstm_forward, _lstm_backward)
gru.defvjp(_gru_forward, _gru_backward)


def _states(step: Callable[[Carried, Any], Carried], rest: Carried, sequences: Any, reverse: bool = False) -> Carried:
    """The state after each time, where `step` takes the state and that time's rows of `sequences`.

    Rows are fetched a step early and states stored a step late, as plain copies. In an ordinary scan XLA fuses the
    arithmetic into that indexing, where it is repeated and not vectorised.
    """
    length = len(jax.tree.leaves(sequences)[0])

    def time(count: Any) -> Array:
        within = jnp.clip(count, 0, length - 1)
        return jnp.uint32(length - 1 - within if reverse else within)

    def rows(count: Any) -> Any:
        return jax.tree.map(lambda sequence: dynamic_index_in_dim(sequence, time(count), 0, False), sequences)

    def advance(count: Array, carry: tuple[Any, ...]) -> tuple[Any, ...]:
        state, given, stored = carry
        stored = jax.tree.map(
            lambda kept, new: dynamic_update_index_in_dim(kept, new, time(count - 1), 0), stored, state
        )
        return step(state, given), rows(count + 1), stored

    empty = jax.tree.map(lambda part: jnp.zeros((length, *part.shape), part.dtype), rest)
    return jax.lax.fori_loop(0, length + 1, advance, (rest, rows(0), empty))[2]


def _zeros(sequence: Array, units: int, *widths: int) -> Arrays:
    return tuple(jnp.zeros((*sequence.shape[1:-1], width * units), sequence.dtype) for width in widths)


def _earlier(sequence: Array) -> Array:
    return jnp.concatenate([jnp.zeros_like(sequence[:1]), sequence[:-1]])


def _outer(left: Array, right: Array) -> Array:
    return left.reshape(-1, left.shape[-1]).T @ right.reshape(-1, right.shape[-1])
