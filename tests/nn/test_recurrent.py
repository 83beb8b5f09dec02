import jax
import numpy as np
import pytest
from scipy.special import expit

from wellcast.models.registry import MODELS
from wellcast.nn.recurrent import closed_loop, initial_weights, next_step_loss, widened

LAYERS = [("lstm", 4), ("gru", 3)]
WEIGHTS = initial_weights(LAYERS, np.random.default_rng(0))
SERIES = np.random.default_rng(1).normal(size=9)
DATA = SERIES, np.ones(9)
loss_and_gradient = jax.jit(jax.value_and_grad(next_step_loss))


def textbook(weights, series):
    """The next value after each of `series`, from the cells' equations in double precision."""
    output, memory, state, predicted = np.zeros(4), np.zeros(4), np.zeros(3), []
    for value in series:
        i, f, g, o = np.split(value * weights["0.input"][0] + output @ weights["0.hidden"] + weights["0.bias"], 4)
        memory = expit(f) * memory + expit(i) * np.tanh(g)
        output = expit(o) * np.tanh(memory)
        given, hidden = output @ weights["1.input"] + weights["1.bias"], weights["1.hidden"]
        reset, keep = np.split(expit(given[:6] + state @ hidden[:, :6]), 2)
        state = keep * state + (1 - keep) * np.tanh(given[6:] + (reset * state) @ hidden[:, 6:])
        predicted.append((state @ weights["head.input"] + weights["head.bias"])[0])
    return np.array(predicted)


def textbook_loss(weights):
    return np.mean((textbook(weights, SERIES[:-1]) - SERIES[1:]) ** 2)


@pytest.mark.parametrize(("name", "count"), [("gru", 50_049), ("lstm", 66_689), ("lstm-gru", 103_681)])
def test_the_networks_have_the_papers_sizes(name, count):
    weights = initial_weights(MODELS[name].layers, np.random.default_rng(0))
    assert sum(array.size for array in weights.values()) == count


def test_the_written_out_gradient_is_the_slope_of_the_textbook_loss():
    loss, gradient = loss_and_gradient(WEIGHTS, DATA, None)
    assert float(loss) == pytest.approx(textbook_loss(WEIGHTS), rel=1e-5)
    for name, array in WEIGHTS.items():
        nudges = 1e-6 * np.eye(array.size).reshape(-1, *array.shape)
        slopes = [(textbook_loss(WEIGHTS | {name: array + nudge}) - textbook_loss(WEIGHTS)) / 1e-6 for nudge in nudges]
        assert np.ravel(gradient[name]) == pytest.approx(slopes, abs=1e-5)


def test_the_closed_loop_feeds_back_its_own_predictions_from_each_origin():
    for origin, course in zip((2, 6), closed_loop(WEIGHTS, SERIES, np.array([2, 6]), 4), strict=True):
        fed = list(SERIES[: origin + 1])
        for _ in range(4):
            fed.append(textbook(WEIGHTS, fed)[-1])
        assert np.asarray(course) == pytest.approx(fed[-4:], abs=1e-5)


def test_idle_units_change_nothing_and_learn_nothing():
    loss, gradient = loss_and_gradient(WEIGHTS, DATA, None)
    wide_loss, wide_gradient = loss_and_gradient(widened(WEIGHTS, [6, 8]), DATA, None)
    assert float(wide_loss) == pytest.approx(float(loss))
    for name, expected in widened(jax.device_get(gradient), [6, 8]).items():
        np.testing.assert_allclose(wide_gradient[name], expected, rtol=1e-3, atol=0)
