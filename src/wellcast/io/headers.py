"""Finding a table among titles, notes, unit rows, repeated headers and footers."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.dates import looks_like_date
from wellcast.io.text import western
from wellcast.io.vocabulary import CELLS, LEVELS, UNITS, words

HeaderScore = Callable[[Sequence[str]], int]  # how much a row looks like the wanted header
Rows = Sequence[Sequence[str]]
_NUMBER = re.compile(r"'?[+-]?(\d{1,3}([., ]\d{3})+|\d*)[.,]?\d+([eE][+-]?\d+)?")
_UNIT_CELL = re.compile(
    r"[(\[].*[)\]]|\d+[sdn]|-+|[%°].?|[ymdhjs/:. -]+"
    rf"|({'|'.join([*UNITS.values(), LEVELS['other_units']])})\b.{{0,30}}",
    re.IGNORECASE,
)
_FOOTER_ROWS = 30


class Header(NamedTuple):
    names: list[str]
    top: int  # the first row that is not preamble
    body: int  # the first row under the header
    score: int
    figures: int  # how many cells of the sample are numbers or dates


def find_header(sample: Rows, score: HeaderScore) -> Header:
    """The header among a file's first rows. Without one, the columns are named 'column 1' and so on."""
    rows = [[cell.strip() for cell in row] for row in sample]
    used = [number for number, row in enumerate(rows) if any(row)]
    if not used:
        return Header([], 0, 0, 0, 0)
    figures = {number: sum(map(_is_figure, rows[number][:50])) for number in used}
    scores = {n: score(_unmarked(rows[n])) for place, n in enumerate(used) if _can_head(rows, used[place : place + 6])}
    ranks = {
        number: 2 * points - bool(figures[number])
        for number, points in scores.items()
        if points and not (scores.get(number + 1, 0) >= points and _groups(rows[number], rows[number + 1]))
    }
    if ranks:
        line = _earliest_of([n for n in ranks if ranks[n] == max(ranks.values())], rows, figures)
    else:
        runs = [list(run) for is_data, run in groupby(used, lambda n: figures[n] > 0) if is_data]
        first, *rest = max(runs, key=len, default=used)
        above = used[used.index(first) - 1]
        if above < first and above in scores:
            line = above
        elif not runs or not rest or _is_figure(rows[rest[0]][0]) > _is_figure(rows[first][0]):
            line = first
        else:
            names = [f"column {number + 1}" for number in range(max(len(rows[n]) for n in (first, *rest)))]
            return Header(names, first, first, 0, sum(figures.values()))
    return Header(*_with_other_rows(rows, line), scores.get(line, 0), sum(figures.values()))


def _is_figure(cell: str) -> bool:
    return _NUMBER.fullmatch(western(cell[:60])) is not None or looks_like_date(cell)


def _unmarked(row: Sequence[str]) -> list[str]:
    """Without the mark of a comment before it. In a later cell, as in "#4", that is part of a name."""
    cells = [" ".join(cell.replace("\ufeff", "").split()) for cell in row]
    return [cell.lstrip("# ") for cell in cells[:1]] + cells[1:]


