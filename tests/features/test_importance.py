import numpy as np
import pytest

from wellcast.features.importance import permutation_importance


def test_shuffling_an_input_costs_twice_the_variance_that_it_explains():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(1500, 4))
    rise = permutation_importance(inputs, 2 * inputs[:, 1] + inputs[:, 3], 10, rng)
    assert rise == pytest.approx([0, 8, 0, 2], rel=0.15, abs=0.02)


def test_noise_that_the_trees_learnt_by_heart_gets_no_credit():
    rng = np.random.default_rng(0)
    assert np.abs(permutation_importance(rng.normal(size=(1000, 3)), rng.normal(size=1000), 30, rng)).max() < 0.08
