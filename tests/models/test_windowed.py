import numpy as np
import pytest

from wellcast.models.windowed import _closed_loop_error
from wellcast.nn.windowed import carrying, initial_weights


def test_training_is_judged_by_how_far_the_closed_loop_drifts():
    """A network that adds 0.1 a step to a level that rests is 0.1 off at lead 1, and 6.4 at lead 64."""
    weights = carrying(initial_weights("rnn", 2, 4, np.random.default_rng(0))) | {"head.bias": np.array([0.1])}
    series, weights = np.zeros((4096, 2), np.float32), {name: np.float32(array) for name, array in weights.items()}
    error = _closed_loop_error(series, series[:, -1], np.arange(1000, 2000), weights)
    assert error == pytest.approx(np.mean((0.1 * np.arange(1, 65)) ** 2), rel=1e-3)
