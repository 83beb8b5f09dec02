"""Which columns are attributes, and how any table's cells become their values."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.io.attributes import Table
from wellcast.stress.labels import folded, folded_column


@dataclass(frozen=True)
class Attribute:
    name: str
    vocabulary: list[str] | None = None  # a text's values; its code is its place here
    span: list[float] | None = None  # a number's lowest and highest in training

    @classmethod
    def of(cls, table: Table, heading: str) -> tuple[Self, Floats]:
        if table.is_numeric(heading):
            values = table.numbers(heading)
            known = values[~np.isnan(values)]
            span = [float(known.min()), float(known.max())] if known.size else None
            return cls(heading, None, span), values
        spellings = {folded(text): text for text in table.text(heading).value_counts().index[::-1]}
        attribute = cls(heading, [spellings[key] for key in sorted(spellings) if key])
        return attribute, attribute.values(table, heading)

    def values(self, table: Table, heading: str) -> Floats:
        """NaN for an empty cell, for text where a number belongs, and for text that is not in the vocabulary."""
        if self.vocabulary is None:
            return table.numbers(heading)
        known = pd.Index([folded(text) for text in self.vocabulary], dtype=object)
        codes = known.get_indexer(pd.Index(folded_column(table.text(heading)), dtype=object))
        return np.where(codes < 0, np.nan, codes)

    def doubts(self, table: Table, heading: str, values: Floats) -> "pd.Series[str]":
        """A remark by line, for cells that were not understood or that lie far outside what was trained on."""
        fault = "is not a number" if self.vocabulary is None else "was not in the training rows"
        unread = table.unread(heading, values).map(lambda text: f"{self.name}: '{text[:40]}' {fault}")
        low, high = self.span or (-np.inf, np.inf)
        far = table.cells.index[(values < 2 * low - high) | (values > 2 * high - low)]
        return pd.concat(
            [unread.astype(object), pd.Series(f"{self.name} is far outside the trained range", far, object)]
        )
