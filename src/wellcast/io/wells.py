"""Which well each row belongs to."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.columns import ONE_WELL, WELLS_IN_HEADER, Layout, examples, holds_dates, listed, tier
from wellcast.io.preamble import Preamble
from wellcast.io.quantities import UNNAMED
from wellcast.io.text import Column, as_text, by_spelling, tidy_name
from wellcast.io.vocabulary import QUANTITY_COLUMN, REMARKS, UNIT_COLUMN, WELLS, means

Keys = np.ndarray  # rows with the same key are readings of the same time, or the same row of periods


def well_column(cells: pd.DataFrame, layout: Layout, when: Keys) -> str | None:
    headings = list(cells.columns)
    if layout.well_column in (ONE_WELL, WELLS_IN_HEADER) and layout.well_column not in headings:
        return None
    if layout.well_column:
        return layout.column("well", headings)
    single = cells.columns.drop_duplicates(keep=False)
    usable = [h for h in headings if tier("well", h) is not None and (h not in single or _can_name(cells[h], h, when))]
    found = layout.candidates("well", usable)
    if len(found) > 1 and set(found) <= set(single):
        # A code and a name for the same wells are no real choice, nor are a site and the wells within it.
        filled = cells.loc[(cells[found] != "").all(axis=1).to_numpy(), found]
        finest = [h for h in found if filled[h].nunique() == len(filled.drop_duplicates())]
        found = [max(finest, key=lambda heading: (cells[heading] != "").sum())] if finest else found
    return layout.only("well", found, headings) if found else None


def _can_name(column: "pd.Series[Any]", heading: str, when: Keys) -> bool:
    """An 'id' that differs in every row of a long record numbers the rows."""
    numbers_rows = tier("well", heading) == 2 and len(np.unique(when)) > 2 and column.is_unique
    return not numbers_rows and bool(examples(column))


def well_names(cells: pd.DataFrame, heading: str, when: Keys) -> Column:
    names = by_spelling(cells[heading], lambda spellings: spellings.map(tidy_name).astype(object))
    named = names[names != ""]
    if len(named) <= len(names) / 2 and named.is_unique and pd.unique(when).size > 1:
        names = names.where(names != "").ffill().fillna("")  # as merged cells leave it: the name once, then blanks
    names = _one_spelling(names, when)
    for screen in (h for h in cells.columns.drop_duplicates(keep=False) if means(h, WELLS["screens"])):
        number = by_spelling(cells[screen], lambda spellings: spellings)
        names = names.where((number == "") | (names == ""), names + "-" + number)
    return _told_apart(names, cells, when)


def _one_spelling(names: Column, when: Keys) -> Column:
    """Spellings that differ only in case are one well, unless they have readings at the same time."""
    unique = pd.Series(names.unique(), dtype=object)
    folded = unique.str.casefold()
    for _, variants in unique[folded.duplicated(keep=False)].groupby(folded):
        own = names.isin(variants).to_numpy()
        if names[own].groupby(when[own]).nunique().max() == 1:
            names = names.mask(own, names[own].mode().iloc[0])
    return names


def _told_apart(names: Column, cells: pd.DataFrame, when: Keys) -> Column:
    """Wells of one name in different places are different wells."""
    for place in (h for h in cells.columns.drop_duplicates(keep=False) if means(h, WELLS["places"])):
        rows = pd.DataFrame({"name": names.to_numpy(), "when": when, "place": cells[place].to_numpy()})
        rows = rows[rows.duplicated(["name", "when"], keep=False) & (rows["name"] != "")]
        if rows.empty:
            break
        rows = rows[rows["place"] != ""].drop_duplicates()
        shared = names.isin(rows["name"][rows.duplicated(["name", "when"])]).to_numpy()
        names = names.mask(shared, names + " / " + as_text(cells[place]).str.strip())
    return names


def one_well_a_row(names: Column, when: Keys) -> Column:
    """In a table of periods, rows that still share a name, or have none, are told apart by their line."""
    unclear = pd.DataFrame({"name": names.to_numpy(), "when": when}).duplicated(keep=False).to_numpy()
    lines = " (line " + names.index.astype(str).to_numpy(object) + ")"
    return names.mask((unclear & (pd.unique(when).size == 1)) | (names == ""), names.replace("", "unnamed") + lines)


def named_in_blocks(cells: pd.DataFrame, dated: np.ndarray, preamble: Preamble, otherwise: str) -> Column:
    """Without a well column, 'Station: X' lines name the readings under them."""
    names = np.full(len(cells), None, object)
    names[:1] = preamble.well or otherwise
    for row in np.flatnonzero(~dated)[:100_000]:
        names[row] = Preamble("\t".join(map(str, cells.iloc[row])).strip()).well or names[row]
    return pd.Series(names, cells.index, dtype=object).ffill().map(tidy_name).astype(object)


def unrecognised_well_column(others: pd.DataFrame, readings: pd.DataFrame) -> str | None:
    """Without a well column the file is one well, unless it looks as if it held several.

    `readings` has the well, date and level of the rows of `others`.
    """
    repeated = readings.drop_duplicates().duplicated(["well", "date"]).mean() > 0.3
    labels = [
        heading
        for heading in others.columns.drop_duplicates(keep=False)
        if not any(means(heading, pattern) for pattern in (REMARKS, UNIT_COLUMN, QUANTITY_COLUMN))
        if others[heading].nunique() <= max(len(others) / 2, 1) and not holds_dates(others[heading])
        if pd.to_numeric(pd.Series(examples(others[heading])), errors="coerce").isna().any()
    ]
    suspects = [heading for heading in labels if len(examples(others[heading])) > 1]
    if not suspects and not repeated:
        return next((heading for heading in labels if re.fullmatch(UNNAMED, heading)), None)
    telling = [
        h for h in suspects if readings.assign(well=others[h].to_numpy()).duplicated(["well", "date"]).mean() < 0.05
    ]
    if repeated and len(telling) == 1:
        return telling[0]
    # A label that only annotates readings is often blank, has no number in it, and does not sort the levels.
    if not repeated and not any(_sorts_levels(others[heading], readings["level"]) for heading in suspects):
        return None
    choices = listed([heading for heading in others.columns.drop_duplicates(keep=False) if examples(others[heading])])
    raise InputError(
        "seems to hold several wells, but no column names them. "
        + (f"Add --well-column with one of: {choices}" if choices else "Add such a column")
        + f", or add --well-column {ONE_WELL} if this is one well."
    )


def _sorts_levels(labels: "pd.Series[Any]", levels: "pd.Series[float]") -> bool:
    within = levels - levels.groupby(labels.to_numpy()).transform("mean")
    numbered = all(re.search(r"\d", label) for label in examples(labels))
    return bool((labels != "").mean() > 0.9 and (numbered or within.var() < levels.var() / 2))
