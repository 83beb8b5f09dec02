"""Bringing a store of an earlier format up to today's. What it forecasts stays the same."""

import numpy as np

from wellcast.arrays import Floats
from wellcast.io.store import Tree

_KNOTS, _ADDED_OUTPUTS = 5, 11  # of the pooled network, as version 2 changed it


def upgrade(tree: Tree) -> None:
    """Version 2 renamed a tuned model's setting, and gave the pooled network outputs that change nothing at zero."""
    if tree["format_version"] == 1 and tree["kind"] == "forecaster":
        for name, member in tree["members"].items():
            if "threads" in member["model"]:
                member["model"]["cores"] = member["model"].pop("threads")
            if name.endswith("pooled"):
                member["state"] |= {key: _widened(member["state"][key]) for key in ("output", "output.bias")}


def _widened(weights: Floats) -> Floats:
    by_knot = weights.reshape(*weights.shape[:-1], _KNOTS, -1)
    return np.pad(by_knot, [*[(0, 0)] * weights.ndim, (0, _ADDED_OUTPUTS)]).reshape(*weights.shape[:-1], -1)
