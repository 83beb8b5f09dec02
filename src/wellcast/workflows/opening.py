"""Opening a stored model of any kind."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from wellcast.errors import InputError
from wellcast.io.store import damaged, read_store
from wellcast.workflows.migrations import upgrade

# Each kind's package, imported only when wanted since each has its own heavy libraries, and the command that reads it.
_KINDS = {
    "forecaster": ("forecasting", "predict"),
    "classifier": ("classifying", "predict"),
    "simulator": ("simulating", "scenario"),
}


def opened(model: Any, command: str) -> Any:
    """A result's `model`, or the folder that it was saved in, for `command` to use."""
    if not isinstance(model, str | PathLike):
        if getattr(model, "kind", None) not in _KINDS:
            raise InputError(f"`{command}` takes an earlier result's `.model`, or the folder that it was saved in.")
        _check_kind(model.kind, command, "The model")
        return model
    tree = read_store(folder := Path(model))
    if tree.get("kind") in _KINDS:
        _check_kind(tree["kind"], command, f"{folder}:")
    try:
        upgrade(tree)
        return import_module(f"wellcast.workflows.{_KINDS[tree['kind']][0]}.stored").restore(tree)
    except ImportError:
        raise
    except Exception as error:  # whatever else stops it, the cause is in the files
        raise damaged(folder, error) from None


def _check_kind(kind: str, command: str, name: str) -> None:
    if (reader := _KINDS[kind][1]) != command:
        trainer = "`simulate`" if command == "scenario" else "`forecast` or `classify`"
        raise InputError(f"{name} holds a {kind}, which `{reader}` takes. For `{command}`, run {trainer} first.")
