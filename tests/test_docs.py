"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from wellcast.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"```(sh|bash|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("wellcast ")]


def test_the_tutorial_and_the_readmes_python_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in blocks(ROOT / "docs" / "tutorial.md"):
        for words in commands(block):
            done = CliRunner().invoke(app, words, catch_exceptions=False)
            assert done.exit_code == 0, done.stderr
        if language == "python":
            exec(block, names)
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