def _can_head(rows: Rows, numbers: list[int]) -> bool:
    """Titles and 'key: value' lines cannot: a header is about as wide as the rows under it."""
    row, *below = (rows[number] for number in numbers)
    filled, widths = [cell for cell in row if cell], sorted(sum(map(bool, each)) for each in below)
    if len(row) < 2 or (len(filled) < 2 and row[0]) or (filled[0].endswith(":") and not filled[-1].endswith(":")):
        return False
    return not below or (len(filled) >= widths[len(widths) // 2] / 2 and 2 * max(map(len, below)) > len(filled))


def _groups(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the upper row only names groups of the headings under it."""
    high, low = ({number for number, cell in enumerate(row) if cell} for row in (upper, lower))
    return high < low and not any(map(looks_like_date, lower))


def _earliest_of(equals: list[int], rows: Rows, figures: dict[int, int]) -> int:
    """A small table of site details may precede the main one under as good a header."""
    ends = [*equals[1:], len(rows)]
    support = {
        n: sum(figures.get(row, 0) > 0 for row in range(n + 1, end)) for n, end in zip(equals, ends, strict=True)
    }
    main = max(support, key=lambda number: support[number])
    return next(n for n in equals if figures[n] or rows[n] == rows[main] or 5 * support[n] >= support[main])


def _with_other_rows(rows: Rows, line: int) -> tuple[list[str], int, int]:
    """A header may span rows: periods above repeated headings, sub-headings or units below."""
    width = max(max((n + 1 for n, cell in enumerate(row) if cell), default=0) for row in rows[line : line + 20])

    def padded(number: int) -> list[str]:
        return (_unmarked(rows[number] if 0 <= number < len(rows) else []) + [""] * width)[:width]

    names, top, body = padded(line), line, line + 1
    if stacked := _stacked(padded(line - 1), names, names):
        names, top = stacked, line - 1
    elif not any(map(_is_figure, padded(body))) and (stacked := _stacked(names, padded(body), names)):
        names, body = stacked, body + 1
    units = padded(body)
    if (
        any(units)
        and all(_UNIT_CELL.fullmatch(unit) for unit in units if unit)
        and any(map(_is_figure, padded(body + 1)))
    ):
        units = [unit.strip("()[]") if not re.fullmatch(r"\d+[sdn]|-+", unit) else "" for unit in units]
        names, body = [f"{n} ({unit})" if n and unit else n for n, unit in zip(names, units, strict=True)], body + 1
    if not names[0] and any(looks_like_date(padded(row)[0]) for row in range(body, body + 3)):
        names[0] = "date"  # as a table saved with its index has
    return names, top, body


def _stacked(upper: list[str], lower: list[str], own: list[str]) -> list[str] | None:
    """Two rows as one, if that tells apart headings that were blank or alike. Merged cells span to the right."""
    if len(own) == len(set(own) - {""}) or min(sum(map(bool, row)) for row in (upper, lower)) < 2:
        return None
    spanning = [next(filter(None, upper[number::-1]), "") for number in range(len(upper))]
    names = [f"{high} {low}".strip() if low else cell for cell, high, low in zip(upper, spanning, lower, strict=True)]
    return names if all(names) and len(set(names)) == len(names) else None


def under_header(header: Header, sample: Rows, body: pd.DataFrame) -> pd.DataFrame:
    """`body` with its headings, and without empty rows, comments, repeated headers and footers."""
    cells = body.to_numpy(object)
    filled = cells != ""
    codes, starts = pd.factorize(cells[np.arange(len(cells)), filled.argmax(axis=1)])
    blank = ~filled.any(axis=1)
    for row in np.flatnonzero(np.array([not start.strip() for start in starts], bool)[codes] & ~blank):
        blank[row] = not "".join(cells[row]).strip()
    unwanted = blank | np.array([start[:2] in ("# ", "##") for start in starts], bool)[codes]
    for names in filter(any, sample[header.top : header.body]):
        unwanted |= _repeats(_unmarked(names), body, codes, starts)
    kept = np.flatnonzero(~unwanted)
    for row in kept[: -_FOOTER_ROWS - 1 : -1].tolist():
        if not _is_footer([cell for cell in cells[row] if cell.strip()], after_gap=blank[max(row - 3, 0) : row].any()):
            break
        kept = kept[:-1]
    table = body.iloc[kept] if len(kept) < len(body) else body
    table = table.set_axis((header.names + [""] * body.shape[1])[: body.shape[1]], axis=1)
    table.attrs["preamble"] = "\n".join(filter(None, ("\t".join(row).strip() for row in sample[: header.top])))
    return table


def _repeats(header: list[str], body: pd.DataFrame, codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The rows that repeat a row of the header, as where exports were pasted under one another."""

    def spelt(row: Sequence[str]) -> list[str]:
        return [re.sub(r"\d{3,}", "", words(cell)) for cell in row if cell.strip()]

    own, repeats = spelt(header), np.zeros(len(body), bool)
    openings = {name.casefold() for name in header if name and not _is_figure(name)}
    likely = np.array([start.strip("#\ufeff ").casefold() in openings for start in starts], bool)[codes]
    for row, cells in zip(np.flatnonzero(likely).tolist(), body[likely].to_numpy().tolist(), strict=True):
        other = spelt(cells)
        repeats[row] = other == own
        if (
            other != own
            and len(set(other) & set(own) - {""}) > max(len(own) / 2, 1)
            and not any(map(_is_figure, cells))
        ):
            raise InputError(
                f"line {body.index[row]} starts another table with other columns. "
                "Give both the same columns in the same order, or save them as two files."
            )
    return repeats


def _is_footer(filled: list[str], after_gap: bool) -> bool:
    first = words(filled[0])
    if re.fullmatch(CELLS["footer"], first) or re.match(rf"({CELLS['footer']}) ?:", filled[0].casefold()):
        return True
    prose = after_gap or first.count(" ") >= 3 or filled[0].startswith(("*", "#"))
    return prose and len(filled) == 1 and not _is_figure(filled[0])
