import json

import numpy as np
import pandas as pd
import pytest
from examples import course, readings
from typer.testing import CliRunner

import wellcast
from wellcast.cli.main import app

AWKWARD = {"A": "=1+1", "B": "<b>", "C": "NA", "D": "007", "E": "../x"}


@pytest.fixture
def table():
    """A is sound, B has three spikes, C a shift, D is a fifth codes, and E has two readings."""
    table = readings(wells=5)[: 4 * 144 + 2]
    table.loc[[174, 214, 254], "level"] += 4
    table.loc[288 + 70 : 431, "level"] += 20
    table.loc[450:485, "level"] = -999
    return table


def decided(well, date, decision, **more):
    return pd.DataFrame([{"well": well, "date": date, "decision": decision, **more}])


def test_each_well_gets_a_grade_with_its_reasons(table):
    assert wellcast.check(table).wells[["grade", "reasons"]].to_numpy().tolist() == [
        ["A", "no faults found"],
        ["B", "3 spikes"],
        ["C", "1 datum shift from 2005-11-01"],
        ["B", "readings in 75% of its months"],
        ["D", "fewer than 3 usable readings"],
    ]


def test_the_command_says_what_it_read_and_keeps_names_as_text(table, tmp_path):
    table, out = table.replace({"well": AWKWARD}).rename(columns={"level": "Depth (ft)"}), tmp_path / "deep" / "out"
    table[:300].to_csv(tmp_path / "a.csv", index=False)
    table[300:].to_csv(tmp_path / "b.csv", index=False)
    done = CliRunner().invoke(app, ["check", f"{tmp_path}/a.csv", f"{tmp_path}/b.csv", "--out", str(out)])
    for said in ("5 wells", "2000-01-01 to 2011-12-01", "monthly", "Unit: ft", "Direction: depth"):
        assert said in done.stderr
    wells = pd.read_csv(out / "wells.csv", dtype=str, na_filter=False)["well"]
    assert set(wells) == {"'=1+1", "<b>", "NA", "007", "../x"}
    assert list(out.parent.iterdir()) == [out]
    assert [each["name"] for each in json.loads((out / "run.json").read_text())["inputs"]] == ["a.csv", "b.csv"]
    again = wellcast.check(out / "readings.csv").readings
    assert again.to_numpy().tolist() == table.sort_values(["well", "date"]).round({"Depth (ft)": 3}).to_numpy().tolist()


def test_results_in_the_folder_of_inputs_are_never_read_back_or_written_over(table, tmp_path):
    table.to_csv(tmp_path / "levels.csv", index=False)
    first = wellcast.check(tmp_path, out=tmp_path)
    pd.testing.assert_frame_equal(wellcast.check(tmp_path).readings, first.readings)
    with pytest.raises(wellcast.InputError, match="would be replaced"):
        wellcast.check(table, overrules=tmp_path / "flags.csv", out=tmp_path)


@pytest.mark.parametrize("level", [[5.0], [0.0, 0.0, 0.0], [-999.0] * 20, [3.0] * 40, ["dry", 4.0], [1e300, 1, 2]])
def test_the_poorest_records_still_get_a_report(level, tmp_path):
    series = pd.Series(level, pd.date_range("2020-01-01", periods=len(level), freq="MS"), name="W")
    result = wellcast.check(series, out=tmp_path)
    assert len(result.readings) == len(level)
    assert result.wells["grade"].item() in "CD"


def test_too_large_a_calendar_is_refused():
    table = pd.DataFrame({"well": np.arange(2000).astype(str), "date": ["1900-01-01", "2020-01-01"] * 1000, "level": 1})
    with pytest.raises(wellcast.InputError, match="past the limit"):
        wellcast.check(table, step="daily")


def test_a_copy_of_the_flags_with_decisions_overrules_them(table, tmp_path):
    flags = wellcast.check(table).flags
    flags["decision"] = np.where(flags["flag"] == "missing-code", "", "Keep")
    flags.to_csv(tmp_path / "mine.csv", index=False, sep=";", decimal=",")
    result = wellcast.check(table, overrules=tmp_path / "mine.csv")
    assert set(result.flags["flag"]) == {"missing-code"}
    np.testing.assert_allclose(result.cleaned["level"][:432], table["level"][:432])


