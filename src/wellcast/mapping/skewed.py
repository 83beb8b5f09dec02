"""Kriging for levels with a long tail, such as depths: many shallow wells and a few deep ones."""

from typing import Self

import numpy as np

from wellcast.arrays import Floats
from wellcast.mapping.kriging import Kriging

_MARGIN = 0.05  # deviations between the origin of the roots and the nearest level


class SkewedKriging:
    """Universal kriging of square roots, so that a well far out in the tail does not raise a hill around itself.

    The origin and the tail's side come from the levels: the result depends on neither datum nor direction.
    """

    def fit(self, wells: Floats, levels: Floats) -> Self:
        self._side = -1 if np.sum((levels - levels.mean()) ** 3) < 0 else 1
        self._origin = np.min(self._side * levels) - _MARGIN * levels.std()
        self._kriging = Kriging(trend=True).fit(wells, np.sqrt(self._side * levels - self._origin))
        self.left_out = self._mean(self._kriging.left_out, self._kriging.left_out_spread)
        return self

    def predict(self, sites: Floats) -> Floats:
        return self._mean(*self._kriging.predict_with_spread(sites))

    def _mean(self, root: Floats, spread: Floats) -> Floats:
        return self._side * (self._origin + root**2 + spread**2)
