"""Randomized low-rank approximation, in a form that is fitted on some rows and applies to others."""

import numpy as np

from wellcast.arrays import Floats


def low_rank_projection(table: Floats, rank: int, columns: int, rng: np.random.Generator | None = None) -> Floats:
    """The square matrix M for which `rows @ M` has at most this rank and reads only a sample of the columns.

    With `rng`, that many columns are drawn in proportion to their squared norm; without, the largest are taken.

    >>> table = np.outer([1.0, 2, 3], [1.0, 5, 2])
    >>> np.allclose(table @ low_rank_projection(table, rank=1, columns=1), table)
    True
    """
    width = table.shape[1]
    projection, norms = np.zeros((width, width)), np.sum(table**2, axis=0)
    if not norms.any():
        return projection
    if rng is None or columns >= width:
        chosen = np.argsort(-norms, kind="stable")[:columns]
        scale = np.ones(len(chosen))
    else:
        chance = norms / norms.sum()
        chosen, draws = np.unique(rng.choice(width, columns, p=chance), return_counts=True)
        scale = np.sqrt(draws / (columns * chance[chosen]))
    left, singular, right = np.linalg.svd(table[:, chosen] * scale, full_matrices=False)
    rank = min(rank, int(np.sum(singular > 1e-10 * singular[0])))
    projection[chosen] = (scale[:, None] * right[:rank].T / singular[:rank]) @ (left[:, :rank].T @ table)
    return projection


def relative_loss(table: Floats, projection: Floats) -> float:
    """The Frobenius norm of what the approximation misses, over the table's."""
    return float(np.linalg.norm(table - table @ projection) / (np.linalg.norm(table) or 1))
