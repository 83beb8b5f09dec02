import numpy as np
import pytest

from wellcast.records.esd import generalized_esd

# Rosner's (1983) sample and results, as in the NIST/SEMATECH e-Handbook of Statistical Methods, 1.3.5.17.3.
ROSNER = np.array([
    -0.25, 0.68, 0.94, 1.15, 1.20, 1.26, 1.26, 1.34, 1.38, 1.43, 1.49, 1.49, 1.55, 1.56, 1.58, 1.65, 1.69, 1.70,
    1.76, 1.77, 1.81, 1.91, 1.94, 1.96, 1.99, 2.06, 2.09, 2.10, 2.14, 2.15, 2.23, 2.24, 2.26, 2.35, 2.37, 2.40,
    2.47, 2.54, 2.62, 2.64, 2.90, 2.92, 2.92, 2.93, 3.21, 3.26, 3.30, 3.59, 3.68, 4.30, 4.64, 5.34, 5.42, 6.01,
])  # fmt: skip
STATISTIC = [3.118, 2.942, 3.179, 2.810, 2.815, 2.848, 2.279, 2.310, 2.101, 2.067]
CRITICAL = [3.158, 3.151, 3.143, 3.136, 3.128, 3.120, 3.111, 3.103, 3.094, 3.085]


def test_the_handbook_example_has_three_outliers_though_the_first_two_rounds_do_not_reject():
    test = generalized_esd(ROSNER[None], np.array([10]))
    assert test.statistic[0] == pytest.approx(STATISTIC, abs=1e-3)
    assert test.critical[0] == pytest.approx(CRITICAL, abs=1e-3)
    assert ROSNER[test.outliers[0]].tolist() == [5.34, 5.42, 6.01]


def test_order_gaps_sign_datum_and_other_rows_change_nothing():
    rng = np.random.default_rng(0)
    scattered = rng.permutation(np.append(ROSNER, np.full(20, np.nan)))
    samples = np.stack([scattered, 1e6 - scattered, np.linspace(0, 1, 74), np.full(74, np.nan), np.ones(74)])
    outliers = generalized_esd(samples, np.array([10, 10, 4, 10, 10])).outliers
    assert (outliers[:2] == (scattered > 5)).all()
    assert not outliers[2:].any()


def test_one_round_is_grubbs_test_and_rejects_normal_samples_as_often_as_alpha_says():
    samples = np.random.default_rng(1).normal(size=(4000, 60))
    assert generalized_esd(samples, np.full(4000, 1)).outliers.any(axis=1).mean() == pytest.approx(0.05, abs=0.012)
