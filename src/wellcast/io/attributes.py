"""Reading a table with one row for each unit and any columns, from a file or from pandas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Mask
from wellcast.errors import InputError
from wellcast.io.cells import read_cells, with_index_as_columns
from wellcast.io.columns import Layout, listed, overflow, refuse_namesakes
from wellcast.io.dates import parse_dates
from wellcast.io.digests import sha256_of
from wellcast.io.numbers import read_numbers
from wellcast.io.text import Column, as_text, by_spelling, tidy_name
from wellcast.io.vocabulary import words

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
MAX_ROWS, MAX_COLUMNS = 200_000, 300
# "None" and "nil" are not here: they can be a class, or a value such as no irrigation.
_EMPTY = re.compile(
    r"(?i)#?n[./]?a\.?|nan|null|missing|no data|not available|[-\u2013\u2014.?]+|#[a-z/0]+[!?]|-9{3,}(\.0+)?"
)
_MISSING_CODES = (-999, -9999, -99999, -999.9, -999.99, -32768)
_LARGEST = 1e30  # grids mark missing cells with 3.4e38
_MOSTLY = 0.6  # of a column's filled cells, for it to be numeric
_MOST_SPILLED = 0.2


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame  # the index is the line; headings are unique
    spilled: Mask  # rows with more cells than the header, whose values may lie in the wrong columns
    layout: Layout
    name: str
    place: str
    sha256: str

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def headings(self) -> list[str]:
        return list(self.cells.columns)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def find(self, name: str) -> str | None:
        """The heading that is `name`, or the only one that differs just in case and punctuation."""
        found = [name] if name in self.cells else [h for h in self.headings if _letters(h) == _letters(name) != ""]
        if len(found) > 1:
            raise self.error(f"'{name}' could be any of the columns {listed(found)}. Rename them, or spell it exactly.")
        return found[0] if found else None

    def heading(self, name: str, option: str) -> str:
        if (found := self.find(str(name))) is None:
            raise self.error(f"has no column named '{name}'. Give {option} one of: {listed(self.headings)}.")
        return found

    def text(self, heading: str) -> Column:
        """Tidied, with '' for every way of writing that the cell is empty."""
        return by_spelling(self.cells[heading], lambda texts: texts.map(_tidied).astype(object))

    def spelt(self, heading: str) -> Column:
        """As in the input, for copying into results."""
        return by_spelling(self.cells[heading], lambda texts: texts.map(tidy_name).astype(object))

    def numbers(self, heading: str, decimal: str | None = None) -> Floats:
        column = self.cells[heading]
        if column.dtype.kind not in "fiu":
            column = by_spelling(column, lambda spellings: spellings.str.removesuffix("%").str.strip())
        try:
            numbers = read_numbers(column, decimal or self.layout.decimal, self.cells.attrs.get("separator"))
        except InputError as error:
            raise self.error(f"column '{heading}', {error}") from None
        return numbers.where(~numbers.isin(_MISSING_CODES) & (numbers.abs() < _LARGEST)).to_numpy(float)

    def unread(self, heading: str, numbers: Floats) -> Column:
        """The cells that hold something, but gave no number."""
        cells = as_text(self.cells[heading][np.isnan(numbers)]).map(_tidied)
        return cells[cells != ""]

    def is_numeric(self, heading: str) -> bool:
        if self.cells[heading].dtype.kind in "fiu":
            return True
        numbers = self.numbers(heading, decimal=".")
        read = int(np.sum(~np.isnan(numbers)))
        return read >= _MOSTLY * (read + len(self.unread(heading, numbers)))

    def times(self, heading: str) -> Floats:
        """In years where the cells are dates or periods such as 2016-17; plain numbers stay as they are."""
        text = self.text(heading)
        periods = text.str.extract(r"^(\d{4}) ?[-/_\u2013] ?(?:\d\d)?(\d\d)$").astype(float)
        if periods[0].notna().any():
            return (periods[0] + periods[1] / 1000).fillna(pd.to_numeric(text, errors="coerce")).to_numpy(float)
        if self.is_numeric(heading):
            return self.numbers(heading)
        try:
            dates = by_spelling(text, lambda spellings: parse_dates(spellings, self.layout.date_order))
        except InputError as error:
            raise self.error(f"column '{heading}', {error}") from None
        return (dates.dt.year + (dates.dt.dayofyear - 1) / 366).to_numpy(float, na_value=np.nan)


def read_attributes(source: Source, layout: Layout, expected: Sequence[str]) -> Table:
    """`expected` are headings by which the header is told from any titles above it."""
    place, wanted = "The table" if isinstance(source, pd.DataFrame) else str(source), set(map(_letters, expected))

    def score(row: Sequence[str]) -> int:
        return 2 * len(wanted & {_letters(cell) for cell in row[: MAX_COLUMNS + 1]})

    try:
        if isinstance(source, pd.DataFrame):
            cells, name = with_index_as_columns(source), "table"
            cells = cells.apply(lambda column: column if column.dtype.kind in "fiu" else as_text(column))
            digest = sha256_of(cells)
        else:
            cells, name = read_cells(Path(source), score, layout.sheet, layout.encoding), Path(source).name
            digest = sha256_of(Path(source))
        return Table(_headed(cells), _spilled(cells), layout, name, place, digest)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _letters(heading: Any) -> str:
    return words(str(heading)).replace(" ", "")


def _tidied(cell: str) -> str:
    return "" if _EMPTY.fullmatch(name := tidy_name(cell)) else name


def _headed(cells: pd.DataFrame) -> pd.DataFrame:
    """A column with no heading is a row counter or a note in the margin, and is not an attribute."""
    named = cells.loc[:, [not re.fullmatch(r"(Unnamed: \d+)?", heading) for heading in cells.columns]]
    if named.empty:
        raise InputError("has no rows under a header. It needs one row for each unit.")
    if len(named) > MAX_ROWS or named.shape[1] > MAX_COLUMNS:
        raise InputError(
            f"has {len(named):,} rows and {named.shape[1]:,} columns; the limits are {MAX_ROWS:,} and {MAX_COLUMNS}. "
            "Take a sample of the rows, or remove columns."
        )
    named = named.rename(columns=tidy_name)
    refuse_namesakes(list(named.columns))
    return named


def _spilled(cells: pd.DataFrame) -> Mask:
    spilled = overflow(cells).ne("").any(axis=1)
    if spilled.mean() > _MOST_SPILLED:
        raise InputError(
            f"line {spilled.idxmax()} has more cells than the header, and so have {spilled.sum() - 1:,} others. "
            "Use decimal points, quote any text that has a comma, and give every column a heading."
        )
    return spilled.to_numpy()
