import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from surveys import field

from wellcast.mapping import patches
from wellcast.mapping.covariance import Covariance, _Sample
from wellcast.mapping.kriging import Kriging


def test_the_likelihood_is_scipys_and_its_gradient_is_the_numerical_one():
    rng = np.random.default_rng(0)
    wells, levels, parameters = rng.normal(size=(30, 4)), rng.normal(size=30), rng.normal(-0.5, 0.4, 12)
    wells[1, :2] = wells[0, :2]

    def by_scipy(parameters):
        covariance = Covariance(parameters, True)
        matrix = covariance.between(wells, wells) + covariance.variances[2] * np.eye(30)
        return -multivariate_normal(cov=matrix).logpdf(levels) - 15 * np.log(2 * np.pi)

    value, gradient = _Sample(wells, levels).surprise(Covariance(parameters, True))
    assert value == pytest.approx(by_scipy(parameters))
    np.testing.assert_allclose(gradient, approx_fprime(parameters, by_scipy, 1e-6), atol=1e-4)


def test_left_out_levels_and_spreads_are_those_of_solving_without_the_well():
    wells, levels = field(40)
    kriging = Kriging(trend=True).fit(wells, levels)
    standard, covariance = kriging._standard(wells), kriging.covariance
    matrix = covariance.between(standard, standard) + covariance.variances[2] * np.eye(40)
    weights = np.linalg.solve(matrix[1:, 1:], matrix[0, 1:])
    assert kriging.left_out[0] == pytest.approx(levels.mean() + weights @ (levels[1:] - levels.mean()))
    assert kriging.left_out_spread[0] == pytest.approx(levels.std() * np.sqrt(matrix[0, 0] - weights @ matrix[0, 1:]))


def test_the_direction_of_a_long_structure_is_found():
    rng = np.random.default_rng(1)
    wells = rng.random((250, 2))
    turned = wells @ [[1, -5], [1, 5]]  # alike five times as far along the diagonal as across it
    levels = np.linalg.cholesky(np.exp(-cdist(turned, turned)) + 0.01 * np.eye(250)) @ rng.normal(size=250)
    warp = Kriging(trend=False).fit(wells, levels).covariance.warp
    assert np.hypot(*[1, -1] @ warp) > 2 * np.hypot(*[1, 1] @ warp)


def test_patches_agree_with_one_exact_system(monkeypatch):
    (wells, levels), sites = field(700, noise=0.3), field(300, seed=1)[0]
    level, spread = Kriging(trend=True).fit(wells, levels).predict_with_spread(sites)
    monkeypatch.setattr(patches, "_EXACT_UP_TO", 1000)
    exact_level, exact_spread = Kriging(trend=True).fit(wells, levels).predict_with_spread(sites)
    assert 0 < np.max(np.abs(level - exact_level) / exact_spread) < 0.15
    np.testing.assert_allclose(spread, exact_spread, rtol=0.02)
