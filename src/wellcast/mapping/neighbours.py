"""The wells nearest to a place, and averages over them."""

import numpy as np
from scipy.spatial import KDTree

from wellcast.arrays import Floats, Ints


class Neighbours:
    """Only the first two columns of any array count: they are the position."""

    def __init__(self, wells: Floats) -> None:
        self.tree = KDTree(wells[:, :2])

    def nearest(self, sites: Floats | None, count: int) -> tuple[Floats, Ints]:
        """Distances and rows as (site, neighbour). Without `sites`: of each well, leaving that well out.

        >>> Neighbours(np.array([[0, 0], [0, 0], [3, 4]])).nearest(None, 1)[0].ravel()
        array([0., 0., 5.])
        """
        if sites is not None:
            return self._query(sites[:, :2], count)
        distance, row = self._query(self.tree.data, count + 1)
        # Among wells that share a position, a well need not be its own first neighbour.
        others = np.argsort(row == np.arange(len(row))[:, None], axis=1, kind="stable")[:, :-1]
        return np.take_along_axis(distance, others, 1), np.take_along_axis(row, others, 1)

    def shares(self, sites: Floats, count: int = 8) -> tuple[Floats, Ints]:
        """Franke and Little's inverse-distance weights, which fade to nothing and so leave no steps in a map."""
        distance, row = self.nearest(sites, count + 1)
        closeness = 1 / (distance + 1e-9 * distance[:, -1:] + 1e-30)
        weight = (closeness - closeness[:, -1:] * (1 - 1e-6)) ** 2
        return weight / weight.sum(axis=1, keepdims=True), row

    def average(self, values: Floats, sites: Floats) -> Floats:
        """(site, ...) from the wells' (well, ...) values."""
        share, row = self.shares(sites)
        return np.einsum("sn,sn...->s...", share, values[row])

    def _query(self, places: Floats, count: int) -> tuple[Floats, Ints]:
        distance, row = self.tree.query(places, range(1, min(count, self.tree.n) + 1))
        return np.asarray(distance), np.asarray(row)
