"""Putting the states of separate wells together, when their settings gave them different shapes."""

from collections.abc import Sequence

import numpy as np

from wellcast.models.protocol import State

_SHAPE = ":shape"


def joined(states: Sequence[State]) -> State:
    """End to end along the first axis, which counts wells. What a well lacks is NaN."""
    counts = [len(next(iter(state.values()), ())) for state in states]
    whole = {}
    for name in dict.fromkeys(name for state in states for name in state):
        parts = [state[name] for state in states if name in state]
        shape = map(max, zip(*(part.shape[1:] for part in parts), strict=True))
        whole[name] = np.full((sum(counts), *shape), np.nan, np.result_type(np.float32, parts[0]))
        for state, first in zip(states, np.cumsum([0, *counts]), strict=False):
            if name in state:
                whole[name][first:][tuple(map(slice, state[name].shape))] = state[name]
    return whole


def as_row(state: State) -> State:
    return {name: np.asarray(array)[None] for name, array in state.items()}


def with_shapes(state: State) -> State:
    """Note each array's shape, so that `own_state` can undo the padding of `joined`."""
    return state | {name + _SHAPE: np.array([1.0, *np.shape(array)]) for name, array in state.items()}


def own_state(whole: State, row: int) -> State:
    """One well's state as it was before `with_shapes`.

    >>> whole = joined([as_row(with_shapes({"w": np.ones(size)})) for size in (1, 3)])
    >>> own_state(whole, 0)
    {'w': array([1.])}
    """
    shapes = {name.removesuffix(_SHAPE): array[row] for name, array in whole.items() if name.endswith(_SHAPE)}
    return {
        name: whole[name][row, ...][tuple(map(slice, shape[1:].astype(int)))]
        for name, shape in shapes.items()
        if shape[0] == 1
    }
