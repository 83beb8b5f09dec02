"""A failed run never damages earlier results, or files that are not ours."""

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
