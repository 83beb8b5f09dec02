"""Which numbers in a table are water levels, and in which unit and direction."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.columns import Layout, MissingColumn, examples, listed, tier
from wellcast.io.dates import looks_like_date
from wellcast.io.numbers import suffix_units
from wellcast.io.preamble import Preamble
from wellcast.io.text import as_text, by_spelling, western
from wellcast.io.vocabulary import (
    DATE_PARTS,
    LEVELS,
    QUANTITY_COLUMN,
    REMARKS,
    UNIT_COLUMN,
    UNITS,
    WELLS,
    direction_of,
    means,
    mentioned,
    name_of,
    other_quantity,
    says,
    words,
)

UNNAMED = r"column \d+"
_OR_WIDE = ", or add --well-column header if each column is a well"
_DESCRIPTIVE = "|".join([LEVELS["counters"], WELLS["places"], WELLS["screens"], REMARKS, *DATE_PARTS.values()])


def holds_numbers(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind != "O":
        return column.dtype.kind in "fiu" and bool(column.notna().any())
    sample = examples(column)
    numbers = sum(bool(re.match(r"""['="(]*[+-]? ?[.,]?\d""", western(c))) and not looks_like_date(c) for c in sample)
    return numbers >= max(len(sample) / 4, 1)


def measurements(cells: pd.DataFrame, taken: list[str]) -> list[str]:
    """The headings of the numeric columns, less those that count, place or date the rows."""
    return [
        heading
        for heading, column in zip(cells.columns, (column for _, column in cells.items()), strict=True)
        if heading and heading not in taken and words(heading) and holds_numbers(column)
        if (tier("well", heading) is None and not means(heading, _DESCRIPTIVE)) or _only_a_letter(heading, cells)
    ]


def _only_a_letter(heading: str, cells: pd.DataFrame) -> bool:
    """An X or a Y without the other is no coordinate."""
    return name_of(heading) in ("x", "y") and not {"x", "y"} <= set(map(name_of, cells.columns))


def level_candidates(numeric: list[str], preamble: Preamble) -> list[str]:
    """The headings that surely name a level; failing those, the ones that may."""
    meaning = {h: h if tier("level", h) is not None else next(iter(preamble.explanations(h)), h) for h in numeric}
    possible = [heading for heading in numeric if not other_quantity(heading) and not other_quantity(meaning[heading])]
    lengths = [
        heading
        for heading in possible
        if direction_of(heading) or mentioned(heading, UNITS) in ("m", "cm", "ft") or re.fullmatch(UNNAMED, heading)
        if not says(name_of(heading), LEVELS["not_water"])
    ]
    by_tier = ([heading for heading in possible if tier("level", meaning[heading]) == number] for number in (0, 1))
    return next(filter(None, by_tier), lengths)


def level_column(cells: pd.DataFrame, numeric: list[str], layout: Layout, preamble: Preamble, wells: np.ndarray) -> str:
    headings = list(cells.columns)
    if layout.level_column:
        return layout.column("level", headings)
    found = level_candidates(numeric, preamble)
    if len(found) > 1 and len(set(found)) == len(found):
        # The depth of a well, or the height of its collar, stays the same from row to row.
        found = [h for h in found if cells[h].groupby(wells).nunique().max() > 1] or found
    if not found and (others := [heading for heading in numeric if other_quantity(heading)]):
        remedy = "Give a file of water levels; a logger's pressure must first be compensated and converted to one."
        if rest := [heading for heading in numeric if heading not in others]:
            remedy = f"If it is among {listed(rest)}, name it with --level-column{_OR_WIDE}."
        raise MissingColumn(f"has no level column, and {listed(others)} cannot be a water level. {remedy}")
    if not found and (empty := layout.candidates("level", headings)):
        raise MissingColumn(f"column '{empty[0]}' holds no numbers. Name the levels with --level-column.")
    return layout.only("level", found, headings, _OR_WIDE if len(numeric) > 1 and not wells.any() else "")


def one_quantity(cells: pd.DataFrame, layout: Layout) -> tuple[pd.DataFrame, Layout]:
    """Where a column says what each row measured, only the rows of one kind of level are kept."""
    heading = next((h for h in cells.columns.drop_duplicates(keep=False) if means(h, QUANTITY_COLUMN)), None)
    kinds = [] if heading is None else examples(cells[heading])
    chosen = layout.candidates("level", kinds) if layout.level_column else []
    if heading is None or (len(kinds) < 2 and not chosen):
        return cells, layout
    if not chosen:
        chosen = [
            kind for kind in kinds if not other_quantity(kind) and (tier("level", kind) == 0 or direction_of(kind))
        ]
    if len({words(kind) for kind in chosen}) != 1:
        raise (InputError if chosen else MissingColumn)(
            f"its rows hold several quantities, as column '{heading}' says. "
            f"Add --level-column with the one that is the level: {listed(chosen or kinds)}."
        )
    rows = by_spelling(cells[heading], lambda spellings: spellings.isin(chosen)).to_numpy()
    return cells[rows], replace(layout, level_column=None) if layout.level_column not in cells else layout


def refuse_other_quantity(cells: pd.DataFrame, heading: str, preamble: Preamble, file: str) -> None:
    """A heading such as "Value" leaves it to the rest of the file, and to its name, to say what was measured."""
    if tier("level", heading) == 0:
        return
    stated = _entries(cells, UNIT_COLUMN) + _entries(cells, QUANTITY_COLUMN) + preamble.measured
    titles = [] if preamble.titles else [file, *preamble.lines[:3]]
    if others := [*filter(other_quantity, stated), *(title for title in titles if says(title, LEVELS["weather"]))]:
        raise MissingColumn(
            f"seems to hold '{others[0][:60]}', which is not a water level. If it does hold levels, say where with "
            f"--level-column{_OR_WIDE}."
        )


def unit_and_direction(
    cells: pd.DataFrame, heading: str, levels: "pd.Series[float]", preamble: Preamble
) -> tuple[str | None, str | None]:
    """From the heading and the table's own cells first, and from the lines above it otherwise."""
    read = cells[levels.notna().to_numpy()]
    units = _entries(read, UNIT_COLUMN)
    if read[heading].dtype.kind == "O":
        units += suffix_units(as_text(pd.Series(read[heading].unique())).str.strip())
    found = {mentioned(unit, UNITS) or unit for unit in units} | {mentioned(heading, UNITS) or ""} - {""}
    if len(found) > 1:
        raise InputError(f"its levels are in several units: {listed(sorted(found))}. Convert them to one.")
    kinds, legend = _entries(read, QUANTITY_COLUMN), preamble.explanations(heading)[:1]
    evidence = [[heading], units + kinds, legend, preamble.measured, preamble.titles]
    unit = next(iter(found), None) or _first_agreed(evidence, lambda text: mentioned(text, UNITS))
    direction = _first_agreed(evidence, direction_of)
    # Depths written as negative numbers rise with the water, and so does a pressure logger's plain "Depth".
    negative = (levels < 0).sum() > (levels > 0).sum()
    submerged = name_of(heading) == "depth" and any(says(str(name), "pres(sure)?") for name in cells.columns)
    return unit, None if direction == "depth" and (negative or submerged) else direction


def _entries(cells: pd.DataFrame, pattern: str) -> list[str]:
    return [text for heading, column in cells.items() if means(str(heading), pattern) for text in examples(column)]


def _first_agreed(evidence: list[list[str]], find: Callable[[str], str | None]) -> str | None:
    known = next(filter(None, (set(map(find, texts)) - {None} for texts in evidence)), set())
    return known.pop() if len(known) == 1 else None
