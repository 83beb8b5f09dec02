"""Variance inflation factors: how nearly the other columns repeat each column."""

from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints

VIF_LIMIT = 5.0
_RIDGE = 1e-12  # keeps a singular correlation matrix invertible
_PERFECT = 1e9  # above this, only the ridge holds a factor back from infinity


class Selection(NamedTuple):
    kept: Ints
    first: Floats  # each column's factor beside all the others
    last: Floats  # its factor when it was dropped, or among those kept


def select_by_vif(table: Floats, limit: float = VIF_LIMIT) -> Selection:
    """Drop the column with the largest 1 / (1 - R²) while that is `limit` or more, recomputing each time.

    A constant column has the factor NaN and is dropped; of columns that repeat each other exactly, the first stays.

    >>> a, b = np.array([1.0, 2, 3, 4]), np.array([1.0, -1, -1, 1])
    >>> selection = select_by_vif(np.column_stack([a, b, 2 * a]))
    >>> selection.kept, selection.first.round(6)
    (array([0, 1]), array([inf,  1., inf]))
    """
    varying = np.flatnonzero(np.ptp(table, axis=0) > 0)
    first, last = np.full((2, table.shape[1]), np.nan)
    if not varying.size:
        return Selection(varying, first, last)
    correlation = np.atleast_2d(np.corrcoef(table[:, varying], rowvar=False))
    first[varying] = factors = _factors(correlation)
    left = np.arange(len(varying))
    while factors.max() >= limit and len(left) > 1:
        worst = np.flatnonzero(factors >= factors.max() * (1 - 1e-9))[-1]
        last[varying[left[worst]]] = factors[worst]
        left = np.delete(left, worst)
        factors = _factors(correlation[np.ix_(left, left)])
    last[varying[left]] = factors
    return Selection(varying[left], first, last)


def _factors(correlation: Floats) -> Floats:
    factors = np.diag(np.linalg.inv(correlation + _RIDGE * np.eye(len(correlation))))
    return np.where(np.abs(factors) > _PERFECT, np.inf, factors)
