"""Cells as text: tidied on the way in, and made harmless to spreadsheets on the way out."""

import re
from typing import TypeAlias

import pandas as pd

Column: TypeAlias = "pd.Series[str]"
_FORMULA = r"(?=[=+\-@])(?![+-]?[\d.]+$)"


def distinct(cells: Column) -> tuple[pd.Index, Column]:
    """Parsing each spelling once is much faster: `parsed.reindex(codes)` spreads the result back.

    The spellings are stripped, and indexed by the line on which they first occur.
    """
    codes, _ = pd.factorize(cells)
    first = cells[~pd.Series(codes).duplicated().to_numpy()]
    return first.index[codes], first.astype(object).str.strip()


def shield(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula.

    >>> shield("=1+1"), shield("-12"), unshield(shield("=1+1"))
    ("'=1+1", '-12', '=1+1')
    """
    return re.sub(f"^{_FORMULA}", "'", text)


def unshield(text: str) -> str:
    return re.sub(f"^'{_FORMULA}", "", text)
