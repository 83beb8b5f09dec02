"""The suite that every registered forecasting model passes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from examples import course, driven, readings, weather

from wellcast import InputError
from wellcast.ensemble.backtest import run_backtest
from wellcast.models.fitted import Fitted
from wellcast.models.packet_lstm import PacketLstm
from wellcast.models.registry import MODELS, model_named
from wellcast.models.tuned import Tuned
from wellcast.models.windowed import Windowed
from wellcast.records.cleaning import Cleaning, clean
from wellcast.records.network import Network

HORIZON, ROWS = 12, np.arange(2)
TABLE, DRIVERS = readings(wells=2, steps=120), weather("1997", "2010")


class InProcess:
    count, local = 1, True

    def run(self, label, tasks):
        return [task() for task in tasks]


@pytest.fixture(params=[*MODELS, "pso-gru", "ga-trend-season"])
def model(request):
    return smaller(model_named(request.param))


def smaller(model):
    """The same code on a smaller budget."""
    if isinstance(model, Tuned):
        return replace(model, model=smaller(model.model), trials=3)
    if isinstance(model, PacketLstm):
        return replace(model, wavelet="haar", level=2, trees=3, layers=(8,), updates=60, learning_rate=0.03)
    if isinstance(model, Windowed):
        return replace(model, units=4, updates=50)
    small = {name: 8 for name in ("lstm_units", "gru_units") if getattr(model, name, 0)}
    if small:
        return replace(model, **small, epochs=100, learning_rate=0.02)
    return replace(model, updates=200) if hasattr(model, "updates") else model


def cleaned(table):
    return clean(driven(table, DRIVERS), Cleaning(direction="head"))


def forecast(model, table):
    history = cleaned(table)
    return Fitted.fit(model, history, HORIZON, 0).predict(history, HORIZON, np.arange(len(history.wells)))[0]


@cache
def plain_forecast(model):
    return forecast(model, TABLE)


def test_later_readings_change_no_earlier_forecast(model):
    def backtest(table, drivers):
        network, cleaning = driven(table, drivers), Cleaning(direction="head")
        return run_backtest(network, clean(network, cleaning), {"it": model}, cleaning, HORIZON, 0, InProcess())[0]

    # Gaps and spikes throughout, since those are what cleaning settles by looking ahead.
    rng = np.random.default_rng(1)
    table = TABLE.assign(level=TABLE["level"] + 9 * (rng.random(len(TABLE)) < 0.03))[rng.random(len(TABLE)) > 0.15]
    later = table["date"] >= "2008"
    wetter = DRIVERS.assign(rain=DRIVERS["rain"].mask(DRIVERS["date"] >= "2008", 3 * DRIVERS["rain"]))
    before = backtest(table, DRIVERS)
    after = backtest(table.assign(level=table["level"].mask(later, 2 * table["level"] + 5)), wetter)
    earlier = before.origins < (2008 - 1970) * 12
    assert np.isfinite(before.levels[:, earlier]).any()
    np.testing.assert_array_equal(before.levels[:, earlier], after.levels[:, earlier])
    np.testing.assert_array_equal(before.spread[:, earlier], after.spread[:, earlier])
    assert not np.allclose(before.levels[:, ~earlier], after.levels[:, ~earlier])


@pytest.mark.parametrize("name", ["pooled", "random-pooled", "arima", "ga-trend-season"])
def test_a_model_says_whether_it_sizes_its_errors(name):
    model, history = smaller(model_named(name)), cleaned(TABLE)
    spread = Fitted.fit(model, history, HORIZON, 0).predict(history, HORIZON, ROWS)[1]
    assert np.isfinite(spread).all() == model.sizes_errors == ("pooled" in name)


def test_a_seed_gives_the_same_forecast(model):
    np.testing.assert_array_equal(plain_forecast(model), forecast(model, TABLE))


def test_the_datum_only_shifts_the_forecast(model):
    moved = forecast(model, TABLE.assign(level=TABLE["level"] + 1177))
    assert moved - 1177 == pytest.approx(plain_forecast(model), abs=0.05)


def test_gaps_and_a_silent_end_still_give_a_sane_forecast(model):
    gappy = TABLE.drop([*range(20, 31), 60, 62, 117, 118, 119])
    truth = course(readings(1, 120 + HORIZON)["date"][-HORIZON:])
    assert np.abs(forecast(model, gappy) - truth).max() < 2.5


def test_a_short_record_gets_a_whole_forecast_or_none_and_stops_no_other(model):
    level = forecast(model, TABLE.drop(range(117)))
    assert np.isfinite(level[0]).all() == (model is MODELS["persistence"])
    assert np.isfinite(level[0]).all() or np.isnan(level[0]).all()
    assert np.isfinite(level[1]).all()


def test_an_origin_before_the_cutoff_is_refused(model):
    fitted = Fitted(model, cleaned(TABLE).end, ("A", "B"), {})
    with pytest.raises(InputError, match="before the end of its training data"):
        fitted.predict(cleaned(TABLE.query("date < '2009'")), HORIZON, ROWS)


@pytest.mark.parametrize(("name", "most"), [("trend-season", 0.08), ("arima", 0.08), ("pooled", 0.15)])
def test_a_known_course_is_recovered(name, most):
    truth = course(readings(1, 120 + HORIZON)["date"][-HORIZON:])
    assert np.abs(forecast(MODELS[name], TABLE) - truth).mean() < most


def test_the_pooled_network_learns_which_way_errors_lean():
    """Rare storms lift these wells, and nothing lowers them as fast."""
    from scipy.signal import lfilter

    storms = np.random.default_rng(0).gamma(0.3, size=(20, 240))
    table = readings(20, 240).assign(level=lfilter([1], [1, -0.7], storms).ravel().round(3))
    for sign in (1, -1):
        history = clean(Network.from_table(table.assign(level=50 + sign * table["level"])), Cleaning())
        below, above = Fitted.fit(MODELS["pooled"], history, HORIZON, 0).predict(history, HORIZON, np.arange(20))[1]
        assert np.median((above / below)[:, 0] ** sign) > 2


def test_a_wells_fit_does_not_depend_on_the_others():
    network = replace(MODELS["gru"], gru_units=8, epochs=100, learning_rate=0.02)
    np.testing.assert_array_equal(forecast(network, TABLE.query("well == 'B'"))[0], plain_forecast(network)[1])


def test_arima_finds_a_known_autoregression():
    from scipy.signal import lfilter

    noise = lfilter([1], [1, -0.6], np.random.default_rng(3).normal(size=300))
    table = readings(1, 300, noise=0, trend=0, swing=0).assign(level=50 + noise)
    state = Fitted.fit(MODELS["arima"], cleaned(table), 3, 0).state
    response = lfilter(state["ma"][0], state["ar"][0], [1, 0, 0])
    assert response == pytest.approx([1, 0.6, 0.36], abs=0.12)
