import math
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellcast import InputError
from wellcast.parallel import Workers
from wellcast.tuning import METHODS, Budget, Choice, Integer, Outcome, Real, Study, each, study, tune

SPACE = {"units": Integer(20, 200), "rate": Real(1e-4, 1e-2, log=True), "cell": Choice(("gru", "lstm", None))}
every_method = pytest.mark.parametrize("method", METHODS)


def network_error(settings):
    return abs(settings["units"] - 64) / 100 + abs(math.log10(settings["rate"]) + 3) + (settings["cell"] != "lstm")


def tried(tuning):
    return [(trial.settings, trial.error) for trial in tuning.trials]


@given(st.integers(1, 50), st.integers(0, 500), st.booleans(), st.floats(0, 1))
def test_values_stay_in_range_and_map_back(low, width, log, position):
    whole, real = Integer(low, low + width, log), Real(low, low + width, log)
    assert low <= whole.value(position) <= low + width
    assert low <= real.value(position) <= low + width
    assert whole.value(whole.position(whole.value(position))) == whole.value(position)
    assert real.value(real.position(real.value(position))) == pytest.approx(real.value(position))


@every_method
def test_mixed_settings_are_found_within_exactly_the_budget(method):
    tuning = tune(each(network_error), SPACE, method, Budget(trials=151))
    assert (len(tuning.trials), tuning.stopped_by) == (151, "trials")
    assert tuning.best.settings["cell"] == "lstm"
    assert tuning.best.error < 0.4
    history = tuning.history()
    assert history["best_error"].is_monotonic_decreasing
    assert history["best_error"].iloc[-1] == history["error"].min() == tuning.best.error


@every_method
def test_a_seed_repeats_the_search(method):
    first, again, other = (tune(each(network_error), SPACE, method, Budget(trials=20), seed=s) for s in (1, 1, 2))
    assert tried(first) == tried(again) != tried(other)


def test_workers_give_the_same_search():
    def error(settings):
        return settings["units"] * settings["rate"]

    here, there = (tune(each(error, on), SPACE, "ga", Budget(trials=12)) for on in (None, Workers(2)))
    assert tried(here) == tried(there)


@every_method
def test_a_small_space_ends_with_no_candidate_evaluated_twice(method):
    seen = []

    def error(settings):
        seen.append(tuple(settings.values()))
        return sum(settings.values())

    tuning = tune(each(error), {"a": Integer(1, 3), "b": Integer(1, 3)}, method, Budget(trials=100))
    assert len(seen) == len(set(seen)) <= 9
    assert (tuning.best.error, tuning.stopped_by) == (2, "exhaustion")


@every_method
@pytest.mark.parametrize("diverge", [lambda: math.nan, lambda: -math.inf, lambda: 1 / 0])
def test_diverged_trials_are_kept_but_never_win(method, diverge):
    def error(settings):
        return diverge() if settings["x"] > 0.1 else 1 - settings["x"]

    tuning = tune(each(error), {"x": Real(0, 1)}, method, Budget(trials=100))
    assert 0.9 <= tuning.best.error < 0.95
    assert tuning.history()["error"].isna().any()


def test_a_search_where_everything_diverges_says_so():
    with pytest.raises(InputError, match="All 9 trials"):
        tune(each(lambda settings: math.nan), SPACE, "pso", Budget(trials=9))


def test_a_fault_in_the_objective_is_not_hidden():
    with pytest.raises(KeyError):
        tune(each(lambda settings: settings["unit"]), SPACE, "pso", Budget(trials=9))


def test_gains_under_the_tolerance_are_a_stall():
    budget = Budget(generations=200, stall=30)
    tuning = tune(each(lambda settings: 1 + settings["rate"] / 100), SPACE, "random", budget, population=10)
    assert (len(tuning.trials), tuning.stopped_by) == (40, "stall")


def test_no_generation_starts_that_would_overrun_the_minutes(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(study, "time", clock)

    def evaluate(candidates):
        clock.now += 25
        return [network_error(settings) for settings in candidates]

    tuning = tune(evaluate, SPACE, "pso", Budget(minutes=1))
    assert (tuning.seconds, tuning.stopped_by) == (50, "minutes")


def test_starting_settings_come_first_and_found_ones_are_kept():
    start = {"units": 128, "rate": 1e-3, "cell": None}
    search = Study(SPACE, "PSO", Budget(generations=1), start=[start])
    candidates = search.ask()
    assert candidates[0] == pytest.approx(start)
    assert search.ask() == candidates
    search.tell([Outcome(place, {"epochs": 40 + place}) for place in range(len(candidates))])
    assert search.ask() == []
    assert search.result().best.settings == pytest.approx(start | {"epochs": 40})


@pytest.mark.parametrize("ceilings", [{}, {"stall": 5}, {"trials": 0}, {"minutes": -1}, {"minutes": math.nan}])
def test_an_empty_budget_is_refused(ceilings):
    with pytest.raises(InputError):
        Budget(**ceilings)
