"""How alike the levels at two places are, fitted by likelihood. Inputs and levels are standardised.

The covariance is the sum of a local and a regional exponential term that share one anisotropy, a nugget, and a
linear trend with Gaussian coefficients. In the local term, unlike covariates count as extra distance: a well on
a ridge says little about the valley beside it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from wellcast.arrays import Floats
from wellcast.mapping.patches import blocks, thinned

_BLOCK, _MOST_BLOCKS = 192, 8
# Weak Gaussian priors (mean, deviation), in the order of the parameters. They steady a fit to few wells.
_PRIORS: dict[str, list[tuple[float, float]]] = {
    "log variances: local, regional, nugget": [(-2, 2.5), (-1, 2.5), (-3, 2.5)],
    "log ranges: local, regional": [(-2.5, 1.2), (-0.5, 1.2)],
    "log stretch, shear": [(0, 0.17), (0, 0.17)],
    "log variance of the slope": [(-2, 2.5)],
}
_COVARIATE_PRIORS = {"log variance of its coefficient": (-3.0, 2.5), "log weight as distance": (-2.0, 1.5)}


@dataclass(frozen=True)
class Covariance:
    parameters: Floats
    trend: bool

    @classmethod
    def fit(cls, wells: Floats, levels: Floats, trend: bool) -> Self:
        """Blocks of neighbouring wells count as independent, which keeps the cost flat for large networks."""
        groups = blocks(wells, _BLOCK)
        if len(groups) > 2:
            groups = [*groups[:: -(-len(groups) // _MOST_BLOCKS)], thinned(wells, len(groups) * 2)]
        samples = [_Sample(wells[rows], levels[rows]) for rows in groups]
        priors = [prior for part in _PRIORS.values() for prior in part]
        priors += [prior for prior in _COVARIATE_PRIORS.values() for _ in range(wells.shape[1] - 2)]
        usual, deviation = np.array(priors).T

        def surprise(departure: Floats) -> tuple[float, Floats]:
            covariance = cls(usual + deviation * departure, trend)
            values, gradients = zip(*(sample.surprise(covariance) for sample in samples), strict=True)
            return float(sum(values) + departure @ departure / 2), sum(gradients) * deviation + departure

        bounds = [(-far, far) for far in np.maximum(4.5, 3 / deviation)]
        options = {"ftol": 1e-4, "maxiter": 60}
        best = minimize(surprise, 0 * usual, jac=True, method="L-BFGS-B", bounds=bounds, options=options)  # type: ignore[call-overload]
        return cls(usual + deviation * best.x, trend)

    @cached_property
    def variances(self) -> Floats:
        return np.exp(self.parameters[:3])

    @cached_property
    def ranges(self) -> Floats:
        return np.exp(self.parameters[3:5])

    @cached_property
    def warp(self) -> Floats:
        """Takes positions to a plane where the covariance is the same in all directions; it keeps areas."""
        stretch, shear = np.exp(self.parameters[5] / 2), self.parameters[6]
        return np.array([[stretch, 0], [shear, 1 / stretch]])

    @cached_property
    def coefficient_variances(self) -> Floats:
        slope, covariates = self.parameters[7], np.split(self.parameters[8:], 2)[0]
        return np.exp([slope, slope, *covariates]) * self.trend

    @cached_property
    def covariate_weights(self) -> Floats:
        return np.exp(np.split(self.parameters[8:], 2)[1])

    def lags(self, sites: Floats, wells: Floats) -> tuple[Floats, Floats]:
        """(site, well) distances in units of the local and of the regional range."""
        local, regional = self.ranges
        flat = cdist(sites[:, :2] @ self.warp, wells[:, :2] @ self.warp)
        if sites.shape[1] == 2:
            return flat / local, flat / regional
        unlike = cdist(sites[:, 2:] * self.covariate_weights, wells[:, 2:] * self.covariate_weights, "sqeuclidean")
        return np.sqrt((flat / local) ** 2 + unlike), flat / regional

    def between(self, sites: Floats, wells: Floats) -> Floats:
        total = self.of_trend(sites, wells)
        for lag, log_variance in zip(self.lags(sites, wells), self.parameters, strict=False):
            total += np.exp(np.subtract(log_variance, lag, out=lag), out=lag)
        return total

    def of_trend(self, sites: Floats, wells: Floats) -> Floats:
        return (sites * self.coefficient_variances) @ wells.T + 1  # the 1 leaves the mean unknown

    def at(self, sites: Floats) -> Floats:
        """The variance of a reading at each site."""
        return self.variances.sum() + sites**2 @ self.coefficient_variances + 1

    def whitener(self, signal: Floats) -> Floats:
        """The inverse Cholesky factor of the wells' covariance, given it without the nugget."""
        signal[np.diag_indices_from(signal)] += self.variances[2]
        return lapack.dtrtri(lapack.dpotrf(signal.T, lower=1, overwrite_a=1)[0], lower=1, overwrite_c=1)[0]


@dataclass(frozen=True)
class _Sample:
    wells: Floats
    levels: Floats

    def surprise(self, covariance: Covariance) -> tuple[float, Floats]:
        """The negative log likelihood and its gradient (Rasmussen and Williams 2006, eq. 5.9)."""
        wells, lags = self.wells, covariance.lags(self.wells, self.wells)
        terms = [variance * np.exp(-lag) for lag, variance in zip(lags, covariance.variances, strict=False)]
        whitener = covariance.whitener(terms[0] + terms[1] + covariance.of_trend(wells, wells))
        precision = whitener.T @ whitener
        weights = precision @ self.levels
        slope = (precision - np.outer(weights, weights)) / 2  # of the result, by each covariance

        # For each term, the sum over pairs of (slope by half the squared lag) * (difference)(difference)'.
        by_lag = [-slope * term / (lag + 1e-9 + (lag == 0)) for term, lag in zip(terms, lags, strict=True)]
        local, regional = (2 * wells.T @ (pair.sum(axis=1)[:, None] * wells - pair @ wells) for pair in by_lag)
        warp, (near, far) = covariance.warp, covariance.ranges
        by_warp = [local[:2, :2] @ warp / near**2, regional[:2, :2] @ warp / far**2]
        by_shape = by_warp[0] + by_warp[1]
        by_coefficient = np.sum(slope @ wells * wells, axis=0) * covariance.coefficient_variances
        gradient = [
            *(np.vdot(slope, term) for term in terms),
            np.trace(slope) * covariance.variances[2],
            *(-np.vdot(part, warp) for part in by_warp),
            (by_shape[0, 0] * warp[0, 0] - by_shape[1, 1] * warp[1, 1]) / 2,
            by_shape[1, 0],
            by_coefficient[:2].sum(),
            *by_coefficient[2:],
            *np.diag(local)[2:] * covariance.covariate_weights**2,
        ]
        return self.levels @ weights / 2 - np.log(np.diag(whitener)).sum(), np.array(gradient)
