import json

import numpy as np
import pandas as pd
import pytest
from examples import course, readings

import wellcast

CHEAP = "seasonal-naive,climatology,trend-season"
FAN = ["lower_95", "lower_80", "level", "upper_80", "upper_95"]


@pytest.fixture(scope="module")
def table():
    table = readings(wells=6).replace({"well": {"A": "007", "B": "=1+1", "C": "<b>x</b>"}})
    table.loc[50, "level"] += 20
    odd = {"well": ["lone", "young", "young", "gone", "gone"], "level": [3, 4, 4.2, 5, 5.1]}
    dates = pd.to_datetime(["2011-12-01", "2011-11-01", "2011-12-01", "2001-01-01", "2001-02-01"])
    return pd.concat([table, pd.DataFrame(odd | {"date": dates})], ignore_index=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("forecast")


@pytest.fixture(scope="module")
def result(table, folder):
    return wellcast.forecast(table, "1y", direction="head", unit="m", out=folder)


def assert_ordered(forecast):
    assert (np.diff(forecast[FAN], axis=1) >= 0).all()


def test_the_forecast_follows_the_known_course(result):
    forecast = result.forecast.query("well != 'young'")
    assert forecast["date"].iloc[[0, -1]].tolist() == [pd.Timestamp("2012-01-01"), pd.Timestamp("2012-12-01")]
    assert np.abs(forecast["level"] - course(forecast["date"])).max() < 0.15
    assert (forecast["upper_95"] - forecast["lower_95"]).max() < 0.7
    assert_ordered(result.forecast)


def test_every_well_has_a_forecast_or_a_reason(result):
    wells = result.wells.set_index("well")
    assert wells.query("status == 'skipped'").index.tolist() == ["gone", "lone"]
    assert "no reading since 2001-02-01" in wells.loc["gone", "note"]
    assert wells.loc["lone", "note"] == "only one usable reading"
    assert wells.loc["young", "main_model"] == "persistence"


def test_the_spike_is_flagged_and_filled(result):
    flags = result.flags.query("well == '007' and date.dt.year == 2004")
    assert set(flags["flag"]) == {"spike", "filled"}


def test_the_stated_coverage_is_near_the_nominal(result):
    issued = result.scores_by_lead.query("model == 'forecast'")
    assert 0.72 < issued["coverage_80"].mean() < 0.9
    assert issued["coverage_95"].mean() > 0.91


def test_paths_have_the_intervals_as_quantiles(result):
    paths = result.paths(1000)[:, result.wells["status"] == "forecast"]
    assert np.quantile(paths, 0.9, axis=0).ravel() == pytest.approx(result.forecast["upper_80"], abs=0.01)
    np.testing.assert_array_equal(result.paths(10, seed=1), result.paths(10, seed=1))


def test_the_folder_holds_the_tables_with_names_as_text(result, folder):
    written = pd.read_csv(folder / "forecast.csv", dtype={"well": str})
    assert list(written) == ["well", "date", "lead", "level", "lower_80", "upper_80", "lower_95", "upper_95"]
    assert {"007", "'=1+1"} < set(written["well"])
    run = json.loads((folder / "run.json").read_text())
    assert (run["settings"]["horizon"], len(run["inputs"][0]["sha256"])) == (12, 64)


def test_the_report_shows_the_chosen_well(result, folder, open_report):
    page = open_report(folder / "report.html")
    page.locator("#network td", has_text="<b>x</b>").click()
    page.locator("#well-name", has_text="<b>x</b>").wait_for()
    assert page.locator("#hydrograph .scatterlayer .trace").count() >= 5
    assert "pooled" in page.inner_text("#ranking")
    page.locator("#network td:nth-child(2)", has_text="lone").click()
    page.locator("#well-note", has_text="Not forecast").wait_for()


def test_the_printed_report_fits_the_paper(result, folder, open_report):
    page = open_report(folder / "report.html")
    page.wait_for_selector("#hydrograph .scatterlayer .trace")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less the margins
    edges = page.locator(".main-svg, table").evaluate_all("all => all.map((e) => e.getBoundingClientRect().right)")
    assert 600 < max(edges) <= 703


def test_plot_draws_the_forecast(result):
    drawn = {trace.name: trace.y for trace in result.plot("007").data}
    assert drawn["Forecast"] == pytest.approx(result.forecast.query("well == '007'")["level"], abs=0.001)


def test_a_stored_model_predicts_the_same(result, table, folder):
    pd.testing.assert_frame_equal(wellcast.predict(folder / "model", table).forecast, result.forecast)


def test_every_kind_of_model_survives_the_store(tmp_path):
    table = readings(wells=1, steps=40)
    result = wellcast.forecast(table, 3, models="arima,lstm,gru,lstm-gru", out=tmp_path)
    again = wellcast.predict(tmp_path / "model", table)
    assert result.wells["note"].tolist() == [""]
    pd.testing.assert_frame_equal(again.forecast, result.forecast)


def test_predict_takes_only_the_new_readings_and_new_wells(result, folder):
    newer = readings(wells=7, steps=150).query("date >= '2012' and well >= 'F' or well == 'G'")
    prediction = wellcast.predict(folder / "model", newer)
    forecast = prediction.forecast.query("well in ['E', 'F', 'G']")
    assert len(forecast) == 36
    assert forecast["date"].min() == pd.Timestamp("2012-07-01")
    assert np.abs(forecast["level"] - course(forecast["date"])).max() < 0.25
    assert "new since" in prediction.wells.set_index("well").loc["G", "note"]


def test_a_name_that_lost_its_zeros_is_the_same_well(result):
    newer = pd.DataFrame({"well": ["7", "d"], "date": "2012-01-01", "level": 46.4})
    wells = wellcast.predict(result.model, newer, sites=pd.DataFrame({"well": [7], "district": "North"})).wells
    assert wells["well"].equals(result.wells["well"])
    assert wells.set_index("well").loc["007", ["last_level", "group"]].tolist() == [46.4, "North"]


def test_predict_refuses_older_readings_and_damaged_or_newer_stores(result, table, tmp_path):
    with pytest.raises(wellcast.InputError, match="before the readings"):
        wellcast.predict(result.model, table.query("date < '2010'"))
    result.model.save(store := tmp_path / "model")
    (store / "arrays.npz").write_bytes(b"PK")
    with pytest.raises(wellcast.InputError, match="damaged"):
        wellcast.predict(store, table)
    (store / "model.json").write_text('{"format_version": 99}')
    with pytest.raises(wellcast.InputError, match="version 99"):
        wellcast.predict(store, table)


def test_select_best_issues_each_wells_winner():
    table = readings(wells=2)
    best = wellcast.forecast(table, 12, models=CHEAP, select="best")
    assert best.wells["main_model"].tolist() == best.wells["best_model"].tolist() == ["trend-season"] * 2
    alone = wellcast.forecast(table, 12, models="trend-season")
    assert best.forecast["level"].to_numpy() == pytest.approx(alone.forecast["level"], abs=2e-4)


def test_the_number_of_jobs_changes_no_number(result, table):
    pd.testing.assert_frame_equal(wellcast.forecast(table, "1y", jobs=1).forecast, result.forecast)


@pytest.mark.parametrize("freq", ["D", "W", "SMS", "QS", "YS"])
@pytest.mark.parametrize("steps", [2, 3, 7, 60])
def test_any_calendar_and_length_gets_a_forecast(freq, steps, tmp_path):
    table = readings(wells=1, steps=steps, freq=freq).assign(date=pd.date_range(end="2020", periods=steps, freq=freq))
    forecast = wellcast.forecast(table, 4, models=CHEAP, out=tmp_path).forecast
    slip = forecast["date"] - pd.date_range(table["date"].max(), periods=5, freq=freq)[1:]
    assert slip.abs().max().days <= 3 * (freq == "SMS" and steps < 24)  # days of the month that were never seen
    assert_ordered(forecast)
    assert (forecast["upper_95"] > forecast["lower_95"]).all()


def test_a_horizon_past_the_record_is_called_unverified():
    summary = " ".join(wellcast.forecast(readings(wells=2, steps=60), "10y", models=CHEAP).summary)
    assert "of the 120 months ahead" in summary


def test_without_a_direction_nothing_is_said_to_fall():
    summary = " ".join(wellcast.forecast(readings(wells=1), 12, models=CHEAP).summary)
    assert "depends on --direction" in summary
    assert "fallen" not in summary
