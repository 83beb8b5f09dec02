"""Forests grown by scikit-learn and kept as plain node arrays, which need no pickle."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask
from wellcast.stress.sample import Sample

_TREES, _MOST_ROWS_A_TREE = 150, 4000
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
    def grow(cls, estimator: Any, sample: Sample) -> Self:
        trees = [tree.tree_ for tree in estimator.fit(sample.values, sample.labels).estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        shares = np.zeros((sum(sizes), sample.classes), np.float32)
        shares[:, estimator.classes_] = joined("value")[:, 0]
        children = np.column_stack([joined("children_left"), joined("children_right")])
        return cls(
            roots,
            joined("feature").astype(np.int32),
            joined("threshold"),
            joined("missing_go_to_left") == 0,
            (children + np.repeat(roots, sizes)[:, None]).astype(np.int32),
            shares,
        )

    def probabilities(self, values: Floats) -> Floats:
        single = np.clip(values, -1e38, 1e38).astype(np.float32)  # as the trees were grown
        step = max(_WALKERS // len(self.roots), 1)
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
    from sklearn.ensemble import RandomForestClassifier

    settings = {"max_features": _offered(sample, 0.3, 12), "max_samples": min(len(sample), _MOST_ROWS_A_TREE)}
    return Forest.grow(RandomForestClassifier(_TREES, min_samples_leaf=2, random_state=seed, **settings), sample)


def extra_trees(sample: Sample, seed: int) -> Forest:
    from sklearn.ensemble import ExtraTreesClassifier

    drawn = {"bootstrap": True, "max_samples": 2 * _MOST_ROWS_A_TREE} if len(sample) > 2 * _MOST_ROWS_A_TREE else {}
    settings = {"max_features": _offered(sample, 1, 30), "min_samples_leaf": 3 if len(sample) > 100 else 1} | drawn
    return Forest.grow(ExtraTreesClassifier(_TREES, random_state=seed, **settings), sample)


def plain_forest(sample: Sample, seed: int, trees: int = 100) -> Forest:
    """scikit-learn's defaults, but for a ceiling that only very long tables meet."""
    from sklearn.ensemble import RandomForestClassifier

    rows = min(len(sample), 5 * _MOST_ROWS_A_TREE)
    return Forest.grow(RandomForestClassifier(trees, max_samples=rows, random_state=seed), sample)


def _offered(sample: Sample, share: float, most: int) -> int:
    """How many columns each split may choose from."""
    width = sample.values.shape[1]
    return max(min(int(share * width), most), int(width**0.5))
