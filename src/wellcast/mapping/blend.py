"""Several models as one surface with intervals."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, in_blocks
from wellcast.ensemble.intervals import BOUNDS
from wellcast.mapping.intervals import Intervals
from wellcast.mapping.neighbours import Neighbours
from wellcast.mapping.plane import Plane
from wellcast.mapping.protocol import Guide
from wellcast.mapping.registry import YARDSTICK, build

COLUMNS = ["level", *BOUNDS]
_KEENNESS = 4  # a model with 19% more squared error gets half the weight
_CHUNK = 100_000  # sites at a time, which bounds memory


class Blend:
    """Weighs the named models by their errors at wells left out. Ordinary kriging is always fitted beside them.

    No level or bound goes under `floor`. Covariates may be NaN: they are filled from the wells around.
    """

    def __init__(self, names: Sequence[str], plane: Plane, seed: int = 0, floor: float = -np.inf) -> None:
        self.names, self.plane, self.seed, self.floor = names, plane, seed, floor

    def fit(self, wells: Floats, levels: Floats) -> Self:
        # A row given twice would predict itself perfectly. Sorting also frees the result from the rows' order.
        table = pd.DataFrame(np.column_stack([wells[:, :2], levels, wells[:, 2:]]))
        rows = table.sort_values(list(table.columns)).drop_duplicates([0, 1, 2]).index.to_numpy()
        self._wells, levels = wells[rows], levels[rows]
        wells = self._complete(self._wells)
        self.members = {
            name: build(name, self.plane, self.seed).fit(wells, levels)
            for name in dict.fromkeys([YARDSTICK, *self.names])
        }
        left_out = np.array([member.left_out for member in self.members.values()])
        error = np.mean((left_out - levels) ** 2, axis=1) + 1e-24
        merit = [name in self.names for name in self.members] * (error.min() / error) ** _KEENNESS
        self.weights = merit / merit.sum()
        self._guide: Guide = [member for member in self.members.values() if isinstance(member, Guide)][-1]
        self._intervals = Intervals(wells, levels - self.weights @ left_out, self._guide.left_out_spread)
        return self

    def predict(self, sites: Floats) -> pd.DataFrame:
        """A row a site, with the `COLUMNS`."""
        chunks = [self.explain(sites[rows], False) for rows in in_blocks(len(sites), _CHUNK)]
        return pd.concat(chunks, ignore_index=True)[COLUMNS]

    def explain(self, sites: Floats, with_yardstick: bool = True) -> pd.DataFrame:
        """The `COLUMNS`, and each member's level under its name."""
        sites = self._complete(sites)
        guided, spread = self._guide.predict_with_spread(sites)
        weights = dict(zip(self.members, self.weights, strict=True))
        levels = {
            name: guided if member is self._guide else member.predict(sites)
            for name, member in self.members.items()
            if with_yardstick or weights[name]
        }
        level = sum((weights[name] * levels[name] for name in levels), np.zeros(len(sites)))
        bounds = dict(zip(BOUNDS, level + self._intervals.offsets(sites, spread).T, strict=True))
        return pd.DataFrame({"level": level} | bounds | levels).clip(lower=self.floor)

    def _complete(self, places: Floats) -> Floats:
        """Fill covariates, and hold them near the wells' range: a trend is no guide far beyond it."""
        places = places.copy()
        for column, of_wells in zip(places.T[2:], self._wells.T[2:], strict=True):
            known, missing = ~np.isnan(of_wells), np.isnan(column)
            if not known.any():
                column[:] = 0
                continue
            column[missing] = Neighbours(self._wells[known]).average(of_wells[known], places[missing])
            low, high = of_wells[known].min(), of_wells[known].max()
            column[:] = column.clip(low - (high - low) / 2, high + (high - low) / 2)
        return places
