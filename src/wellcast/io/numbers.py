"""Numbers as people write them: decimal points or commas, thousands separators, trailing units, any script."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wellcast.errors import InputError, choose
from wellcast.io.text import Column, by_spelling, western
from wellcast.io.vocabulary import UNITS

_UNIT_SUFFIX = rf"(?i)(?<=\d)\s*({'|'.join(UNITS.values())})\.?$"
_EITHER_WAY = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # 1,234 is a thousand or one and a bit
_DECORATION = r"""(?<=\d)[ '](?=\d{3}\b)|^'|^="|"$|\s*\*+$|(?<=^[+-])\s+"""  # a star points to a footnote
_PERSIAN_DECIMAL = "^([+-]?[\u06f0-\u06f9]+)/([\u06f0-\u06f9]+)$"


def read_numbers(column: "pd.Series[Any]", decimal: str | None, separator: str | None) -> "pd.Series[float]":
    """A column of any type as numbers; see `parse_numbers`."""
    if column.dtype.kind in "fiu":
        numbers = pd.Series(column.to_numpy(float, na_value=np.nan), column.index)
        return numbers.where(np.isfinite(numbers))
    decimal = decimal and choose("decimal mark", decimal, (".", ","))
    return by_spelling(column, lambda spellings: parse_numbers(spellings, decimal, separator))


def parse_numbers(spellings: Column, decimal: str | None, separator: str | None) -> "pd.Series[float]":
    """NaN for what is not a number. `separator` is the file's, which hints at its decimal mark."""
    numbers = pd.Series([_to_float(spelling) for spelling in spellings.tolist()], spellings.index, dtype=float)
    if decimal != "," and not spellings[numbers.isna()].str.contains(r"\d").any():
        return numbers
    text = spellings.astype(object).str.replace(_PERSIAN_DECIMAL, r"\1.\2", regex=True).map(western).astype(object)
    for pattern, kept in ((_UNIT_SUFFIX, ""), (_DECORATION, ""), (r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2")):
        text = text.str.replace(pattern, kept, regex=True)
    doubtful = text.str.fullmatch(_EITHER_WAY).to_numpy(bool)
    marks = [decimal] if decimal else _decimal_marks(text[~doubtful], text[doubtful], separator)
    plain = [
        re.sub("[.,]", lambda mark: "." * (mark[0] in marks), number) if either_way else _with_point(number)
        for number, either_way in zip(text.tolist(), doubtful, strict=True)
    ]
    return pd.Series([_to_float(number) for number in plain], spellings.index, dtype=float)


def suffix_units(spellings: Column) -> set[str]:
    return set(spellings.str.extract(_UNIT_SUFFIX)[0].dropna())


def _decimal_marks(clear: Column, doubtful: Column, separator: str | None) -> list[str]:
    """The marks that are decimal in the doubtful numbers, judged by the rest of the column."""
    marks = list(
        clear.str.extract(r"^[+-]?(?:[\d.,]*\d)?([.,])(?:\d{1,2}|\d{4,})$|^[+-]?(?:0|\d{4,}|\d+[.,]\d{3})([.,])\d{3}$")
        .melt()["value"]
        .dropna()
        .unique()
    )
    commas, points = (doubtful[doubtful.str.contains(mark, regex=False)] for mark in ",.")
    if len(marks) == 1 and len(others := points if marks == [","] else commas):
        # One slip of the finger among small numbers is no thousands separator.
        largest = clear.map(_with_point).map(_to_float).abs().max()
        return marks if largest >= 100 or others.empty else [",", "."]
    if marks or commas.empty:
        return marks or ["."]
    if separator == ";" and points.empty:
        return [","]
    raise InputError(
        f"line {commas.index[0]}: in '{commas.iloc[0]}' the comma could mark decimals or thousands. "
        "Add --decimal , or --decimal . to say which mark is the decimal one."
    )


def _with_point(number: str) -> str:
    if grouped := re.fullmatch(r"([+-]?\d{1,3}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))", number):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}"
    return number.replace(",", ".")


def _to_float(number: str) -> float:
    try:
        return value if np.isfinite(value := float(number)) and "_" not in number else np.nan
    except ValueError:
        return np.nan
