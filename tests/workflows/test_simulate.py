import numpy as np
import pandas as pd
import pytest
from examples import aquifer_head, noisy_readings, weather

import wellcast

DRIVERS = weather()
TRUTHS = {"quick": {"drawdown": 1.5, "memory": 0.3}, "<b>slow": {"drawdown": 2.5, "memory": 3}}
HEADS = {well: aquifer_head(DRIVERS, **truth) for well, truth in TRUTHS.items()}
LEVELS = noisy_readings(DRIVERS, HEADS)
FAN = ["lower_95", "lower_80", "level", "upper_80", "upper_95"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("simulation")


@pytest.fixture(scope="module")
def result(folder):
    young = LEVELS.query("well == 'quick'").head(5).assign(well="young")
    return wellcast.simulate(pd.concat([LEVELS, young]), DRIVERS, direction="head", unit="m", out=folder)


def true_change(well, pumping):
    return aquifer_head(DRIVERS.assign(pumping=pumping), **TRUTHS[well]) - HEADS[well]


def test_years_after_the_readings_are_simulated_within_their_bounds(result):
    later = noisy_readings(DRIVERS, HEADS, "2016", "2020").merge(
        result.simulation, on=["well", "date"], suffixes=("_read", "")
    )
    assert len(later) == 96
    assert (later["level"] - later["level_read"]).abs().mean() < 0.08
    assert later["level_read"].between(later["lower_95"], later["upper_95"]).mean() > 0.9
    assert (later["upper_95"] - later["lower_95"]).mean() < 0.6
    assert (np.diff(result.simulation[FAN], axis=1) > 0).all()


def test_a_short_record_is_skipped_with_its_reason(result):
    assert result.wells.set_index("well").loc["young", "note"].startswith("it needs 12 readings")


def test_contributions_add_up_and_shares_match_the_truth(result):
    parts = result.contributions.query("well == 'quick'").drop(columns=["well", "date"]).sum(axis=1)
    assert (result.simulation.query("well == 'quick'")["level"] - parts).std() < 1e-3
    read = DRIVERS["date"].between("1998", "2015-12")
    pumping = true_change("quick", 0)[read].var()
    expected = pumping / (pumping + (HEADS["quick"] + true_change("quick", 0))[read].var())
    assert result.wells.set_index("well").loc["quick", "share_pumping"] == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("well", TRUTHS)
def test_a_cut_of_a_fifth_is_recovered(result, well):
    rows = wellcast.scenario(result.model, scale="pumping=0.8", since="2010-01-02").scenarios.query("well == @well")
    truth = true_change(well, DRIVERS["pumping"] * np.where(DRIVERS["date"] > "2010-01-02", 0.8, 1))
    assert rows["change"][-24:].mean() == pytest.approx(truth[-24:].mean(), rel=0.15)
    assert ((rows["change_lower_95"] <= truth) & (truth <= rows["change_upper_95"]))[-24:].all()
    assert not rows.query("date < '2010-01-02'").filter(like="change").to_numpy().any()


def test_every_kind_of_change_keeps_its_sign(result):
    changes = {
        "scale": ["pumping=1.2", "rain=0.9"],
        "stop": "pumping",
        "cap": {"pumping": 900},
        "months": "pumping=nov-3",
    }
    found = wellcast.scenario(result.model, **changes)
    for name, rows in found.scenarios.groupby("scenario"):
        wetter = rows.filter(like="change") * (-1 if " x " in name else 1)
        assert wetter.min(axis=None) >= 0 < wetter["change"].max()
    notes = found.effects.groupby("scenario")["note"].first()
    assert "far outside" in notes["pumping stopped"]
    assert notes["pumping x 1.2"] == ""


def test_a_future_file_equals_the_same_change_by_option(result, folder):
    future = DRIVERS.tail(12).assign(date=lambda t: t["date"] + pd.DateOffset(years=1))[["date"]].assign(pumping=0.0)
    by_file = wellcast.scenario(folder / "model", drivers=future).scenarios
    by_option = wellcast.scenario(result.model, stop="pumping", horizon="1y").scenarios
    assert by_file["date"].max() == pd.Timestamp("2020-12-01")
    pd.testing.assert_frame_equal(by_file.drop(columns="scenario"), by_option.drop(columns="scenario"))


def test_depths_are_recognised_and_mirror_heads():
    levels = LEVELS.query("well == 'quick'")
    heads = wellcast.simulate(levels, DRIVERS, direction="head", models="physical")
    depths = wellcast.simulate(levels.assign(level=80 - levels["level"]), DRIVERS, models="physical")
    assert "as depths do" in depths.summary[0]
    assert (80 - depths.simulation["upper_95"]).tolist() == pytest.approx(heads.simulation["lower_95"], abs=0.01)
    assert wellcast.scenario(depths.model, scale="pumping=0.8").scenarios["change_upper_95"].max() <= 0


def test_pumping_that_only_grows_with_time_is_not_told_apart_from_a_trend():
    drivers = DRIVERS.assign(pumping=np.linspace(800, 1200, len(DRIVERS)))
    head = aquifer_head(drivers, drawdown=0) - np.linspace(0, 1, len(drivers))
    found = wellcast.simulate(noisy_readings(drivers, {"A": head}), drivers, direction="head", models="physical")
    assert "pumping cannot be told apart" in found.wells.loc[0, "note"]
    assert wellcast.scenario(found.model, scale="pumping=0.8").effects.loc[0, "change_lower_95"] == 0


def test_the_tailan_recipe_scores_its_networks_and_a_biased_record(monkeypatch):
    from dataclasses import replace

    from wellcast.models.registry import SIMULATORS

    for name in ("cnn-lstm", "window-lstm", "window-rnn"):
        monkeypatch.setitem(SIMULATORS, name, replace(SIMULATORS[name], units=8, updates=300, learning_rate=0.01))
    found = wellcast.simulate(LEVELS.query("well == 'quick'"), DRIVERS, direction="head", recipe="tailan")
    scores = found.scores.set_index("model")
    assert scores["weight"].dropna().to_dict() == {"cnn-lstm": 1, "window-lstm": 0, "window-rnn": 0, "arimax": 0}
    assert scores.loc["window-lstm", "nse"] > 0.7
    errors = found.sensitivity.query("model == 'window-lstm'").set_index("pumping")["rmse"]
    assert errors.idxmin() == 1
    assert errors[1.0] == pytest.approx(scores.loc["window-lstm", "rmse"], rel=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what changes"),
        ({"scale": "stage=0.8"}, "no driver 'stage'"),
        ({"scale": "pumping=-1"}, "from 0 to 20"),
        ({"scale": "pumping"}, "pumping=0.8,1.2"),
        ({"months": "pumping=13"}, "cannot read '13'"),
        ({"stop": "pumping", "since": "01/02/2010"}, "year, month and day"),
        ({"stop": "pumping", "since": "2190-01-01"}, "60 years beyond"),
    ],
)
def test_bad_scenarios_are_refused(result, options, message):
    with pytest.raises(wellcast.InputError, match=message):
        wellcast.scenario(result.model, **options)


