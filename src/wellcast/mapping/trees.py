"""Bagged trees, one at a time. On a few hundred wells scikit-learn's forests spend most of their time on checks."""

from typing import Any

import numpy as np

from wellcast.arrays import Floats, Ints


def bootstrap(rows: int, trees: int, seed: int) -> Ints:
    """(tree, row): how often each row is drawn."""
    return np.random.default_rng(seed).multinomial(rows, np.full(rows, 1 / rows), trees)


def as_tree_input(features: Floats) -> Floats:
    return np.ascontiguousarray(features, np.float32)


class Nursery:
    """Grows regression trees with the given settings, each from the next random numbers of one seed."""

    def __init__(self, features: Floats, levels: Floats, seed: int, **settings: Any) -> None:
        from sklearn.tree import DecisionTreeRegressor

        self.features, self._levels = as_tree_input(features), levels
        self._model = DecisionTreeRegressor(**settings, random_state=np.random.RandomState(seed))

    def grow(self, draws: Ints) -> list[Any]:
        """The `tree_` of each bootstrap sample."""
        from sklearn import config_context

        with config_context(assume_finite=True, skip_parameter_validation=True):
            return [self._model.fit(self.features, self._levels, row, check_input=False).tree_ for row in draws * 1.0]


def vote(tree: Any, features: Floats) -> Floats:
    return tree.value.ravel()[tree.apply(features)]
