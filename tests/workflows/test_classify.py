import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from assessments import CLASSES, assessments, budgets, units
from typer.testing import CliRunner

import wellcast
from wellcast.cli.main import app
from wellcast.stress.panel import Panel

STORE = Path(__file__).parents[1] / "stores" / "classifier-1"
PROBABILITIES = [f"p_{name}" for name in CLASSES]


def quickly(table, **options):
    return wellcast.classify(table, "category", models="boosted", **options)


def score(result, model="default", attributes="all", tested_on="all"):
    return result.scores.set_index(["model", "attributes", "tested_on"]).loc[model, attributes, tested_on]


def messy(rows, seed):
    table, rng = units(rows, seed), np.random.default_rng(seed + 100)
    table = table.assign(lon=rng.uniform(70, 80, rows), lat=rng.uniform(15, 25, rows), flat=1)
    table.loc[::9, "rain"] = np.nan
    table.loc[:1, "name"] = ["=1+1", "<b>x</b>"]
    return table.assign(twice=2 * table["wells"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("classes")


@pytest.fixture(scope="module")
def new():
    return messy(200, seed=1)


@pytest.fixture(scope="module")
def result(new, folder):
    table = messy(240, seed=0)
    table.loc[::10, "category"] = table["category"].str.upper()
    table.loc[5, "category"] = None
    return wellcast.classify(table, "category", at=new.drop(columns="category"), out=folder)


def test_new_rows_score_as_the_test_promised(result, new):
    predictions = result.predictions
    accuracy = np.mean(predictions["predicted"] == new["category"])
    assert accuracy > score(result, "majority", "none")["accuracy"] + 0.15
    assert accuracy == pytest.approx(score(result)["accuracy"], abs=0.08)
    assert predictions["name"].tolist() == new["name"].tolist()
    assert predictions[PROBABILITIES].sum(axis=1).to_numpy() == pytest.approx(1)
    assert result.candidates["model"].tolist() == ["forest", "extra_trees", "boosted", "boosted_random", "stack"]


def test_every_row_is_accounted_for(result):
    rows = result.rows
    assert rows["status"].value_counts().to_dict() == {"tested": 239, "not used": 1}
    assert rows.loc[5, "note"] == "no label"
    assert rows["predicted"].notna().all()
    tested = rows.dropna(subset="actual")
    assert np.mean(tested["actual"] == tested["predicted"]) == score(result)["accuracy"]


def test_the_true_causes_drive_the_classes(result):
    critical = result.drivers[result.drivers["class"] == "Critical"].set_index("attribute")
    assert critical.loc[["wells", "rain"], "importance"].min() > 5 * critical.loc["slope", "importance"]
    assert critical.loc[["wells", "rain", "rock"], "favoured_by"].tolist() == ["high values", "low values", "granite"]
    assert result.vif.set_index("attribute").loc[["wells", "twice"], "kept"].tolist() == [True, False]


def test_a_stored_model_classifies_without_training(result, new, folder, monkeypatch):
    monkeypatch.delattr(Panel, "fit")
    reordered = new[new.columns[::-1]].rename(columns=str.upper)
    for model in (folder / "model", result.model):
        again = wellcast.predict(model, reordered).predictions
        pd.testing.assert_frame_equal(again[["predicted", *PROBABILITIES]], result.predictions.iloc[:, -5:-1])


def test_doubtful_new_rows_are_classified_with_a_note(result, new):
    rows = new[:3].assign(rock=["chalk", "BASALT", "basalt"], rain=[900, 900, 90_000])
    notes = wellcast.predict(result.model, rows).predictions["note"].tolist()
    assert notes == ["rock: 'chalk' was not in the training rows", "", "rain is far outside the trained range"]
    with pytest.raises(wellcast.InputError, match="lacks 'rain'"):
        wellcast.predict(result.model, rows.drop(columns="rain"))


def test_the_report_shows_every_part_and_names_stay_text(result, folder, open_report):
    page = open_report(folder / "report.html")
    for figure in ("map", "confusion", "reliability", "drivers", "low_rank"):
        assert page.locator(f"#{figure}-figure .main-svg").count()
        assert result.plot(figure).data
    assert page.locator("#predictions td", has_text="<b>x</b>").count() == 1
    assert page.locator("#vif tbody tr").count() == len(result.vif)
    assert "\n'=1+1," in (folder / "predictions.csv").read_text()


def test_a_score_that_rests_on_a_giveaway_stands_beside_the_honest_one():
    table = budgets()
    table.loc[:19, ["stage", "extraction", "category"]] = None
    result = quickly(table, at=budgets(100, seed=1))
    assert score(result)["accuracy"] > 0.93
    assert score(result, attributes="without giveaways")["accuracy"] < 0.65
    assert "'extraction / resource'" in result.summary[0]
    assert np.mean(result.predictions["predicted"] == budgets(100, seed=1)["category"]) > 0.9
    blind = wellcast.predict(result.model, table[:20]).predictions
    assert blind["note"].str.startswith("classified without").all()
    assert blind["p_safe"].tolist() == result.rows["p_safe"][:20].tolist()


def test_groups_stop_a_districts_rows_from_vouching_for_each_other():
    rng = np.random.default_rng(0)
    district = np.repeat(np.arange(40), 6)
    table = pd.DataFrame(rng.normal(size=(40, 6))[district] + rng.normal(0, 0.05, (240, 6))).add_prefix("a")
    table = table.assign(category=district % 2)
    assert score(quickly(table))["accuracy"] > 0.9
    grouped = quickly(table.assign(district=district), group="district")
    assert score(grouped)["accuracy"] < 0.68
    assert set(grouped.rows["predicted"]) <= {0, 1}


def test_time_tests_on_the_last_assessment_and_never_learns_from_it():
    table = assessments()
    result, last = quickly(table, time="year"), table["year"] == 2024
    assert (result.rows["status"] == "tested").tolist() == last.tolist()
    repeated = np.mean(table["category"][150:300].to_numpy() == table["category"][last])
    assert score(result, "last_label", "none", "with an earlier label")["accuracy"] == repeated
    assert (result.worsening["year"] == "2024").all()
    assert table["growth"][result.worsening["row"][:10] - 1].min() > 8

    table.loc[last, "category"] = table["category"][last].to_numpy()[::-1]
    pd.testing.assert_frame_equal(quickly(table, time="year").rows[PROBABILITIES], result.rows[PROBABILITIES])


def test_the_command_copes_with_a_tiny_table_and_a_class_of_one(tmp_path):
    table = units(14).assign(category=["low", "high"] * 6 + ["LOW", "odd"]).assign(**{"=A1": list("abcdefghijklmn")})
    (tmp_path / "units.csv").write_text("Units of 2024\n\n" + table.to_csv(index=False, sep=";", decimal=","))
    words = ["classify", tmp_path / "units.csv", "--label", "Category", "--models", "boosted", "--out", tmp_path / "a"]
    assert "too few to learn" in CliRunner().invoke(app, list(map(str, words))).stdout
    words = ["predict", tmp_path / "a" / "model", tmp_path / "units.csv", "--out", tmp_path / "b"]
    assert CliRunner().invoke(app, list(map(str, words))).exit_code == 0
    predictions = pd.read_csv(tmp_path / "b" / "predictions.csv")
    assert predictions.filter(like="p_").columns.tolist() == ["p_high", "p_low", "p_odd"]
    assert predictions["'=A1"].tolist() == list("abcdefghijklmn")


def test_the_recipe_searches_compares_and_is_stored(tmp_path):
    result = wellcast.classify(units(600), "category", recipe="india", trials=2, at=units(30, 1), out=tmp_path)
    scores = result.scores.set_index("model")
    assert list(scores.index) == ["india", "majority", "lstm", "bagged_forest", "classic_ensemble", "plain_forest"]
    assert (scores["rows"] == 240).all()
    assert scores["brier"].drop("majority").max() < 0.9 * scores.loc["majority", "brier"]
    assert result.table_choice.sort_values("brier")["chosen"].tolist() == [True, False]
    assert result.search.loc[0, ["units", "batch", "epochs"]].tolist() == ["(128, 64)", 32, 2]
    again = wellcast.predict(tmp_path / "model", units(30, 1)).predictions
    assert again[PROBABILITIES].to_numpy() == pytest.approx(result.predictions[PROBABILITIES].to_numpy(), abs=1e-5)


def test_with_shuffled_labels_the_stack_is_no_better_than_chance():
    table = units(600).assign(category=np.random.default_rng(1).permutation(np.resize(CLASSES, 600)))
    result = wellcast.classify(table, "category", recipe="india", trials=0)
    assert score(result, "india")["accuracy"] < 1 / 3 + 2 * np.sqrt(2 / 9 / 240)
    assert score(result, "india")["brier"] > 0.99 * 2 / 3
    assert any("no better" in sentence for sentence in result.summary)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "forrest"}, "Did you mean 'forest'"),
        ({"recipe": "india", "models": "forest"}, "has its own models"),
        ({"trials": 3}, "Add --recipe india"),
        ({"jobs": 0}, "--jobs"),
        ({"at": units().drop(columns="rock")}, "lacks 'rock'"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(wellcast.InputError, match=message):
        wellcast.classify(units(), "category", **options)


def test_an_earlier_result_that_is_now_the_input_is_not_replaced(tmp_path):
    wellcast.predict(STORE / "model", STORE / "rows.csv", out=tmp_path)
    with pytest.raises(wellcast.InputError, match="would be replaced"):
        wellcast.predict(STORE / "model", tmp_path / "predictions.csv", out=tmp_path)


def test_a_store_of_format_version_1_gives_the_predictions_that_it_gave_when_written():
    expected = pd.read_csv(STORE / "predictions.csv")
    predictions = wellcast.predict(STORE / "model", STORE / "rows.csv").predictions
    assert predictions["predicted"].tolist() == expected["predicted"].tolist()
    assert predictions[PROBABILITIES].to_numpy() == pytest.approx(expected[PROBABILITIES].to_numpy(), abs=1e-5)


def test_a_damaged_store_is_refused(tmp_path):
    model = shutil.copytree(STORE / "model", tmp_path / "model")
    manifest = json.loads((model / "model.json").read_text())
    manifest["model"]["classifier"]["verdict"]["weights"]["absent"] = 0.5
    (model / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(wellcast.InputError, match="damaged"):
        wellcast.predict(model, STORE / "rows.csv")
