"""Writing a run's files so that earlier results, and the user's own files, are never damaged."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from wellcast.errors import InputError
from wellcast.io.text import shield

RUN_FILE, WORKBOOK = "run.json", "tables.xlsx"
_NEW, _OLD, _LOCK = ".wellcast-new", ".wellcast-old", ".wellcast-lock"


def write_table(table: pd.DataFrame, path: Path) -> None:
    spelt = {str(name): _spelt(column) for name, column in table.items() if column.dtype.kind in "OfM"}
    table.assign(**spelt).rename(columns=shield).to_csv(path, index=False, lineterminator="\n")


def _spelt(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Each distinct value is formatted once, which is several times faster than leaving it to `to_csv`."""
    codes, values = pd.factorize(column)
    values = values + 0.0 if column.dtype.kind == "f" else values  # a negative zero becomes a plain one
    spell = "{:.10g}".format if column.dtype.kind == "f" else shield
    texts = values.astype(str) if column.dtype.kind == "M" else map(spell, values.tolist())
    return pd.Series([*texts, ""], dtype=object).take(codes).set_axis(column.index)


def check_destination(folder: Path, names: Iterable[str]) -> set[str]:
    """Refuse a folder that cannot be written, or where a file that is not ours would be replaced.

    Returns the names that earlier runs wrote there.
    """
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{folder}: is not a folder that can be written to. Choose another --out.")
    ours = written_earlier(folder)
    if foreign := [name for name in (*names, RUN_FILE) if name not in ours and (folder / name).exists()]:
        raise InputError(f"{folder / foreign[0]}: was not written by wellcast and would be lost. Choose another --out.")
    return ours


def written_earlier(folder: Path) -> set[str]:
    ours: set[str] = set()
    for place in (folder, folder / _OLD, folder / _NEW):
        with suppress(OSError, ValueError, KeyError, TypeError):
            ours |= set(json.loads((place / RUN_FILE).read_text(encoding="utf-8"))["wellcast_files"])
    return ours


def publish(folder: Path, writers: Mapping[str, Callable[[Path], object]], run: dict[str, Any]) -> None:
    """Write everything beside the earlier results first, then swap it in; a failed swap is undone."""
    new, old, names = folder / _NEW, folder / _OLD, [*writers, RUN_FILE]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            _restore(folder)  # after a run that was killed
            outdated = _outdated(folder, run.get("command")) - set(names)
            ours = check_destination(folder, writers) - outdated | set(names)
            record = run | {"written": names, "wellcast_files": sorted(ours)}
            try:
                new.mkdir()
                for name, write in writers.items():
                    write(new / name)
                (new / RUN_FILE).write_text(json.dumps(record, indent=1), "utf-8")
                old.mkdir()
                for name in (*outdated, *names):
                    if (folder / name).exists():
                        (folder / name).rename(old / name)
                    if name in names:
                        (new / name).rename(folder / name)
            finally:
                _restore(folder)
    except OSError as error:
        raise InputError(
            f"{folder}: the results could not be written ({error.strerror}); earlier ones are untouched. "
            "Free some space, close any program that has them open, or choose another --out."
        ) from None


def _outdated(folder: Path, command: str | None) -> set[str]:
    """What the folder's last run wrote, if it was the same command. Another command's results are kept."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        earlier = json.loads((folder / RUN_FILE).read_text(encoding="utf-8"))
        written = {path.name for path in folder.iterdir()} & set(earlier["written"])
        return written if earlier["command"] == command else written & {WORKBOOK}
    return set()


def _restore(folder: Path) -> None:
    """Clear the staging folders. The run file moves last, so while it is staged the swap is unfinished."""
    new, old = folder / _NEW, folder / _OLD
    if old.exists() and (new / RUN_FILE).exists():
        for earlier in list(old.iterdir()):
            if (folder / earlier.name).exists():
                (folder / earlier.name).rename(new / earlier.name)
            earlier.rename(folder / earlier.name)
    for staging in (old, new):
        shutil.rmtree(staging, ignore_errors=True)
