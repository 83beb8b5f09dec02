from functools import partial

import pytest

from wellcast.parallel import Workers


@pytest.fixture
def square(tmp_path, monkeypatch):
    """Slow enough to be kept. It logs each call, and fails on 3 while a marker file exists."""
    monkeypatch.setattr("wellcast.parallel.checkpoints.user_cache_path", lambda name: tmp_path)
    log, marker = tmp_path / "log", tmp_path / "broken"
    marker.touch()

    def task(number):
        import time

        if number == 3 and marker.exists():
            raise OSError("the machine went down")
        time.sleep(0.05)
        with log.open("a") as file:
            file.write(str(number))
        return number**2

    with pytest.raises(OSError, match="went down"):
        Workers(1, resumable=True).run("", [partial(task, number) for number in range(4)])
    marker.unlink()
    log.write_text("")
    return task


def test_only_unfinished_and_changed_tasks_run_again(square, tmp_path):
    workers = Workers(1, resumable=True)
    assert workers.run("", [partial(square, number) for number in (0, 1, 3, 7)]) == [0, 1, 9, 49]
    assert sorted((tmp_path / "log").read_text()) == ["3", "7"]
    workers.finished(None)
    assert len(list((tmp_path / "unfinished").iterdir())) <= 1  # that of 2, which this run never asked for


def test_a_checkpoint_that_was_cut_short_is_not_used(square, tmp_path):
    for path in (tmp_path / "unfinished").iterdir():
        path.write_bytes(path.read_bytes()[:-1])
    assert Workers(1, resumable=True).run("", [partial(square, 1)]) == [1]
    assert (tmp_path / "log").read_text() == "1"


def test_other_code_finds_no_checkpoint(square, tmp_path, monkeypatch):
    monkeypatch.setattr("wellcast.parallel.checkpoints.fingerprint", lambda: "upgraded")
    Workers(1, resumable=True).run("", [partial(square, 1)])
    assert (tmp_path / "log").read_text() == "1"
