import numpy as np
import pytest

from wellcast.scoring.ranking import appraise, critic_weights, edas_scores, ranks

# Table 7 of the Rajshahi paper: seven networks by R, IOA, a20, NRMSE, MAE and MAD.
MATRIX = np.array(
    [
        [0.749, 0.771, 0.507, 0.252, 1.299, 0.769],
        [0.879, 0.906, 0.739, 0.149, 0.735, 0.433],
        [0.724, 0.707, 0.290, 0.285, 1.630, 0.624],
        [0.820, 0.872, 0.652, 0.176, 0.894, 0.479],
        [0.809, 0.858, 0.667, 0.189, 0.934, 0.482],
        [0.846, 0.891, 0.725, 0.153, 0.737, 0.369],
        [0.721, 0.810, 0.710, 0.211, 0.987, 0.466],
    ]
)
DIRECTION = np.array([1, 1, 1, -1, -1, -1])


def test_critic_edas_matches_pymcdm():
    weights = critic_weights(MATRIX, DIRECTION)
    scores = edas_scores(MATRIX, DIRECTION, weights)
    assert weights == pytest.approx(
        [0.2757204442, 0.0988115543, 0.1812049742, 0.0906728024, 0.1031407879, 0.2504494370], abs=1e-9
    )
    assert scores == pytest.approx(
        [0.1029384192, 0.9682231756, 0, 0.6922199039, 0.6583502311, 1, 0.6037557582], abs=1e-9
    )
    assert ranks(scores).tolist() == [6, 2, 7, 3, 4, 1, 5]


def test_the_papers_weights_come_from_leaving_costs_unflipped():
    assert critic_weights(MATRIX, 1) == pytest.approx([0.176, 0.167, 0.17, 0.174, 0.169, 0.144], abs=0.001)


def test_negative_and_undefined_metrics_do_not_reverse_the_order():
    errors = np.array([1.0, 2, 3, np.nan])
    scores = {"r": np.array([0.5, -0.2, np.nan, np.nan]), "ioa": 1 / errors, "nse": 1 - errors**2}
    order = ranks(appraise(scores | dict.fromkeys(("rmse", "mae", "mad"), errors)))
    np.testing.assert_array_equal(order, [1, 2, 3, np.nan])
