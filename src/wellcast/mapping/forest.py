"""A forest that sees the levels of the wells around a place."""

from typing import Self

import numpy as np

from wellcast.arrays import Floats
from wellcast.mapping.neighbours import Neighbours
from wellcast.mapping.trees import Nursery, as_tree_input, bootstrap, vote

_TREES = 100
_EXTRA_TREES = {"splitter": "random", "min_samples_leaf": 2, "max_features": 0.33}
_BEARINGS = np.linspace(0, np.pi, 6, endpoint=False)  # cuts along six axes leave no blocks in the map


class NeighbourForest:
    """Extra trees on what a linear trend leaves, since trees alone cannot follow a slope past the last well."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, wells: Floats, levels: Floats) -> Self:
        from sklearn.linear_model import BayesianRidge

        self._centre, self._scale = wells.mean(axis=0), np.where(wells.std(axis=0) > 0, wells.std(axis=0), np.inf)
        self._scale[:2] = wells[:, :2].std(axis=0).max() or np.inf
        self._wells = (wells - self._centre) / self._scale
        self._trend = BayesianRidge().fit(self._wells, levels)
        trend = self._trend.predict(self._wells)
        self._rest, self._neighbours = levels - trend, Neighbours(self._wells)
        nursery = Nursery(self._features(None), self._rest, self.seed, **_EXTRA_TREES)
        draws = bootstrap(len(wells), _TREES, self.seed)
        self._trees = nursery.grow(draws)
        votes, unseen = np.array([vote(tree, nursery.features) for tree in self._trees]), draws == 0
        self.left_out = trend + np.sum(votes * unseen, axis=0) / np.maximum(unseen.sum(axis=0), 1)
        return self

    def predict(self, sites: Floats) -> Floats:
        sites = (sites - self._centre) / self._scale
        features = as_tree_input(self._features(sites))
        return self._trend.predict(sites) + sum(vote(tree, features) for tree in self._trees) / _TREES

    def _features(self, sites: Floats | None) -> Floats:
        distance, row = self._neighbours.nearest(sites, 16)
        places = self._wells if sites is None else sites
        weight = 1 / (distance + 0.07 * distance[:, -1:] + 1e-9) ** 2
        weight /= weight.sum(axis=1, keepdims=True)
        return np.column_stack(
            [
                places[:, :2] @ [np.cos(_BEARINGS), np.sin(_BEARINGS)],
                np.sum(weight * self._rest[row], axis=1),
                np.median(self._rest[row[:, :7]], axis=1),
                places[:, 2:],
                places[:, 2:] - np.einsum("sn,snc->sc", weight, self._wells[row, 2:]),
            ]
        )
