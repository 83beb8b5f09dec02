"""Two forests: one on place alone, and one that corrects kriging from the levels of the wells around."""

from typing import Self

import numpy as np

from wellcast.arrays import Floats
from wellcast.mapping.kriging import Kriging
from wellcast.mapping.neighbours import Neighbours
from wellcast.mapping.trees import ExtraTrees

_BEARINGS = np.linspace(0, np.pi, 6, endpoint=False)  # cuts along six axes leave no blocks in the map


class PlaceForest:
    """Extra trees on position and covariates. Unlike kriging, they can follow a step such as a terrace's edge."""

    def __init__(self, seed: int) -> None:
        self._trees = ExtraTrees(100, leaf=2, offered=0.7, seed=seed)

    def fit(self, wells: Floats, levels: Floats) -> Self:
        self._origin, self._datum = wells.mean(axis=0), levels.mean()
        self.left_out = self._datum + self._trees.fit(_place(wells - self._origin), levels - self._datum).out_of_bag
        return self

    def predict(self, sites: Floats) -> Floats:
        return self._datum + self._trees.predict(_place(sites - self._origin))


class KrigingForest:
    """Universal kriging, plus extra trees that learn its errors at wells left out.

    Kriging weighs wells by position alone. The trees also see what the wells read, and so when one is out of line.
    """

    left_out: Floats
    left_out_spread: Floats

    def __init__(self, seed: int) -> None:
        self._trees = ExtraTrees(60, leaf=6, offered=0.25, seed=seed)

    def fit(self, wells: Floats, levels: Floats) -> Self:
        self._wells, self._levels, self._neighbours = wells, levels, Neighbours(wells)
        self._kriging = kriging = Kriging(trend=True).fit(wells, levels)
        self._trees.fit(self._features(None, kriging.left_out), levels - kriging.left_out)
        self.left_out, self.left_out_spread = kriging.left_out + self._trees.out_of_bag, kriging.left_out_spread
        return self

    def predict(self, sites: Floats) -> Floats:
        return self.predict_with_spread(sites)[0]

    def predict_with_spread(self, sites: Floats) -> tuple[Floats, Floats]:
        kriged, spread = self._kriging.predict_with_spread(sites)
        return kriged + self._trees.predict(self._features(sites, kriged)), spread

    def _features(self, sites: Floats | None, kriged: Floats) -> Floats:
        distance, row = self._neighbours.nearest(sites, 16)
        places, around = self._wells if sites is None else sites, self._levels[row] - kriged[:, None]
        weight = 1 / (distance + 0.07 * distance[:, -1:] + 1e-9) ** 2
        weight /= weight.sum(axis=1, keepdims=True)
        return np.column_stack(
            [
                _place(places - self._wells.mean(axis=0)),
                places[:, 2:] - np.einsum("sn,snc->sc", weight, self._wells[row, 2:]),
                kriged - self._levels.mean(),
                distance[:, 0],
                np.sum(weight * around, axis=1),
                *(around[:, :count].mean(axis=1) for count in (1, 3, 16)),
                *(summary(around[:, :7], axis=1) for summary in (np.median, np.std, np.min, np.max)),
            ]
        )


def _place(places: Floats) -> Floats:
    return np.column_stack([places[:, :2] @ [np.cos(_BEARINGS), np.sin(_BEARINGS)], places[:, 2:]])
