"""Ranking inputs by their out-of-bag permutation importance in a bagged forest (Breiman, 2001)."""

import numpy as np

from wellcast.arrays import Floats

_LEAF_ROWS = 5
_GRADES = 64
_MOST_DRAWS = 2000  # rows in a tree's bootstrap sample, so that a long record takes no longer


def permutation_importance(inputs: Floats, target: Floats, trees: int, rng: np.random.Generator) -> Floats:
    """For each column of (row, input): the rise in a tree's squared error, on the rows that it never saw, when
    that column is shuffled among them. The mean over the trees, which are offered every input at every split.
    """
    from sklearn.tree import DecisionTreeRegressor

    inputs, target = inputs.astype(np.float32), target.astype(np.float32)  # or rounding noise would break the ties
    graded, rise = _graded(inputs), np.zeros(inputs.shape[1])
    by_column = np.asfortranarray(graded)
    for _ in range(trees):
        draws = np.bincount(rng.integers(len(target), size=min(len(target), _MOST_DRAWS)), minlength=len(target))
        tree = DecisionTreeRegressor(min_samples_leaf=_LEAF_ROWS, random_state=rng.integers(2**31))
        tree.fit(by_column, target, sample_weight=draws, check_input=False)
        rows = rng.permutation(np.flatnonzero(draws == 0))[: _MOST_DRAWS // 3]
        unseen, used = graded[rows], np.unique(tree.tree_.feature[tree.tree_.feature >= 0])
        if len(unseen):
            copies = np.repeat(unseen[None], 1 + len(used), axis=0)  # the first stays unshuffled
            copies[1 + np.arange(len(used)), :, used] = rng.permuted(unseen[:, used].T, axis=1)
            predicted = tree.predict(copies.reshape(-1, copies.shape[-1]), check_input=False)
            errors = np.mean((predicted.reshape(len(copies), -1) - target[rows]) ** 2, axis=1)
            rise[used] += errors[1:] - errors[0]
    return rise / trees


def _graded(inputs: Floats) -> Floats:
    """Trees see only the order of values, and sort a few grades far faster than many distinct numbers."""
    edges = np.quantile(inputs, np.arange(1, _GRADES) / _GRADES, axis=0)
    return np.sum(inputs[:, None] > edges, axis=1).astype(np.float32)
