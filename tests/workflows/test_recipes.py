from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from examples import readings

import wellcast
from wellcast.models.registry import MODELS
from wellcast.parallel import Workers
from wellcast.scoring.ranking import critic_weights, edas_scores
from wellcast.workflows.recipes.rajshahi import NETWORKS

TABLE = readings(wells=2, steps=120, datum=8).drop(range(120, 230))  # well B has ten readings
PAPERS_CRITERIA = ["r", "ioa", "a20", "nrmse", "mae", "mad"]


@pytest.fixture(scope="module", autouse=True)
def small_networks():
    """In this process, so that they share what the models' own tests compile."""
    quick = {"epochs": 100, "learning_rate": 0.02}
    stack = {"wavelet": "haar", "level": 2, "trees": 3, "layers": (8,), "updates": 60, "learning_rate": 0.03}
    changes = {"gru": quick | {"gru_units": 8}, "lstm": quick | {"lstm_units": 8}}
    changes |= {"lstm-gru": changes["gru"] | changes["lstm"], "packet-lstm": stack, "lag-lstm": stack}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Workers, "run", lambda self, label, tasks: [task() for task in tasks])
        for name, settings in changes.items():
            patch.setitem(MODELS, name, replace(MODELS[name], **settings))
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("recipes")


@pytest.fixture(scope="module")
def rajshahi(folder):
    return wellcast.forecast(TABLE, "2y", recipe="Rajshahi", trials=2, out=folder / "rajshahi")


@pytest.fixture(scope="module")
def gazipur(folder):
    return wellcast.forecast(TABLE, recipe="gazipur", models="trend-season", out=folder / "gazipur")


def test_rajshahi_ranks_the_seven_networks_in_the_textbook_way(rajshahi):
    scores = rajshahi.tables["criteria"].query("well == 'A' and leads == 'one step'").set_index("model")
    assert scores["n"].eq(12).all()
    assert scores.index[scores["rank"].isna()].tolist() == ["persistence", "arima"]
    matrix, direction = scores.loc[list(NETWORKS), PAPERS_CRITERIA].to_numpy(), np.repeat([1, -1], 3)
    weights = rajshahi.tables["critic_weights"].query("leads == 'one step'")[PAPERS_CRITERIA].to_numpy()[0]
    assert weights == pytest.approx(critic_weights(matrix, direction))
    assert scores["edas"].dropna().to_numpy() == pytest.approx(edas_scores(matrix, direction, weights))


def test_rajshahi_projects_the_winner_at_the_real_horizon(rajshahi):
    criteria, well = rajshahi.tables["criteria"].query("well == 'A'"), rajshahi.wells.iloc[0]
    winner = criteria.query("leads == 'all leads'").sort_values("rank", kind="stable")["model"].iloc[0]
    assert well["main_model"] == well["best_model"] == winner
    projected = rajshahi.tables["projections"].query("well == 'A' and model == @winner")["level"]
    assert rajshahi.forecast.query("well == 'A'")["level"].to_numpy() == pytest.approx(projected, abs=2e-4)
    assert well["verified_leads"] == 24  # though the paper's test period is 12
    assert len(criteria.query("leads == 'final year'")) == 9


def test_rajshahi_describes_the_readings(rajshahi):
    from scipy import stats

    levels, row = TABLE.query("well == 'A'")["level"], rajshahi.tables["statistics"].iloc[0]
    expected = levels.mean(), levels.std(), stats.skew(levels, bias=False), stats.kurtosis(levels, bias=False)
    assert row[["mean", "std", "skewness", "kurtosis"]].tolist() == pytest.approx(expected)


def test_gazipur_scores_each_lead_on_the_last_fifth(gazipur):
    scores = gazipur.tables["criteria"].query("well == 'A'").set_index(["model", "lead"])
    assert set(scores.index.levels[0]) == {"persistence", "packet-lstm", "lag-lstm", "trend-season"}
    assert scores.loc["packet-lstm", "n"].tolist() == [24, 23, 22]
    levels = TABLE.query("well == 'A'")["level"]
    rmse = np.sqrt(np.mean(levels.diff(2).iloc[-23:] ** 2))
    expected = [rmse, rmse / levels.iloc[-23:].mean()]
    assert scores.loc[("persistence", 2), ["rmse", "scatter_index"]].tolist() == pytest.approx(expected)
    assert scores.loc[("persistence", 1), "grade"] == "excellent"


