import numpy as np
import pytest

from wellcast.models.registry import MODELS
from wellcast.nn.recurrent import closed_loop, initial_weights, next_step_loss


@pytest.mark.parametrize(("name", "count"), [("gru", 50_049), ("lstm", 66_689), ("lstm-gru", 103_681)])
def test_the_networks_have_the_papers_sizes(name, count):
    weights = initial_weights(MODELS[name].layers, np.random.default_rng(0))
    assert sum(array.size for array in weights.values()) == count


def test_the_closed_loop_feeds_back_what_training_would_predict():
    weights = initial_weights([("lstm", 4), ("gru", 3)], np.random.default_rng(0))
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    series = np.asarray(closed_loop(weights, np.array([0.3, -1, 2, np.nan, np.nan], np.float32)))
    assert series[:3] == pytest.approx([0.3, -1, 2])
    assert series[3] != series[4]
    assert next_step_loss(weights, (series, np.array([0, 0, 0, 1.0, 1])), None) == pytest.approx(0, abs=1e-10)
