import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellcast.errors import InputError
from wellcast.records.calendar import find_calendar
from wellcast.records.network import Network
from wellcast.records.steps import STEPS, horizon_in_steps

REGULAR = {
    "D": "daily",
    "W-MON": "weekly",
    "W-THU": "weekly",
    "14D": "fortnightly",
    "SMS": "twice-monthly",
    "SME": "twice-monthly",
    "MS": "monthly",
    "ME": "monthly",
    "QS": "quarterly",
    "QE": "quarterly",
    "6MS": "half-yearly",
    "YS": "yearly",
    "YE": "yearly",
}


def calendar_of(dates):
    dates = pd.DatetimeIndex(dates).to_numpy("datetime64[s]")
    return find_calendar(np.zeros(len(dates), int), dates), dates


@pytest.mark.parametrize(("freq", "step"), REGULAR.items())
def test_a_regular_calendar_is_found_through_gaps_and_carried_on(freq, step):
    every = pd.date_range("1962-01-01", periods=100, freq=freq).to_numpy("datetime64[D]")
    calendar, _ = calendar_of(every[:80][np.random.default_rng(0).random(80) > 0.2])
    index = calendar.index(every)
    assert calendar.step.name == step
    assert (np.diff(index) == 1).all()
    assert (calendar.dates(index) == every).all()


@given(st.integers(0, 27), st.integers(0, 1000))
def test_visits_a_few_days_early_or_late_keep_their_month(day, seed):
    planned = pd.date_range("2001-01-01", periods=90, freq="MS") + pd.Timedelta(days=day)
    calendar, dates = calendar_of(planned + pd.to_timedelta(np.random.default_rng(seed).integers(-5, 6, 90), "D"))
    assert calendar.step.name == "monthly"
    assert (np.diff(calendar.index(dates)) == 1).all()


def test_a_short_spell_of_logging_does_not_outvote_decades_of_monthly_visits():
    visits = pd.date_range("1990", "2019-12", freq="MS").union(pd.date_range("2020", "2022", freq="D"))
    assert calendar_of(visits)[0].step.name == "monthly"


def test_a_step_takes_the_median_of_its_readings():
    table = pd.DataFrame({"well": "A", "date": pd.date_range("2020", periods=9, freq="8h")})
    network = Network.from_table(table.assign(level=[1, 2, 90, 4, 5, 6, 7, np.nan, 9]))
    assert network.grid().tolist() == [[2, 5, 8]]


def test_a_calendar_past_the_limit_is_refused():
    dates = pd.to_datetime(["1800-01-01", "2020-01-01"] * 1000)
    table = pd.DataFrame({"well": np.repeat(np.arange(1000).astype(str), 2), "date": dates, "level": 1.0})
    with pytest.raises(InputError, match="past the limit"):
        Network.from_table(table, STEPS["daily"])


@pytest.mark.parametrize(
    ("horizon", "step", "steps"), [("5y", "monthly", 60), ("1 year", "weekly", 52), ("18M", "quarterly", 6)]
)
def test_horizons_are_counted_in_steps(horizon, step, steps):
    assert horizon_in_steps(horizon, STEPS[step]) == steps


@pytest.mark.parametrize("horizon", ["0", "-3", "2.5", "soon", "31y", "999999999"])
def test_impossible_horizons_are_refused(horizon):
    with pytest.raises(InputError, match="horizon"):
        horizon_in_steps(horizon, STEPS["monthly"])
