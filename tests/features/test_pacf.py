import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

from wellcast.features.pacf import pacf, strongest_lags

SERIES = lfilter([1], [1, -0.5, 0, 0, -0.3], np.random.default_rng(0).normal(size=4000))


def test_each_value_is_the_last_coefficient_of_the_yule_walker_equations():
    centred = SERIES - SERIES.mean()
    covariances = np.correlate(centred, centred, "full")[len(SERIES) - 1 :]
    expected = [solve_toeplitz(covariances[:order], covariances[1 : order + 1])[-1] for order in range(1, 9)]
    assert pacf(SERIES, 8) == pytest.approx(expected)


def test_the_lags_of_a_known_autoregression_are_found():
    assert strongest_lags(pacf(SERIES, 12), len(SERIES), 2).tolist() == [1, 4]


def test_a_constant_record_keeps_only_its_latest_reading():
    assert strongest_lags(pacf(np.full(50, 0.1), 12), 50, 6).tolist() == [1]
