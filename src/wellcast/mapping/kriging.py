"""Ordinary and universal kriging, as a Gaussian process."""

from typing import Self

import numpy as np
from scipy.linalg import blas
from scipy.sparse import csc_array

from wellcast.arrays import Floats
from wellcast.mapping.covariance import Covariance
from wellcast.mapping.neighbours import Neighbours
from wellcast.mapping.patches import Patch, patches

_CHUNK = 256  # sites at a time: small enough to stay in the processor's cache


class Kriging:
    """With `trend`, the mean is linear in the coordinates and covariates; without, covariates are ignored."""

    left_out: Floats
    left_out_spread: Floats

    def __init__(self, trend: bool) -> None:
        self.trend = trend

    def fit(self, wells: Floats, levels: Floats) -> Self:
        wells = wells if self.trend else wells[:, :2]
        self._centre, scale = wells.mean(axis=0), wells.std(axis=0)
        scale[:2] = np.sqrt(np.mean(scale[:2] ** 2))  # one scale for both, or directions would be distorted
        self._scale = np.where(scale > 0, scale, np.inf)
        self._datum, self._unit = levels.mean(), levels.std() or 1e-12
        self._wells, self._levels = self._standard(wells), (levels - self._datum) / self._unit
        self.covariance = Covariance.fit(self._wells, self._levels, self.trend)

        self._patches = patches(self._wells)
        self._patch_of = np.empty(len(wells), int)
        self.left_out, self.left_out_spread = np.empty((2, len(wells)))
        for number, patch in enumerate(self._patches):
            whitener, weights = self._solve(patch)
            precision = np.sum(whitener[:, : len(patch.core)] ** 2, axis=0)  # Dubrule's (1983) short cut
            self.left_out[patch.core] = levels[patch.core] - self._unit * weights[: len(patch.core)] / precision
            self.left_out_spread[patch.core] = self._unit / np.sqrt(precision)
            self._patch_of[patch.core] = number
        return self

    def predict(self, sites: Floats) -> Floats:
        return self.predict_with_spread(sites)[0]

    def predict_with_spread(self, sites: Floats) -> tuple[Floats, Floats]:
        """The level, and the standard deviation of a reading about it. Patches fade into one another."""
        sites = self._standard(sites)
        shares = self._shares(sites)
        level, variance = np.zeros((2, len(sites)))
        for patch, first, last in zip(self._patches, shares.indptr, shares.indptr[1:], strict=False):
            if first == last:
                continue
            wells, (whitener, weights) = self._wells[patch.rows], self._solve(patch)
            for start in range(first, last, _CHUNK):
                chunk = slice(start, min(start + _CHUNK, last))
                rows, share = shares.indices[chunk], shares.data[chunk]
                alike = self.covariance.between(sites[rows], wells)
                level[rows] += share * (alike @ weights)
                explained = blas.dtrmm(1, whitener, alike.T, lower=1, overwrite_b=1)
                variance[rows] -= share * np.einsum("ws,ws->s", explained, explained)
        variance = np.maximum(variance + self.covariance.at(sites), self.covariance.variances[2])
        return self._datum + self._unit * level, self._unit * np.sqrt(variance)

    def _standard(self, places: Floats) -> Floats:
        return (places[:, : len(self._centre)] - self._centre) / self._scale

    def _solve(self, patch: Patch) -> tuple[Floats, Floats]:
        wells = self._wells[patch.rows]
        whitener = self.covariance.whitener(self.covariance.between(wells, wells))
        return whitener, whitener.T @ (whitener @ self._levels[patch.rows])

    def _shares(self, sites: Floats) -> "csc_array[np.float64]":
        """(site, patch) weights."""
        if len(self._patches) == 1:
            return csc_array(np.ones((len(sites), 1)))
        share, row = Neighbours(self._wells).shares(sites, 3)
        site = np.repeat(np.arange(len(sites)), row.shape[1])
        shape = len(sites), len(self._patches)
        return csc_array((share.ravel().astype(np.float64), (site, self._patch_of[row].ravel())), shape)
