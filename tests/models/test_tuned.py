from dataclasses import dataclass, replace

import numpy as np
import pytest
from examples import cleaned, readings

from wellcast.ensemble.tuned import allot, searches
from wellcast.models.fitted import Fitted
from wellcast.models.protocol import Model, Needs, Prediction
from wellcast.models.recurrent import Recurrent
from wellcast.models.registry import MODELS
from wellcast.models.tuned import Tuned
from wellcast.models.validation import Validation
from wellcast.tuning import Integer, Real


@dataclass(frozen=True)
class Repeat(Model):
    """Repeats the last `period` readings, and fails for a period of 5."""

    per_well = True
    period: int = 1
    unused: float = 0.5

    @property
    def space(self):
        return {"period": Integer(1, 7), "unused": Real(0, 1)}

    def needs(self, step):
        return Needs(readings=10, span=10)

    def fit(self, history, horizon, seed):
        if self.period == 5:
            raise FloatingPointError
        return {"lags": np.arange(-self.period, 0.0), f"only for {self.period}": np.array(1.0)}

    def predict(self, state, history, horizon):
        assert set(state) == {"lags", f"only for {self.period}"}
        return Prediction(np.resize(history.record(0)[0][state["lags"][0].astype(int)], (1, horizon)))


def cycles(steps=60):
    """Well A repeats every 4 months and B every 7."""
    time = np.arange(steps)
    return readings(2, steps).assign(level=5 + np.sin(2 * np.pi * np.append(time / 4, time / 7)).round(3))


def test_each_well_gets_its_own_settings_and_a_failed_trial_stops_nothing():
    history = cleaned(cycles())
    fitted = Fitted.fit(Tuned(Repeat(), "random", trials=60), history, 8, 0)
    expected = cycles(68).groupby("well").tail(8)["level"]
    assert fitted.predict(history, 8, np.arange(2))[0].ravel() == pytest.approx(expected, abs=0.002)
    for _, trials in searches(fitted):
        assert trials.iloc[0].tolist() == pytest.approx([1, 1, 0.5])  # its own settings, which are persistence
        assert trials["error"].isna().tolist() == (trials["period"] == 5).tolist()


def test_a_winner_that_diverges_on_the_whole_record_gives_way_to_the_runner_up():
    class Brittle(Repeat):
        def predict(self, state, history, horizon):
            broken = self.period == 4 and history.readings[0] == 60
            return Prediction(super().predict(state, history, horizon).level + (np.nan if broken else 0))

    history = cleaned(cycles().query("well == 'A'"))
    fitted = Fitted.fit(Tuned(Brittle(), "random", trials=60), history, 8, 0)
    assert np.isfinite(fitted.predict(history, 8, np.arange(1))[0]).all()
    assert searches(fitted)[0][1].query("period == 4")["error"].isna().tolist()[:1] == [True]


def test_more_cores_change_no_result():
    history, model = cleaned(cycles()), Tuned(MODELS["trend-season"], "ga")
    alone, together = (Fitted.fit(replace(model, cores=n), history, 8, 0).state for n in (1, 2))
    assert len(alone["search.error"]) > 4
    np.testing.assert_equal(alone, together)


def test_a_record_too_short_to_validate_keeps_the_models_settings():
    history = cleaned(readings(2, 12, noise=0, swing=0))
    fitted = Fitted.fit(Tuned(Repeat(period=2), "pso"), history, 2, 0)
    assert [len(trials) for _, trials in searches(fitted)] == [0, 0]
    assert fitted.predict(history, 2, np.arange(2))[0] == pytest.approx(history.levels[:, -2:])


def test_an_epoch_count_read_off_one_run_is_that_of_a_run_of_its_own():
    model = Recurrent(gru_units=8, epochs=100, learning_rate=0.02)
    validation = Validation.of(cleaned(readings(1, 120).drop([105, 106])), 12, Needs(1, 1))
    stages = list(model.stages(validation, 0))
    assert [stage.found["epochs"] for stage in stages] == list(range(20, 201, 10))
    state = {name: array[None] for name, array in replace(model, epochs=50).fit(validation.pasts[0], 12, 0).items()}
    asked = [model.predict(state, past, 12).level for past in validation.pasts]
    np.testing.assert_allclose(stages[3].levels, asked, atol=1e-3)


def test_the_recurrent_search_covers_the_papers_ranges():
    space = MODELS["gru"].space
    assert space["gru_units"] == Integer(20, 200)
    assert (space["learning_rate"].low, space["learning_rate"].high) == pytest.approx((1e-4, 1e-2))


def test_the_minutes_and_spare_cores_are_shared_among_the_searches():
    models = {"a": Tuned(Repeat(), "pso", minutes=10), "b": Tuned(MODELS["trend-season"], "ga", minutes=10)}
    busy, idle = (allot(models, [4, 4], cores, local=True)["a"] for cores in (2, 32))
    assert (busy.minutes, busy.cores, idle.minutes, idle.cores) == (2, 1, 10, 3)
