"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from assessments import assessments, units
from examples import readings, weather
from rasterio import Affine
from surveys import survey
from typer.main import get_command
from typer.testing import CliRunner

import wellcast
from wellcast.cli.main import app
from wellcast.io.rasters import write_geotiff

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TESTED_ELSEWHERE = re.compile("--recipe|--tune|pso-")  # on small budgets; as printed they take minutes


def blocks(page):
    return re.findall(r"```(sh|bash|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("wellcast ")]


def run_page(name, names):
    for language, block in blocks(ROOT / "docs" / f"{name}.md"):
        for words in commands(block):
            if not TESTED_ELSEWHERE.search(" ".join(words)):
                done = CliRunner().invoke(app, words, catch_exceptions=False)
                assert done.exit_code == 0, done.stderr
        if language == "python":
            exec(block, names)


def save(**tables):
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_examples_for_levels_run(folder):
    table, drivers = readings(wells=2, steps=100), weather("1998", "2009")
    sites = pd.DataFrame({"well": ["A", "B"], "pump_depth_m": 49})
    save(levels=table[table["date"] < "2008"], newer=table, drivers=drivers, sites=sites)
    series = table.query("well == 'A'").set_index("date")["level"]
    names = {
        "wellcast": wellcast,
        "series": series,
        "pastas_model": SimpleNamespace(oseries=SimpleNamespace(series_original=series, name="well")),
        "validation_error": lambda settings: abs(settings["units"] - 64),
    }
    for page in ("decisions", "forecast", "simulate", "inputs", "tuning"):
        run_page(page, names)
    assert pd.read_csv("later/forecast.csv")["date"].min() == "2008-05-01"
    assert pd.read_csv("scenarios/effects.csv")["scenario"].nunique() == 2
    assert names["result"].readings["well"].unique().tolist() == ["W1", "W2"]
    assert abs(names["tuning"].best.settings["units"] - 64) < 5

    Path("run.toml").write_text(re.findall(r"```toml\n(.*?)```", (ROOT / "docs/reference.md").read_text(), re.S)[0])
    assert CliRunner().invoke(app, ["forecast", "--config", "run.toml", "--out", "configured"]).exit_code == 0
    assert set(pd.read_csv("configured/scores.csv")["model"]) == {"persistence", "pooled", "arima", "forecast"}


def test_the_examples_for_maps_run(folder):
    wells = survey(12).assign(well=list("ABCDEFGHIJKL"), depth_m=lambda table: 70 - table["head_m"])
    save(wells=wells, sites=wells[["lon", "lat"]].head(3))
    ground = np.add.outer(np.arange(20.0), np.arange(20.0))
    write_geotiff({"ground": ground}, Affine(0.05, 0, 88.75, 0, -0.05, 25.25), "EPSG:4326", "m", Path("dem.tif"))
    ring = [[89, 24.5], [89.5, 24.5], [89.5, 25], [89, 25]]
    Path("district.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    wellcast.forecast(readings(wells=12, steps=60), "26y", models="persistence", out="forecast")
    run_page("map", names := {"wellcast": wellcast})
    assert Path("map/change.tif").exists()
    assert names["result"].grid["level"].between(5, 30).all()


def test_the_examples_for_classes_run(folder):
    new = units(5, seed=1).drop(columns="category")
    save(districts=units(60), new=new, newer=new, blocks=assessments(30))
    run_page("classify", names := {})
    assert len(names["result"].predictions) == 5


def test_the_tutorial_and_the_readmes_python_run(folder):
    run_page("tutorial", names := {})
    assert pd.read_csv("results/wells.csv")["change"].median() > 0.5  # depths, and the table is falling
    assert Path("results/forecast.csv").read_text() == Path("demo/forecast.csv").read_text()
    assert "synthetic" in Path("demo/report.html").read_text("utf-8")[:5000]
    assert pd.read_csv("scenarios/effects.csv")["change"].median() < 0

    Path("demo").rename("demo-results")
    exec(next(block for language, block in blocks(ROOT / "README.md") if language == "python"), names)
    assert names["result"].wells["p_cross"].between(0, 1).sum() == 39


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_options_and_links_exist(page):
    known = get_command(app).commands
    for name, *words in (words for _, block in blocks(page) for words in commands(block)):
        options = {option for parameter in known[name].params for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists()
