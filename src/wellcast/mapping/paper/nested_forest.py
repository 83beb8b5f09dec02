"""The out-of-bag error of a random forest at any settings, for far less than fitting one each time.

A forest of n trees contains every smaller one, and a fully grown tree contains every one that stops at a lesser
depth or a larger split size. So trees are grown once for each leaf size and number of features, and cut back.
"""

import math
from functools import lru_cache

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.mapping.trees import Nursery, bootstrap
from wellcast.tuning import Integer, Settings, Space

_STAGES = (24, 96, 384)  # trees after which a candidate may be given up
_HOPELESS = (1.01, 1.003, 1)  # how far its error must then lie above the best candidate's


def forest_space(features: int) -> Space:
    return {
        "n_estimators": Integer(1, 1000),
        "max_depth": Integer(1, 30),
        "min_samples_split": Integer(2, 30),
        "min_samples_leaf": Integer(1, 20),
        "max_features": Integer(1, features),
    }


class Grove:
    """Fully grown trees as flat arrays of nodes, and the leaf that each row reaches in the trees that never saw it."""

    def __init__(self, nursery: Nursery, draws: Ints) -> None:
        self.nursery, self.draws = nursery, draws
        self.first_node, self.first_visit = [0], [0]
        self.value = np.empty(0, np.float32)
        self.parent, self.depth, self.parent_size, self.row, self.leaf = np.empty((5, 0), np.int32)

    def votes(self, trees: int, depth: int, split: int) -> tuple[Ints, Floats]:
        """Each out-of-bag row of each tree, and that tree's prediction for it."""
        if trees >= len(self.first_node):
            self._grow(trees)
        nodes, visits = self.first_node[trees], self.first_visit[trees]
        is_cut = (self.depth[:nodes] > depth) | (self.parent_size[:nodes] < split)
        reached = self.leaf[:visits].astype(np.intp)
        climbing = np.flatnonzero(is_cut[reached])
        while climbing.size:
            reached[climbing] = above = self.parent[reached[climbing]]
            climbing = climbing[is_cut[above]]
        return self.row[:visits], self.value[reached]

    def _grow(self, trees: int) -> None:
        grown: list[tuple[np.ndarray, ...]] = [
            (self.value, self.parent, self.depth, self.parent_size, self.row, self.leaf)
        ]
        draws = self.draws[len(self.first_node) - 1 : trees]
        for tree, unseen in zip(self.nursery.grow(draws), draws == 0, strict=True):
            start, forks, rows = self.first_node[-1], np.flatnonzero(tree.children_left > 0), np.flatnonzero(unseen)
            parent = np.zeros(tree.node_count, int)
            parent[tree.children_left[forks]] = parent[tree.children_right[forks]] = forks
            parent_size = tree.n_node_samples[parent]
            parent_size[0] = np.iinfo(np.int32).max  # the root is never cut
            depth, leaves = tree.compute_node_depths() - 1, tree.apply(self.nursery.features[rows])
            grown.append((tree.value.ravel(), start + parent, depth, parent_size, rows, start + leaves))
            self.first_node.append(start + tree.node_count)
            self.first_visit.append(self.first_visit[-1] + len(rows))
        self.value, self.parent, self.depth, self.parent_size, self.row, self.leaf = (
            np.concatenate(parts, dtype=parts[0].dtype) for parts in zip(*grown, strict=True)
        )


class OutOfBagError:
    """An objective for `forest_space`: the mean squared error to expect. All candidates share the bootstrap samples.

    A small forest's own out-of-bag error is mostly luck, which a search would find and a refit would lose. So every
    size is judged from the same trees: the error of an endless forest, plus the noise that this size leaves in.
    """

    def __init__(self, features: Floats, levels: Floats, seed: int) -> None:
        rows, self.levels = len(levels), levels - levels.mean()
        self.draws = bootstrap(rows, _STAGES[-1], seed)
        self._leader = [math.inf] * len(_STAGES)  # the best candidate's error at each stage
        self._grove = lru_cache(max(400_000 // rows, 8))(
            lambda leaf, offered: Grove(
                Nursery(features, self.levels, seed, min_samples_leaf=leaf, max_features=offered), self.draws
            )
        )

    def __call__(self, settings: Settings) -> float:
        errors, best = [], self._leader[-1]
        for trees, margin, leader in zip(_STAGES, _HOPELESS, self._leader, strict=True):
            errors.append(self.error(settings, trees))
            if errors[-1] >= margin * max(leader, best):
                return errors[-1]
        self._leader = errors
        return errors[-1]

    def error(self, settings: Settings, trees: int) -> float:
        """As estimated from the first `trees` trees."""
        grove = self._grove(settings["min_samples_leaf"], settings["max_features"])
        row, vote = grove.votes(trees, settings["max_depth"], settings["min_samples_split"])
        count = np.maximum(np.bincount(row, minlength=len(self.levels)), 1)  # a row with no vote gets the mean
        mean = np.bincount(row, vote, len(count)) / count
        variance = np.bincount(row, (vote - mean[row]) ** 2, len(count)) / np.maximum(count - 1, 1)
        return float(np.mean((mean - self.levels) ** 2 + variance * (1 / settings["n_estimators"] - 1 / count)))
