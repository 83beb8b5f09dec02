"""Cells as text: tidied on the way in, and made harmless to spreadsheets on the way out."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Column: TypeAlias = "pd.Series[str]"
_FORMULA = r"(?=[=+\-@])(?![+-]?[\d.]+$)"
_PLAIN_SIGNS = {0x066B: ".", 0x066C: "", 0x2212: "-", 0x2013: "-", 0x2019: "'", 0x00A0: " ", 0x202F: " ", 0x2009: " "}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INVISIBLE = dict.fromkeys([0x200B, 0x200E, 0x200F, 0x061C, 0xFEFF])
_AS_ASCII = _PLAIN_SIGNS | _FULL_WIDTH | _INVISIBLE


def distinct(cells: Column) -> tuple[pd.Index, Column]:
    """Parsing each spelling once is much faster: `parsed.reindex(codes)` spreads the result back.

    The spellings are stripped, and indexed by the line on which they first occur.
    """
    codes, spellings = _spellings(cells)
    return spellings.index[codes], spellings


def by_spelling(cells: "pd.Series[Any]", parse: Callable[[Column], "pd.Series[Any]"]) -> "pd.Series[Any]":
    """Give `parse` each stripped spelling once, indexed by its first line, and spread the result back."""
    codes, spellings = _spellings(as_text(cells))
    return parse(spellings).take(codes).set_axis(cells.index)


def _spellings(cells: Column) -> tuple[np.ndarray, Column]:
    codes, _ = pd.factorize(cells)
    return codes, cells[~pd.Series(codes).duplicated().to_numpy()].astype(object).str.strip()


def as_text(column: "pd.Series[Any]") -> Column:
    """Any column as a file would spell it: '' where it is empty, and whole numbers without '.0'."""
    if column.dtype == object and pd.api.types.infer_dtype(column, skipna=False) == "string":
        return column
    codes, values = pd.factorize(column)
    text = pd.Series(values).astype(str)
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    return pd.Series(np.append(text.to_numpy(object), "")[codes], column.index, dtype=object, name=column.name)


def western(text: str) -> str:
    """With the digits and signs of any script as ASCII.

    >>> western("\\u09e7\\u09e8.\\u09eb"), western("\\u2212\\u06f3\\u066b\\u06f5")
    ('12.5', '-3.5')
    """
    if text.isascii():
        return text
    return re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text).translate(_AS_ASCII)


def tidy_name(name: str) -> str:
    return unshield(" ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split()))


def shield(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula.

    >>> shield("=1+1"), shield("-12"), unshield(shield("=1+1"))
    ("'=1+1", '-12', '=1+1')
    """
    return re.sub(f"^{_FORMULA}", "'", text)


def unshield(text: str) -> str:
    return re.sub(f"^'{_FORMULA}", "", text)
