"""Forests grown by scikit-learn and kept as plain node arrays, which need no pickle."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask
from wellcast.stress.sample import Sample

_TREES, _TREES_ON_LONG_TABLES, _MOST_ROWS_A_TREE = 150, 80, 4000
_WALKERS = 100_000  # rows times trees followed at once; more would leave the processor's cache


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, end to end. Children come after their parents."""

    roots: Ints
    column: Ints  # negative at a leaf
    threshold: Floats
    missing_goes_right: Mask
    children: Ints  # (node, 2): at or below the threshold, and above it
    shares: Floats  # (node, class)

    def __post_init__(self) -> None:
        inner = np.flatnonzero(self.column >= 0)
        if (self.children[inner] <= inner[:, None]).any():  # a walk would never end
            raise ValueError("a tree's node leads back to itself")

    @classmethod
    def of(cls, trees: list[Any]) -> Self:
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        children = np.column_stack([joined("children_left"), joined("children_right")])
        return cls(
            roots,
            joined("feature").astype(np.int32),
            joined("threshold"),
            joined("missing_go_to_left") == 0,
            (children + np.repeat(roots, sizes)[:, None]).astype(np.int32),
            joined("value")[:, :, 0].astype(np.float32),
        )

    def probabilities(self, values: Floats) -> Floats:
        single, step = _single(values), max(_WALKERS // len(self.roots), 1)
        return np.concatenate([self._vote(single[first : first + step]) for first in range(0, len(single), step)])

    def _vote(self, values: Floats) -> Floats:
        rows, width = values.shape
        leaves = np.repeat(self.roots, rows)
        walking, node, start = np.arange(len(leaves)), leaves, np.tile(np.arange(rows) * width, len(self.roots))
        gappy = np.isnan(values).any()
        while walking.size:
            column = self.column.take(node)
            leaves[walking] = node
            inner = np.flatnonzero(column >= 0)
            walking, node, start = walking.take(inner), node.take(inner), start.take(inner)
            value = values.take(start + column.take(inner))
            right = value > self.threshold.take(node)
            if gappy:
                right |= np.isnan(value) & self.missing_goes_right.take(node)
            node = self.children.take(2 * node + right)
        return self.shares.take(leaves, axis=0).reshape(len(self.roots), rows, -1).mean(axis=0, dtype=float)


def random_forest(sample: Sample, seed: int) -> Forest:
    settings = {"max_features": _offered(sample, 0.3, 12), "min_samples_leaf": 2}
    return _grown(sample, seed, _tree_count(sample), min(len(sample), _MOST_ROWS_A_TREE), settings)


def extra_trees(sample: Sample, seed: int) -> Forest:
    drawn = 2 * _MOST_ROWS_A_TREE if len(sample) > 2 * _MOST_ROWS_A_TREE else None
    settings = {"max_features": _offered(sample, 1, 30), "min_samples_leaf": 3 if len(sample) > 100 else 1}
    return _grown(sample, seed, _tree_count(sample), drawn, settings | {"splitter": "random"})


def plain_forest(sample: Sample, seed: int, trees: int = 100) -> Forest:
    """The usual settings, but for a ceiling that only very long tables meet."""
    return _grown(sample, seed, trees, min(len(sample), 5 * _MOST_ROWS_A_TREE), {"max_features": "sqrt"})


def _grown(sample: Sample, seed: int, count: int, drawn: int | None, settings: Mapping[str, Any]) -> Forest:
    """Each tree sees `drawn` rows, drawn with replacement, or all of them.

    Squared error on class indicators is the Gini criterion. Growing such trees one by one skips the checks that
    scikit-learn's forests repeat for each, which on a few hundred rows take most of the time.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    values, targets = _single(sample.values), np.eye(sample.classes)[sample.labels]
    gappy, state, trees = bool(np.isnan(values).any()), np.random.RandomState(seed), []
    with config_context(skip_parameter_validation=True):
        for _ in range(count):
            weights = np.bincount(state.randint(len(sample), size=drawn), minlength=len(sample)) if drawn else None
            tree = DecisionTreeRegressor(random_state=state, **settings)
            trees.append(tree.fit(values, targets, weights, check_input=gappy).tree_)  # the check finds the gaps
    return Forest.of(trees)


def _single(values: Floats) -> Floats:
    return np.clip(values, -1e38, 1e38).astype(np.float32)


def _tree_count(sample: Sample) -> int:
    return _TREES if len(sample) <= _MOST_ROWS_A_TREE else _TREES_ON_LONG_TABLES


def _offered(sample: Sample, share: float, most: int) -> int:
    """How many columns each split may choose from."""
    width = sample.values.shape[1]
    return max(min(int(share * width), most), int(width**0.5))