def test_readings_can_be_removed_and_a_small_shift_declared():
    table = readings(wells=1, noise=0.01)
    table.loc[72:, "level"] += 0.8
    overrules = pd.concat(
        [decided("a", "2001-01-01", "remove", until="2001-03-01"), decided("A", "2005-12-15", "shift")]
    )
    result = wellcast.check(table, overrules=overrules)
    assert result.flags["flag"].tolist() == ["overruled"] * 3 + ["datum-shift"]
    assert result.cleaned["filled"].sum() == 3
    np.testing.assert_allclose(result.cleaned["level"], course(table["date"]) + 0.8, atol=0.1)


@pytest.mark.parametrize(("date", "count"), [("2000-01-02", 24), ("2000-01-02T00:00:00", 1), ("2000-01-02 05:00", 1)])
def test_an_overrule_covers_a_day_or_one_time(date, count):
    flags = wellcast.check(readings(wells=1, freq="h"), overrules=decided("A", date, "remove")).flags
    assert flags["flag"].tolist() == ["overruled"] * count


@pytest.mark.parametrize(
    ("overrules", "message"),
    [
        (decided("Z", "2001-01-01", "keep"), "line 1: there is no well 'Z'"),
        (decided("A", "2001-01-02", "keep"), "no such reading"),
        (decided("A", "soon", "keep"), "date is missing or cannot be read"),
        (decided("A", "2001-01-01", "kep"), "Did you mean 'keep'"),
        (decided("A", "2001-01-01", "keep").drop(columns="decision"), "no column 'decision'"),
    ],
)
def test_an_overrule_that_would_do_nothing_is_refused(table, overrules, message):
    with pytest.raises(wellcast.InputError, match=message):
        wellcast.check(table, overrules=overrules)


def test_overrules_reach_the_forecast_and_survive_the_store(table, tmp_path):
    overrules = decided("A", "2011-06-01", "remove", until="2011-12-01")
    first = wellcast.forecast(table, 3, models="persistence", overrules=overrules, out=tmp_path, jobs=1)
    assert first.wells["last_level"][0] == table["level"][136]
    pd.testing.assert_frame_equal(wellcast.predict(tmp_path / "model", table).forecast, first.forecast)
    later = wellcast.predict(tmp_path / "model", [table], overrules=decided("A", "2011-12-01", "keep"))
    assert later.wells["last_level"][0] == table["level"][143]


def test_a_forecast_carries_no_shift_into_its_trend_and_no_recovery_into_a_dry_well():
    table = readings(wells=2, trend=0.8, swing=0.4).astype({"level": object})
    table.loc[125:143, "level"] += 15
    table.loc[270:, "level"] = "dry"
    result = wellcast.forecast(table, "3y", models="trend-season", direction="depth", jobs=1)
    forecast = result.forecast
    assert result.wells["note"].str.contains("dry").tolist() == [False, True]
    expected = course(forecast["date"], trend=0.8, swing=0.4) + 15 * (forecast["well"] == "A")
    np.testing.assert_allclose(forecast["level"], expected, atol=0.6)


def test_the_page_shows_flags_and_saves_overrules(table, tmp_path, open_report):
    table = table.replace({"well": AWKWARD | {"A": "<b>", "B": "=1+1"}})
    result = wellcast.check(table, out=tmp_path / "out")
    assert [len(trace.x) for trace in result.plot("=1+1").data if trace.name == "Set aside"] == [3]
    page = open_report(tmp_path / "out" / "report.html")
    for well, spells in (("=1+1", 3), ("007", 1)):
        page.get_by_role("cell", name=well, exact=True).click()
        page.locator("#well-name", has_text=well).wait_for()
        assert page.locator("#flags select").count() == spells
        page.locator("#flags select").first.select_option("keep")
    assert page.locator("#network b").count() == 0
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "overrules.csv")
    flags = wellcast.check(table, overrules=tmp_path / "overrules.csv").flags
    assert flags["flag"].value_counts().to_dict() == {"spike": 2, "datum-shift": 1}
