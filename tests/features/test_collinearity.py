import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellcast.features.collinearity import select_by_vif


def by_regression(table):
    factors = []
    for number, column in enumerate(table.T):
        others = np.column_stack([np.ones(len(table)), np.delete(table, number, axis=1)])
        factors.append(column.var() / (column - others @ np.linalg.lstsq(others, column)[0]).var())
    return factors


@given(st.integers(0, 1000), st.integers(2, 8))
def test_factors_are_those_of_a_regression_on_the_other_columns(seed, width):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(40, 2)) @ rng.normal(size=(2, width)) + 0.3 * rng.normal(size=(40, width)) + 100
    kept, first, last = select_by_vif(table)
    assert first == pytest.approx(by_regression(table), rel=1e-8)
    assert last[kept] == pytest.approx(by_regression(table[:, kept]), rel=1e-8)
    assert last[kept].max() < 5 <= np.delete(last, kept).min(initial=5)


def test_of_two_near_copies_one_stays():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    kept, first, _ = select_by_vif(np.column_stack([a, a + 0.1 * noise, b]))
    assert min(first[:2]) > 50
    assert kept.tolist() in ([0, 2], [1, 2])


def test_constant_columns_and_exact_sums_are_dropped():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    kept, first, _ = select_by_vif(np.column_stack([a, np.full(30, 7), b, a + b]))
    assert kept.tolist() == [0, 2]
    np.testing.assert_equal(first, [np.inf, np.nan, np.inf, np.inf])
