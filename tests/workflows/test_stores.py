"""Stores of every format version, which every release must open. They are never regenerated."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from examples import readings

import wellcast

STORES = Path(__file__).parents[1] / "stores"


def assert_as_stored(table, path):
    stored = pd.read_csv(path, parse_dates=["date"])
    pd.testing.assert_frame_equal(table.reset_index(drop=True), stored, check_dtype=False, atol=2e-3)


@pytest.mark.parametrize("name", ["forecaster-1", "tuned-1", "forecaster-2"])
def test_a_forecaster_predicts_as_it_did(name):
    found = wellcast.predict(STORES / name / "model", readings(wells=2, steps=62)).forecast
    assert_as_stored(found, STORES / name / "forecast.csv")


def test_a_simulator_of_version_1_answers_as_it_did():
    found = wellcast.scenario(STORES / "simulator-1" / "model", scale="pumping=0.8").scenarios
    assert_as_stored(found.tail(12), STORES / "simulator-1" / "scenarios.csv")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "arrays.npz").write_bytes(b"PK"), "damaged"),
        (lambda folder: (folder / "model.json").write_text('{"format_version": 1, "kind": "simulator"}'), "damaged"),
        (lambda folder: (folder / "model.json").write_text(json.dumps({"format_version": 99})), "format version 99"),
    ],
)
def test_a_damaged_or_newer_store_is_refused_by_name(tmp_path, damage, message):
    damage(folder := shutil.copytree(STORES / "simulator-1" / "model", tmp_path / "mine"))
    with pytest.raises(wellcast.InputError, match=f"mine: .*{message}"):
        wellcast.scenario(folder, scale="pumping=0.8")


def test_a_store_of_the_wrong_kind_is_refused():
    with pytest.raises(wellcast.InputError, match="holds a forecaster"):
        wellcast.scenario(STORES / "forecaster-1" / "model", scale="pumping=0.8")
    with pytest.raises(wellcast.InputError, match="holds a simulator"):
        wellcast.predict(STORES / "simulator-1" / "model", readings())
    with pytest.raises(wellcast.InputError, match="takes an earlier result's"):
        wellcast.predict(None, readings())
