"""Bringing a store of an earlier format up to today's. What it forecasts or simulates stays the same."""

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.io.store import Tree
from wellcast.models.protocol import State
from wellcast.models.states import as_row, joined, own_state, with_shapes

# The layouts of version 1.
_WEATHER_PARAMETERS, _SOURCE_PARAMETERS = 23, 5
_KNOTS, _ADDED_OUTPUTS = 5, 11


def upgrade(tree: Tree) -> None:
    """Version 2 added parameters to the aquifer and outputs to the pooled network. At zero they change nothing."""
    if tree["format_version"] > 1:
        return
    for well in tree["wells"] if tree["kind"] == "simulator" else ():
        places = _added_parameters(well["aquifer"]["parameters"])
        well["aquifer"]["parameters"] = np.insert(well["aquifer"]["parameters"], places, 0)
        well["covariance"] = np.insert(np.insert(well["covariance"], places, 0, axis=0), places, 0, axis=1)
    for name, member in tree["members"].items() if tree["kind"] == "forecaster" else ():
        state = member["state"]
        if "aquifer.parameters" in state:
            member["state"] = joined([_upgraded_well(own_state(state, row)) for row in range(len(member["wells"]))])
        elif name.endswith("pooled"):
            state |= {key: _widened(state[key]) for key in ("output", "output.bias")}


def _added_parameters(parameters: Floats) -> Ints:
    """`head_start` stands before the weather's last, and each source's `lasting` before the sources' last kind."""
    sources = (len(parameters) - _WEATHER_PARAMETERS) // _SOURCE_PARAMETERS
    return np.array([_WEATHER_PARAMETERS - 1, *[len(parameters) - sources] * sources])


def _upgraded_well(state: State) -> State:
    parameters = state["aquifer.parameters"]
    return as_row(with_shapes(state | {"aquifer.parameters": np.insert(parameters, _added_parameters(parameters), 0)}))


def _widened(weights: Floats) -> Floats:
    by_knot = weights.reshape(*weights.shape[:-1], _KNOTS, -1)
    return np.pad(by_knot, [*[(0, 0)] * weights.ndim, (0, _ADDED_OUTPUTS)]).reshape(*weights.shape[:-1], -1)
