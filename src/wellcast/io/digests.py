"""The hashes by which run.json records its inputs."""

import hashlib
from pathlib import Path
from typing import Any

import pandas as pd


def sha256_of(content: "Path | pd.DataFrame | pd.Series[Any]") -> str:
    if not isinstance(content, Path):
        return hashlib.sha256(pd.util.hash_pandas_object(content).to_numpy().tobytes()).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
