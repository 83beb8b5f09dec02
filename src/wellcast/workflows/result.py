"""What the results of all commands have in common."""

import platform
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from wellcast.errors import choose
from wellcast.io.results import WORKBOOK, publish, write_table
from wellcast.io.workbook import write_workbook

Folder = str | PathLike[str]
Content = pd.DataFrame | Callable[[Path], object]  # a table, or what writes a file or folder
_PACKAGES = ("wellcast", "numpy", "pandas", "scipy", "jax", "optax")


class Result(ABC):
    @property
    @abstractmethod
    def summary(self) -> list[str]:
        """The result in a few plain sentences."""

    @abstractmethod
    def _files(self) -> Mapping[str, Content]: ...

    @abstractmethod
    def _run(self) -> dict[str, Any]:
        """For run.json: the command, its settings and its inputs."""

    def __repr__(self) -> str:
        return "\n".join(self.summary)

    def save(self, folder: Folder, format: str = "csv") -> None:
        """Write the tables, the report and any model. Earlier results stay whole if this fails.

        The format "xlsx" adds the tables as one workbook.
        """
        workbook = choose("format", format, ("csv", "xlsx")) == "xlsx"
        files = self._files()
        writers: dict[str, Callable[[Path], object]] = {
            name: partial(write_table, content) if isinstance(content, pd.DataFrame) else content
            for name, content in files.items()
        }
        if workbook:
            tables = {Path(name).stem: each for name, each in files.items() if isinstance(each, pd.DataFrame)}
            writers[WORKBOOK] = partial(write_workbook, tables)
        versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
        publish(Path(folder), writers, self._run() | {"versions": versions})

    def _saved_in(self, folder: Folder | None) -> Self:
        if folder is not None:
            self.save(folder)
        return self
