"""A folder of JSON and plain arrays. Opening one runs no code."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from wellcast.errors import InputError

FORMAT_VERSION = 2
_MANIFEST, _ARRAYS = "model.json", "arrays.npz"
Tree = dict[str, Any]  # nested dictionaries of JSON values and arrays


def write_store(folder: Path, tree: Tree) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        arrays[name := str(len(arrays))] = array
        return {"$array": name}

    manifest = json.dumps({"format_version": FORMAT_VERSION, **tree}, default=set_aside, indent=1, allow_nan=False)
    folder.mkdir()
    np.savez(folder / _ARRAYS, allow_pickle=False, **arrays)
    (folder / _MANIFEST).write_text(manifest, encoding="utf-8")


def read_store(folder: Path) -> Tree:
    if not (folder / _MANIFEST).is_file():
        raise InputError(f"{folder}: holds no stored model. Give the 'model' folder of an earlier run.")
    try:
        manifest = (folder / _MANIFEST).read_text(encoding="utf-8")
        if (version := json.loads(manifest)["format_version"]) <= FORMAT_VERSION:
            with (folder / _ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                return json.loads(
                    manifest, object_hook=lambda node: arrays[node["$array"]] if "$array" in node else node
                )
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(folder, error) from None
    raise InputError(
        f"{folder}: the model has format version {version}, and this wellcast reads up to {FORMAT_VERSION}. "
        "Upgrade wellcast."
    )


def damaged(folder: Path, cause: Exception) -> InputError:
    return InputError(f"{folder}: the stored model is damaged ({cause}). Restore it, or train it again.")
