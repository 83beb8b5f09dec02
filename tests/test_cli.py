import subprocess
import sys

import pandas as pd
import pytest
from examples import readings
from typer.testing import CliRunner

from wellcast.cli.main import app
from wellcast.workflows.catalogue import models


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def test_help_imports_nothing_heavy():
    code = "import sys, wellcast.cli.main; print({'numpy', 'pandas', 'jax'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--horizon", "soon"], "Cannot read the horizon"),
        (["--horizon", "500y"], "over the limit"),
        (["--models", "lsmt"], "Did you mean 'lstm'"),
        (["--level-column", "z"], "no column named 'z'"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_ends_with_one_message(tmp_path, options, message):
    readings().to_csv(tmp_path / "levels.csv", index=False)
    done = command("forecast", tmp_path / "levels.csv", "--out", tmp_path / "out", *options)
    assert done.exit_code == 2
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_toml_file_holds_options_and_the_command_line_wins(tmp_path):
    readings().to_csv(tmp_path / "levels.csv", index=False)
    options = 'levels = "levels.csv"\nout = "out"\n[forecast]\nhorizon = 9\nmodels = ["climatology"]\nformat = "xlsx"\n'
    (tmp_path / "run.toml").write_text(f"{options}valid-range = [0, 99]\n[map]\ncells = 9\n")
    assert command("forecast", "--config", tmp_path / "run.toml", "--horizon", 2).exit_code == 0
    assert pd.read_excel(tmp_path / "out" / "tables.xlsx", engine="openpyxl")["lead"].max() == 2
    (tmp_path / "run.toml").write_text(f"{options}horizn = 3")
    done = command("forecast", "--config", tmp_path / "run.toml")
    assert done.exit_code == 2
    assert "no option 'horizn'. Did you mean 'horizon'?" in done.stderr


def test_every_model_and_recipe_is_listed_and_described():
    assert (models()["about"] != "").all()
    assert {"pooled*", "physical*", "tailan", "bogura"} <= set(command("models").stdout.split())
