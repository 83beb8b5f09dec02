import numpy as np
import openpyxl
import pandas as pd
import pytest
from examples import course, readings

import wellcast

MODELS = "climatology,trend-season"
FUTURE = pd.date_range("2012", periods=36, freq="MS")
SITES = pd.DataFrame(
    {
        "Well": ["=1+1", "b", "C", "D", "E", "F"],
        "lon": np.arange(6) / 10,
        "lat": 50.0,
        "Aquifer": ["North", "north", "North", "South", "South", "South"],
        "pump": [45.0, 40, None, 45, 45, 49],
    }
)


@pytest.fixture(scope="module")
def table():
    table = readings(wells=6).replace({"well": {"A": "=1+1"}})
    table["level"] += 0.1 * np.tile(np.random.default_rng(1).normal(size=144), 6)  # weather that all share
    table.loc[table["well"].eq("D") & (table["date"] == "2011-12-01"), "level"] -= 1
    return table.query("well != 'E' or date < '2009-11'")


@pytest.fixture(scope="module")
def result(table):
    return wellcast.forecast(table, "3y", direction="head", models=MODELS, sites=SITES, threshold="pump")


def test_a_crossing_gets_its_chance_and_date(result):
    wells = result.wells.set_index("well")
    assert wells.loc["=1+1", "p_cross"] > 0.9 > 0.02 > wells.loc["B", "p_cross"]
    assert np.isnan(wells.loc["C", "p_cross"])
    assert wells.loc["=1+1", "cross_earliest"] <= FUTURE[course(FUTURE) < 45][0] <= wells.loc["=1+1", "cross_latest"]
    years = result.years.query("well == '=1+1'")
    assert years["p_cross_in"].sum() == pytest.approx(wells.loc["=1+1", "p_cross"], abs=1e-3)
    assert result.reliability.eval("n * brier").sum() / result.reliability["n"].sum() < 0.1


def test_trends_indices_and_surprises(result):
    wells = result.wells.set_index("well")
    assert wells["trend"].tolist() == pytest.approx([-0.3] * 6, abs=0.02)
    assert (wells[["sgi_now", "sgi_final"]] < -1).all(axis=None)
    assert wells.loc["D", "latest_reading"] == "drier than expected"
    assert wells.loc["E", "latest_reading"] == ""


def test_silent_wells_head_the_watch_list_and_are_counted(result):
    risks = result.wells.sort_values("watch_rank").set_index("well")["risk"]
    assert risks[:2].to_dict() == {"E": "silent", "F": "beyond threshold"}
    groups = result.groups.set_index("group")
    assert groups[["wells", "silent", "lost_near_driest"]].loc["South"].tolist() == [3, 1, 1]
    assert groups.loc["North", "change_lower_80"] < -0.9 < groups.loc["North", "change_upper_80"]


def test_wells_that_move_together_do_not_average_out(result):
    north, well = result.groups.set_index("group").loc["North"], result.wells.set_index("well").loc["B"]
    assert north["change_upper_80"] - north["change_lower_80"] > 0.75 * (
        well["final_upper_80"] - well["final_lower_80"]
    )


def test_depths_give_the_same_decisions(table, result):
    sites = SITES.assign(pump=60 - SITES["pump"])
    depths = table.assign(level=60 - table["level"])
    mirrored = wellcast.forecast(depths, "3y", direction="depth", models=MODELS, sites=sites, threshold="pump").wells
    assert mirrored["risk"].equals(result.wells["risk"])
    assert mirrored["sgi_now"].tolist() == pytest.approx(result.wells["sgi_now"])


def test_a_prediction_checks_its_newest_reading(result):
    newer = pd.DataFrame({"well": ["B", "C"], "date": FUTURE[0], "level": course(FUTURE[:1]) + np.array([0, 1.0])})
    wells = wellcast.predict(result.model, newer, threshold=45).wells.set_index("well")
    assert wells.loc[["B", "C"], "latest_reading"].tolist() == ["as expected", "wetter than expected"]
    assert wells.loc["B", "p_cross"] > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 45, "direction": None}, "Add --direction"),
        ({"threshold": "pump"}, "Add --sites"),
        ({"threshold": "depth", "sites": SITES}, "no column named 'depth'"),
        ({"sites": SITES.assign(Well=list("uvwxyz"))}, "names none of the wells"),
        ({"sites": SITES.assign(Well=list("CCDEFB"))}, "an earlier row that differs"),
        ({"threshold": "pump", "sites": SITES.assign(pump=["4O", 1, 2, 3, 4, 5])}, "'4O' is no number"),
    ],
)
def test_unclear_sites_and_thresholds_are_refused(table, options, message):
    with pytest.raises(wellcast.InputError, match=message):
        wellcast.forecast(table, **{"direction": "head"} | options)


def test_the_workbook_keeps_text_as_text_and_goes_with_its_run(result, tmp_path):
    result.save(tmp_path, format="xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert book["forecast"].max_row == len(result.forecast) + 1
    assert (book["wells"]["A2"].value, book["wells"]["A2"].data_type) == ("=1+1", "s")
    result.save(tmp_path)
    assert not (tmp_path / "tables.xlsx").exists()


def test_the_report_maps_sorts_and_downloads(result, tmp_path, open_report):
    result.save(tmp_path)
    page = open_report(tmp_path / "report.html")
    assert page.text_content("#network tbody tr td:nth-child(2)") == "E"
    assert page.locator("#risk-map .scatterlayer .point").count() == 6
    page.click("#network th:text-is('Chance')")
    assert page.text_content("#network tbody tr td:nth-child(2)") == "B"
    page.click("#network tbody tr")
    page.wait_for_selector("#well-name:text-is('B')")
    for kind, opening in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            page.locator(f"#hydrograph [data-title='Download as {kind}']").dispatch_event("click")
        assert download.value.path().read_bytes().startswith(opening)