def test_gazipur_shows_how_the_inputs_were_chosen(gazipur):
    pacf, packets, importances = (gazipur.tables[name] for name in ("pacf", "packets", "importances"))
    assert packets["date"].min() == pd.Timestamp("2000-04-01")  # after three boundary rows
    assert len(importances) == 3 * pacf["chosen"].sum() * 5
    assert importances.groupby("lead")["chosen"].sum().tolist() == [20] * 3


def test_gazipurs_search_is_scored_beside_the_papers_settings(monkeypatch, tmp_path):
    monkeypatch.setattr("wellcast.models.packet_lstm._STACKS", ((8,),))
    table = readings(wells=1, steps=240)
    result = wellcast.forecast(table, recipe="gazipur", tune="ga", trials=4, out=tmp_path)
    assert set(result.tables["criteria"]["model"]) == {"persistence", "ga-packet-lstm", "packet-lstm", "lag-lstm"}
    best = result.tables["tuning"].sort_values("error").iloc[0]
    assert result.tables["tuned_settings"]["settings"][0] == f"wavelet {best.wavelet}, level {best.level}, layers 8"
    assert result.tables["packets"]["packet"].nunique() == 2 ** best["level"]
    pd.testing.assert_frame_equal(wellcast.predict(tmp_path / "model", table).forecast, result.forecast)


@pytest.mark.parametrize(("recipe", "options"), [("rajshahi", {"horizon": "2y", "trials": 2}), ("gazipur", {})])
def test_a_later_reading_changes_no_forecast_of_the_test_period(recipe, options, request):
    changed = TABLE.assign(level=TABLE["level"] + 0.3 * (TABLE["date"] >= "2009-06"))
    results = request.getfixturevalue(recipe), wellcast.forecast(changed, recipe=recipe, **options)
    query = "model not in ['observed', 'trend-season'] and lead == 1 and date <= '2009-06-01'"
    before, after = (result.tables["test_forecasts"].query(query).reset_index(drop=True) for result in results)
    assert before["model"].nunique() >= 3
    pd.testing.assert_frame_equal(before, after)


@pytest.mark.parametrize(("recipe", "figures"), [("rajshahi", 3), ("gazipur", 4)])
def test_a_study_is_saved_shown_and_predicts_again(recipe, figures, folder, request, open_report):
    result = request.getfixturevalue(recipe)
    assert {f"{name}.csv" for name in result.tables} < {path.name for path in (folder / recipe).iterdir()}
    assert result.wells["main_model"].iloc[1] == "persistence"
    pd.testing.assert_frame_equal(wellcast.predict(folder / recipe / "model", TABLE).forecast, result.forecast)
    page = open_report(folder / recipe / "report.html")
    page.locator("#well-name", has_text="A").wait_for()
    assert page.locator("[id^=block-] .js-plotly-plot:visible").count() == figures
    page.click("#network td:text-is('B')")
    page.locator("#well-name", has_text="B").wait_for()
    assert page.locator("[id^=block-] .js-plotly-plot:visible").count() < figures


def test_tune_searches_every_model_that_has_settings(tmp_path):
    table = readings(wells=2, steps=96)
    result = wellcast.forecast(table, 6, models="seasonal-naive,trend-season,arima", tune="GA", trials=2, out=tmp_path)
    chosen = result.tables["tuned_settings"]
    assert chosen[["well", "model"]].to_numpy().tolist() == [
        ["", "ga-trend-season"],
        ["A", "ga-arima"],
        ["B", "ga-arima"],
    ]
    assert chosen["error"].max() < 0.2
    assert result.tables["training"]["model"].tolist()[:2] == ["persistence", "seasonal-naive"]
    pd.testing.assert_frame_equal(wellcast.predict(tmp_path / "model", table).forecast, result.forecast)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "rajshai"}, "Did you mean 'rajshahi'"),
        ({"recipe": "rajshahi", "tune": "ga"}, "runs its own searches"),
        ({"recipe": "gazipur", "select": "blend"}, "Leave out --select"),
        ({"recipe": "gazipur"}, "no well has the 48 readings"),
        ({"models": "pso-persistence"}, "no settings to tune"),
        ({"models": "pso-gur"}, "Did you mean 'gru'"),
        ({"models": "persistence", "tune": "pso"}, "none of the models"),
        ({"trials": 5}, "Add --tune"),
        ({"tune": "pso", "trials": 0}, "--trials must be"),
        ({"tune": "pso", "minutes": float("nan")}, "--minutes must be"),
    ],
)
def test_options_that_cannot_be_followed_are_refused(options, message):
    with pytest.raises(wellcast.InputError, match=message):
        wellcast.forecast(readings(wells=1, steps=40), **options)
