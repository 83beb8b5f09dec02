import jax.numpy as jnp
import numpy as np
import pytest

from wellcast.nn.training import Schedule, Watch, train

START = {"w": np.zeros(1)}


def distance(weights, target, key):
    return jnp.sum(jnp.abs(weights["w"] - target))


def test_training_finds_the_minimum():
    found = train(distance, START, 3.0, Schedule(400, 0.1, annealed=True), 0)
    assert found["w"] == pytest.approx(3, abs=0.01)


def test_the_weights_that_validated_best_are_kept():
    watch = Watch(lambda weights: abs(weights["w"][0] - 1), every=5)
    assert train(distance, START, 3.0, Schedule(30, 0.1), 0, watch)["w"] == pytest.approx(1, abs=0.001)


def test_a_plateau_halves_the_rate_and_patience_ends_the_training():
    seen = []
    watch = Watch(lambda weights: seen.append(float(weights["w"][0])) or 1.0, every=1, patience=4, plateau=2)
    train(distance, START, 100.0, Schedule(50, 1.0), 0, watch)
    assert seen == pytest.approx([1, 2, 3, 3.5, 4], abs=0.001)  # Adam moves by the rate on a constant slope
