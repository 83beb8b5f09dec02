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

MOST_TREES = 1000
_STAGES = (40, 160)  # trees after which a candidate may be given up
_HOPELESS = (1.02, 1.005)  # how far its foreseen error may then lie above the best so far


def forest_space(features: int) -> Space:
    return {
        "n_estimators": Integer(1, MOST_TREES),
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
    """An objective for `forest_space`: the mean squared error. All candidates share one set of bootstrap samples."""

    def __init__(self, features: Floats, levels: Floats, seed: int) -> None:
        rows, self.levels, self.best = len(levels), levels - levels.mean(), math.inf
        self.draws = bootstrap(rows, MOST_TREES, seed)
        self._grove = lru_cache(max(200_000 // rows, 8))(
            lambda leaf, offered: Grove(
                Nursery(features, self.levels, seed, min_samples_leaf=leaf, max_features=offered), self.draws
            )
        )

    def __call__(self, settings: Settings) -> float:
        trees = settings["n_estimators"]
        for stage, margin in zip(_STAGES, _HOPELESS, strict=True):
            if stage < trees and (foreseen := self.error(settings, stage)) > margin * self.best:
                return foreseen
        error = self.error(settings, trees)
        self.best = min(self.best, error)
        return error

    def error(self, settings: Settings, trees: int) -> float:
        """From the first `trees` trees, less the noise that the rest would average away."""
        grove = self._grove(settings["min_samples_leaf"], settings["max_features"])
        row, vote = grove.votes(trees, settings["max_depth"], settings["min_samples_split"])
        count = np.maximum(np.bincount(row, minlength=len(self.levels)), 1)  # a row with no vote gets the mean
        mean = np.bincount(row, vote, len(count)) / count
        error = float(np.mean((mean - self.levels) ** 2))
        if trees == settings["n_estimators"]:
            return error
        noise = (np.bincount(row, vote**2, len(count)) / count - mean**2) / np.maximum(count - 1, 1)
        return error - float(noise.mean()) * (1 - trees / settings["n_estimators"])
