"""Intervals from errors at wells that were left out.

Kriging's spread grows away from the wells but ignores their levels. It is therefore scaled by how badly the
wells nearby were predicted, and the bounds are quantiles of the errors in that unit.
"""

import numpy as np
from scipy.special import softmax, stdtrit

from wellcast.arrays import Floats
from wellcast.ensemble.intervals import BOUNDS
from wellcast.mapping.neighbours import Neighbours

_NEIGHBOURS = 16
_LOCAL_DOUBTS = np.array([3, 6, 12, 24, 48])  # for how many neighbours the network's usual error may count
_TAIL_DOUBT = 100  # for how many errors a Student tail counts


class Intervals:
    def __init__(self, wells: Floats, errors: Floats, spread: Floats) -> None:
        self._neighbours = Neighbours(wells)
        self._reach = self._neighbours.nearest(None, _NEIGHBOURS)[0][:, -1] / 2
        self._size = np.abs(errors / spread) + 1e-12
        # The neighbours are believed as far as they foretell the size of each well's own error (Laplace likelihood).
        tried = self._roughness(None, _LOCAL_DOUBTS[:, None])
        likelihood = -np.log(tried * np.mean(self._size / tried, axis=1, keepdims=True)).sum(axis=1)
        self._doubt = np.exp(softmax(likelihood) @ np.log(_LOCAL_DOUBTS))
        surprises = errors / (spread * self._roughness(None, self._doubt))
        probabilities = list(BOUNDS.values())
        student = stdtrit(4, probabilities) * np.abs(surprises).mean()  # with 4 degrees, its mean size is 1
        belief = len(errors) / (len(errors) + _TAIL_DOUBT)
        quantiles = belief * np.quantile(surprises, probabilities, method="weibull") + (1 - belief) * student
        self._multiples = np.where(student < 0, np.minimum(quantiles, student / 4), np.maximum(quantiles, student / 4))

    def offsets(self, sites: Floats, spread: Floats) -> Floats:
        """(site, bound): what to add to the level for each of `BOUNDS`."""
        return np.outer(spread * self._roughness(sites, self._doubt), self._multiples)

    def _roughness(self, sites: Floats | None, doubt: Floats) -> Floats:
        distance, row = self._neighbours.nearest(sites, _NEIGHBOURS)
        # A well speaks only for ground about as far off as its own neighbours.
        weight = np.minimum(1, (self._reach[row] + 1e-12) / (distance + 1e-12)) / (1 + np.arange(row.shape[1]) / 3)
        evidence = np.sum(weight * self._size[row], axis=1) + doubt * self._size.mean()
        return evidence / (weight.sum(axis=1) + doubt)
