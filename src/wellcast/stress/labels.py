"""The classes in a column of labels."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from wellcast.arrays import Ints
from wellcast.io.attributes import Table
from wellcast.io.text import Column
from wellcast.stress.official import CATEGORIES, official_rank

MAX_CLASSES = 30
_SALINE = ("saline", "salinity")


def folded(text: str) -> str:
    """One form for spellings that differ in case, or in what joins their words. Signs and decimals still count.

    >>> [folded(text) for text in ("Semi_Critical", "Very High", "very-high", "A+", "-1.0", "1.5")]
    ['semi-critical', 'very high', 'very high', 'a+', '-1', '1.5']
    """
    if (rank := official_rank(text)) is not None:
        return CATEGORIES[rank]
    plain = re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W\d_])", " ", unicodedata.normalize("NFKC", text).casefold())
    return _SALINE[0] if plain in _SALINE else re.sub(r"^(-?\d+)\.0+$", r"\1", plain)


def folded_column(text: Column) -> Column:
    return text.map({spelling: folded(spelling) for spelling in text.unique()}).astype(object)


@dataclass(frozen=True)
class Classes:
    names: list[Any]  # each class's commonest spelling, or its number if a data frame held numbers
    ordered: int  # this many come first, from the least to the most stressed

    @classmethod
    def read(cls, table: Table, heading: str) -> tuple[Self, Ints, list[str]]:
        """Also returns each row's class, -1 where it has none, and a sentence for spellings that were joined."""
        text = table.text(heading).where(~table.spilled, "")
        keys = folded_column(text)
        counts = text[text != ""].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        spellings: dict[str, list[str]] = {}
        for spelling in counts.index:
            spellings.setdefault(folded(spelling), []).append(spelling)
        if len(spellings) > min(MAX_CLASSES, max(counts.sum() // 2, 4)):
            raise table.error(
                f"column '{heading}' has {len(spellings):,} different values in {counts.sum():,} rows, so it holds "
                f"measurements or names. Give --label a column of at most {MAX_CLASSES} classes."
            )
        official = [name for name in CATEGORIES if name in spellings]
        official = official if len(official) > 1 else []
        order = official + sorted(spellings.keys() - set(official), key=lambda key: (_number(key), key))
        codes = pd.Index(order, dtype=object).get_indexer(pd.Index(keys, dtype=object))
        names: list[Any] = [spellings[key][0] for key in order]
        if table.cells[heading].dtype.kind in "fiu":
            names = [int(number) if number.is_integer() else number for number in map(float, names)]
        joined = [f"{', '.join(map(repr, rest))} as '{first}'" for first, *rest in spellings.values() if rest]
        return cls(names, len(official)), codes, [f"Labels read as one class: {'; '.join(joined)}."] * bool(joined)

    def named(self, codes: Ints) -> "pd.Series[Any]":
        """Empty where the code is -1."""
        return pd.Series(self.names).convert_dtypes().reindex(codes).reset_index(drop=True)

    @property
    def probability_columns(self) -> list[str]:
        return [f"p_{name}" for name in self.names]


def _number(key: str) -> float:
    return float(key) if re.fullmatch(r"-?\d+(\.\d+)?", key) else np.inf
