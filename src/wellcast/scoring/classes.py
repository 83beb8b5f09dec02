"""Scores and splits for classes, which are numbered from zero."""

import numpy as np

from wellcast.arrays import Floats, Ints, ratio


def confusion(truth: Ints, said: Ints, classes: int) -> Ints:
    """Counts, with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + said, minlength=classes**2).reshape(classes, classes)


def by_class(counts: Ints | Floats) -> dict[str, Floats]:
    """A class that is never predicted has the precision 0. One that never occurs has NaN throughout.

    >>> by_class(np.array([[3, 1], [0, 1]]))["precision"]
    array([1. , 0.5])
    """
    hits, seen, said = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    scores = {"precision": ratio(hits, said), "recall": ratio(hits, seen), "f1": ratio(2 * hits, seen + said)}
    return {name: np.where(seen > 0, np.nan_to_num(values), np.nan) for name, values in scores.items()}


def squared_errors(truth: Ints, probabilities: Floats) -> Floats:
    return (probabilities - np.eye(probabilities.shape[-1])[truth]) ** 2


def brier(truth: Ints, probabilities: Floats) -> float:
    """Summed over the classes: 0 is perfect, 2 is always certain and wrong."""
    return float(squared_errors(truth, probabilities).sum(axis=1).mean())


def class_scores(truth: Ints, said: Ints, probabilities: Floats) -> dict[str, float]:
    """Macro scores are plain means over the classes that occur in `truth`."""
    each = by_class(confusion(truth, said, probabilities.shape[1]))
    macro = {f"macro_{name}": float(np.nanmean(values)) for name, values in each.items()}
    return {"accuracy": float(np.mean(truth == said)), **macro, "brier": brier(truth, probabilities)}


def deal(labels: Ints, groups: Ints, count: int, seed: int) -> Ints:
    """Give each row one of `count` folds, keeping groups whole and the classes about evenly spread.

    Unlike scikit-learn's splitters it takes a class with a single row, and is quick for many groups.

    >>> np.bincount(deal(np.arange(20) % 2, np.arange(20), 5, seed=0))
    array([4, 4, 4, 4, 4])
    """
    group = np.unique(groups, return_inverse=True)[1]
    held = np.zeros((group.max() + 1, labels.max() + 1))
    np.add.at(held, (group, labels), 1)
    sizes, shares = held.sum(axis=1), held / np.maximum(held.sum(axis=0), 1)
    order = np.lexsort((np.random.default_rng(seed).random(len(held)), shares.argmax(axis=1), -sizes))
    folds = np.empty(len(held), int)
    folds[order] = np.arange(len(held)) % count
    if sizes.max() > 1:  # dealing in turn evens out only groups of one size
        load = np.zeros((count, held.shape[1]))
        for next_group in order:
            folds[next_group] = np.argmin(load @ (shares[next_group] + 0.01 * shares[next_group].sum()))
            load[folds[next_group]] += shares[next_group]
    return folds[group]
