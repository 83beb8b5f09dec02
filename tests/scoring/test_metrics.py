import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellcast.scoring.metrics import accuracy, coverage, interval_score, skill

OBSERVED = np.array([4.2, 5.1, 6.8, 8.3, 7.4, 5.9, 3.6, 2.5, 3.1, 4.9])
PREDICTED = np.array([4.5, 4.8, 6.1, 6.8, 7.9, 6.3, 4.4, 3.3, 3.8, 5.0])
TEXTBOOK = {  # all but a20 and the maximum error agree with HydroErr 2.1
    "r": 0.9393886031159786,
    "ioa": 0.9479749954185417,
    "a20": 0.8,
    "rmse": 0.7148426400264608,
    "nrmse": 0.13800050965761793,
    "mae": 0.61,
    "mad": 0.6,
    "max_error": 1.5,
    "mse": 0.511,
    "nse": 0.844472851229608,
    "kge": 0.745946763937263,
}


def test_metrics_match_the_textbook():
    assert accuracy(OBSERVED, PREDICTED) == pytest.approx(TEXTBOOK, abs=1e-12)


def test_pairs_with_a_gap_are_left_out():
    observed, predicted = np.append(OBSERVED, [np.nan, 99]), np.append(PREDICTED, [99, np.nan])
    assert accuracy(observed, predicted) == pytest.approx(TEXTBOOK, abs=1e-12)


def test_undefined_metrics_are_nan():
    flat = accuracy(np.full(7, 1177.1), np.full(7, 1177.1))
    assert np.isnan([flat[name] for name in ("r", "ioa", "nse", "kge")]).all()
    assert np.isnan(list(accuracy(np.full(2, np.nan), np.ones(2)).values())).all()
    assert np.isnan(skill(np.ones(3), np.zeros(3)))


@given(st.floats(-2000, 2000))
def test_the_ranking_criteria_ignore_the_datum(datum):
    moved = accuracy(OBSERVED + datum, PREDICTED + datum)
    for name in ("r", "ioa", "nse", "rmse", "mae", "mad"):
        assert moved[name] == pytest.approx(TEXTBOOK[name])


def test_skill_and_interval_scores_by_hand():
    assert skill(np.array([1.0, -1, 9]), np.array([4.0, -4, np.nan])) == 0.75
    observed, lower, upper = np.array([0.0, 2, 5, np.nan]), np.full(4, 1.0), np.full(4, 3.0)
    assert coverage(observed, lower, upper) == pytest.approx(1 / 3)
    assert interval_score(observed, lower, upper, 0.8) == pytest.approx(2 + 10 * (1 + 0 + 2) / 3)
