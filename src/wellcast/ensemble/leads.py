"""Bands of leads. Weights and widths are learnt for each band, and interpolated between the bands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, interpolation

_WELLS_WORTH = 10  # wells share their weather, so any number of them count as this many at most


def lead_bands(horizon: int) -> Floats:
    """(lead, band): each lead's membership, which sums to 1. Bands lie about a factor of 2.5 apart."""
    count = 1 + int(np.ceil(np.log(horizon) / np.log(2.5)))
    return interpolation(np.log(np.arange(1, horizon + 1)), np.linspace(0, np.log(horizon), count))


@dataclass(frozen=True)
class Sampling:
    """The leads that learning looks at; their neighbours would add time and little else."""

    horizon: int
    spacing: int  # steps between origins

    @cached_property
    def leads(self) -> Ints:
        return np.unique(np.geomspace(1, self.horizon, 20).round().astype(int))

    @cached_property
    def bands(self) -> Floats:
        return lead_bands(self.horizon)[self.leads - 1]

    @cached_property
    def overlap(self) -> Floats:
        """(band,): the root of the number of origins that a lead spans."""
        return self._overlap_by_lead @ self._band_means

    @cached_property
    def _overlap_by_lead(self) -> Floats:
        return np.sqrt(np.maximum(self.leads / self.spacing, 1))

    @cached_property
    def _band_means(self) -> Floats:
        return self.bands / self.bands.sum(axis=0)

    def evidence(self, known: Mask) -> tuple[Floats, Floats]:
        """Roughly how many independent errors an (origin, well, lead) mask holds: (well, band), and (band,).

        Forecasts from successive origins overlap, the more so the further ahead they look.
        """
        by_well = (known.sum(axis=0) / self._overlap_by_lead) @ self._band_means
        return by_well, by_well.sum(axis=0) / (1 + np.maximum((by_well > 0).sum(axis=0) - 1, 0) / _WELLS_WORTH)
