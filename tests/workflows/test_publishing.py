"""A failed run never damages earlier results, or files that are not ours."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from wellcast import InputError
from wellcast.io.results import publish


def writers(text):
    return {name: lambda path: path.write_text(text) for name in ("a.csv", "b.csv")}


def contents(folder):
    return [(folder / name).read_text() for name in ("a.csv", "b.csv")]


def test_a_full_disk_leaves_the_earlier_results(tmp_path):
    def full(path):
        raise OSError(28, "No space left on device")

    publish(tmp_path, writers("old"), {})
    with pytest.raises(InputError, match="No space"):
        publish(tmp_path, writers("new") | {"b.csv": full}, {})
    assert contents(tmp_path) == ["old", "old"]


@pytest.mark.parametrize("moves", range(6))
def test_an_interrupt_at_any_point_of_the_swap_is_undone(tmp_path, monkeypatch, moves):
    publish(tmp_path, writers("old"), {})
    rename, count = Path.rename, iter(range(99))

    def interrupted(path, target):
        if next(count) == moves:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, writers("new"), {})
    assert contents(tmp_path) == ["old", "old"]
    publish(tmp_path, writers("newer"), {})
    assert contents(tmp_path) == ["newer", "newer"]


def test_a_users_own_file_is_not_replaced(tmp_path):
    (tmp_path / "a.csv").write_text("mine")
    with pytest.raises(InputError, match="was not written by wellcast"):
        publish(tmp_path, writers("new"), {})
    assert (tmp_path / "a.csv").read_text() == "mine"


def test_a_rerun_removes_what_it_no_longer_writes_and_another_command_does_not(tmp_path):
    one = {"a.csv": writers("new")["a.csv"]}
    publish(tmp_path, writers("old"), {"command": "forecast"})
    publish(tmp_path, one, {"command": "forecast"})
    assert not (tmp_path / "b.csv").exists()
    publish(tmp_path, writers("old"), {"command": "forecast"})
    publish(tmp_path, one, {"command": "predict"})
    assert contents(tmp_path) == ["new", "old"]


def test_runs_at_the_same_time_do_not_mix(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda run: publish(tmp_path, writers(run), {"name": run}), "abcdefgh"))
    assert contents(tmp_path) == [json.loads((tmp_path / "run.json").read_text())["name"]] * 2
