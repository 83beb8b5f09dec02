"""Tables and arrays in the form that a page embeds."""

import base64
import json
import zlib
from typing import Any

import numpy as np
import pandas as pd


class ByWell:
    """A table's rows by well, without pandas' cost for each of thousands of look-ups."""

    def __init__(self, table: pd.DataFrame, columns: tuple[str, ...]) -> None:
        self.rows = table.groupby("well").indices
        self.columns = {name: as_array(table[name]) for name in columns}

    def of(self, well: str) -> dict[str, np.ndarray]:
        rows = self.rows.get(well, [])
        return {name: values[rows] for name, values in self.columns.items()}


def as_array(column: "pd.Series[Any]") -> np.ndarray:
    if column.dtype.kind == "M":
        return np.where(column.isna(), "", column.to_numpy("datetime64[D]").astype(str))
    return column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "fi" else column.fillna("").to_numpy(object)


def as_list(values: np.ndarray) -> list[Any]:
    """Fit for JSON: numbers rounded, and None for NaN."""
    if values.dtype.kind != "f":
        return values.tolist()
    return [value if value == value else None for value in values.astype(float).round(3).tolist()]


def as_columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): as_list(as_array(column)) for name, column in table.items()}


def packed(series: dict[str, Any]) -> str:
    """Wells are packed one by one, so that a page of thousands is small and unpacks only the one on show."""
    return base64.b64encode(zlib.compress(json.dumps(series, separators=(",", ":")).encode(), 3)).decode()
