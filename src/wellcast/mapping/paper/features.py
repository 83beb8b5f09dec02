"""The paper's features of a position, and its selection of them by correlation."""

from typing import Self

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.mapping.neighbours import Neighbours
from wellcast.mapping.plane import Plane
from wellcast.scoring.metrics import accuracy

_CLUSTERS = 5
_WEAKEST, _ALIKE = 0.1, 0.001


class SpatialFeatures:
    """Everything that is learnt comes from the wells given to `fit`. The paper's depth class is no feature: it is
    cut from the target."""

    def __init__(self, plane: Plane, seed: int) -> None:
        self.plane, self.seed = plane, seed

    def fit(self, wells: Floats, levels: Floats) -> Self:
        from sklearn.cluster import KMeans

        self._wells = wells[:, :2]
        clusters = min(_CLUSTERS, len(np.unique(self._wells, axis=0)))
        self._centres = KMeans(clusters, n_init=4, random_state=self.seed).fit(self._wells).cluster_centers_
        table = self.table(None)
        self.correlations = pd.Series(accuracy(table.to_numpy().T, levels)["r"], table.columns).fillna(0)
        self.kept = select(self.correlations) or ["lon", "lat"]
        return self

    def transform(self, sites: Floats | None) -> Floats:
        """The kept features of the sites; without sites, of the wells themselves."""
        # Trees compare in single precision, which would blur lon x lat² over tens of metres.
        return (self.table(sites) - self.table(self._wells[:1]).iloc[0])[self.kept].to_numpy()

    def table(self, sites: Floats | None) -> pd.DataFrame:
        places = self._wells if sites is None else sites[:, :2]
        lon, lat = self.plane.as_given(places).T
        distance, of_wells = (np.hypot(*(part - self._wells.mean(axis=0)).T) for part in (places, self._wells))
        columns = {
            "lon": lon,
            "lat": lat,
            "lon x lat": lon * lat,
            "lon + lat": lon + lat,
            "lon²": lon**2,
            "lat²": lat**2,
            "lon x lat²": lon * lat**2,
            "distance to centre": distance,
            "scaled distance to centre": (distance - of_wells.min()) / (np.ptp(of_wells) or 1),
            "sin lon": np.sin(np.radians(lon)),
            "cos lon": np.cos(np.radians(lon)),
            "sin lat": np.sin(np.radians(lat)),
            "cos lat": np.cos(np.radians(lat)),
            "cluster": Neighbours(self._centres).nearest(places, 1)[1][:, 0],
            "distance to nearest well": Neighbours(self._wells).nearest(sites, 1)[0][:, 0],
        }
        return pd.DataFrame(columns, dtype=float)


def select(correlations: "pd.Series[float]") -> list[str]:
    """Drop the weak; of features whose correlations with the target are alike, keep the strongest.

    >>> select(pd.Series({"a": 0.5, "b": -0.5004, "c": 0.09, "d": 0.3}))
    ['b', 'd']
    """
    kept: dict[str, float] = {}
    for name, strength in correlations.abs().round(12).sort_values(ascending=False, kind="stable").items():
        if strength >= _WEAKEST and all(other - strength >= _ALIKE for other in kept.values()):
            kept[str(name)] = strength
    return list(kept)