def test_the_reports_draw_each_well(result, folder, tmp_path, open_report):
    page = open_report(folder / "report.html")
    page.click("#network td:text-is('<b>slow')")
    page.wait_for_selector("#well-name:text-is('<b>slow')")
    assert "Pumping" in page.text_content("#contributions .legend")
    page.click("#network td:text-is('young')")
    page.wait_for_selector("#well-note:has-text('Not simulated')")
    wellcast.scenario(result.model, scale={"pumping": [0.8, 1.2]}, out=tmp_path)
    open_report(tmp_path / "report.html").wait_for_selector("#effects td:text-is('pumping x 1.2')")


@pytest.fixture(scope="module")
def outlook():
    models, past = "climatology,physical", DRIVERS.query("date < '2016'")
    return wellcast.forecast(LEVELS, "1y", drivers=past, direction="head", models=models)


def test_a_forecast_gains_from_rain_that_is_still_on_its_way_down():
    lagged = aquifer_head(DRIVERS.assign(rain=DRIVERS["rain"].shift(2).bfill()), drawdown=0)
    levels, drivers = noisy_readings(DRIVERS, {"A": lagged}, noise=0.02), DRIVERS.drop(columns="pumping")
    found = wellcast.forecast(
        levels, 2, drivers=drivers.query("date < '2016'"), direction="head", models="climatology,physical"
    )
    errors = found.scores.set_index("model")["mae"]
    assert errors["forecast"] < errors["climatology"]


def test_drivers_beyond_the_last_reading_are_used(outlook, tmp_path):
    outlook.save(tmp_path)
    assert wellcast.predict(tmp_path / "model", LEVELS).forecast.equals(outlook.forecast)
    stopped = DRIVERS.assign(pumping=DRIVERS["pumping"].where(DRIVERS["date"] < "2016", 0))
    forecast = wellcast.predict(tmp_path / "model", LEVELS, drivers=stopped).forecast.query("well == 'quick'")
    truth = aquifer_head(stopped, **TRUTHS["quick"])[DRIVERS["date"].dt.year == 2016]
    assert np.abs(forecast["level"] - truth).max() < 0.3
