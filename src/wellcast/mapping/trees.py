"""Bagged trees, one at a time. On a few hundred wells scikit-learn's forests spend most of their time on checks."""

from typing import Any, Self

import numpy as np

from wellcast.arrays import Floats, Ints


def bootstrap(rows: int, trees: int, seed: int) -> Ints:
    """(tree, row): how often each row is drawn."""
    return np.random.default_rng(seed).multinomial(rows, np.full(rows, 1 / rows), trees)


class Nursery:
    """Grows regression trees with the given settings, each from the next random numbers of one seed."""

    def __init__(self, features: Floats, levels: Floats, seed: int, **settings: Any) -> None:
        from sklearn.tree import DecisionTreeRegressor

        self.features, self._levels = _as_tree_input(features), levels
        self._model = DecisionTreeRegressor(**settings, random_state=np.random.RandomState(seed))

    def grow(self, draws: Ints) -> list[Any]:
        """The `tree_` of each bootstrap sample."""
        from sklearn import config_context

        with config_context(assume_finite=True, skip_parameter_validation=True):
            return [self._model.fit(self.features, self._levels, row, check_input=False).tree_ for row in draws * 1.0]


class ExtraTrees:
    """With at least `leaf` rows in a leaf, and the share `offered` of the features at each split."""

    def __init__(self, count: int, leaf: int, offered: float, seed: int) -> None:
        self.count, self.seed = count, seed
        self._settings = {"splitter": "random", "min_samples_leaf": leaf, "max_features": offered}

    def fit(self, features: Floats, target: Floats) -> Self:
        nursery = Nursery(features, target, self.seed, **self._settings)
        draws = bootstrap(len(target), self.count, self.seed)
        self._trees = nursery.grow(draws)
        votes = sum(_vote(tree, nursery.features) * (row == 0) for tree, row in zip(self._trees, draws, strict=True))
        self.out_of_bag: Floats = votes / np.maximum(np.sum(draws == 0, axis=0), 1)
        return self

    def predict(self, features: Floats) -> Floats:
        features = _as_tree_input(features)
        return sum((_vote(tree, features) for tree in self._trees), np.zeros(len(features))) / self.count


def _as_tree_input(features: Floats) -> Floats:
    return np.ascontiguousarray(features, np.float32)


def _vote(tree: Any, features: Floats) -> Floats:
    return tree.value.ravel()[tree.apply(features)]
