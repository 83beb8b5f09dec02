"""Which columns hold the well, the date and the level."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from wellcast.errors import InputError
from wellcast.io.dates import looks_like_date, read_dates
from wellcast.io.periods import period_in
from wellcast.io.text import as_text
from wellcast.io.vocabulary import DATE_PARTS, ROLES, means, words

ONE_WELL, WELLS_IN_HEADER = "none", "header"
_WITHIN_YEAR = (("month", "day"), ("month",), ("season",), ("week",), ("day_of_year",))


class MissingColumn(InputError):
    """The table is not of the kind that was wanted, as opposed to being a faulty one of that kind."""


@dataclass(frozen=True)
class Layout:
    """What a user can say about a file when it does not speak for itself."""

    well_column: str | None = None
    date_column: str | None = None
    level_column: str | None = None
    sheet: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    def named(self, role: str) -> str | None:
        return getattr(self, f"{role}_column")

    def candidates(self, role: str, headings: Sequence[str]) -> list[str]:
        if (name := self.named(role)) is not None:
            return [h for h in headings if h == name] or [h for h in headings if h and words(h) == words(name)]
        tiers = [tier(role, heading) for heading in headings]
        best = min((each for each in tiers if each is not None), default=-1)
        return [heading for heading, each in zip(headings, tiers, strict=True) if each == best]

    def header_score(self, row: Sequence[str]) -> int:
        cells = [cell.strip() for cell in row[:200]]
        worded = [cell for cell in cells if re.search(r"[^\W\dT]", cell) or cell == self.level_column]
        roles = {role for role in ROLES if self.candidates(role, worded) or Layout().candidates(role, worded)}
        figures = [cell for cell in cells if cell and cell not in worded]
        if all(map(period_in, figures)) and sum(period_in(cell) is not None for cell in cells) > 1:
            roles.add("date")
        return len(roles)

    def column(self, role: str, headings: Sequence[str]) -> str:
        return self.only(role, self.candidates(role, headings), headings)

    def only(self, role: str, found: Sequence[str], headings: Sequence[str], otherwise: str = "") -> str:
        """The one column that was found for the role, or a refusal that lists the choices."""
        refuse_namesakes([heading for heading in headings if heading in found])
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"several columns could be the {role}. Add --{role}-column with one of: {listed(found)}{otherwise}."
            )
        missing = f"no column named '{name}'" if (name := self.named(role)) else f"no {role} column that is recognised"
        raise MissingColumn(
            f"has {missing}. Its columns are: {listed(headings)}. Name one with --{role}-column{otherwise}."
        )

    def date_columns(self, cells: pd.DataFrame) -> dict[str, str]:
        """Part to heading, for `read_dates`: `date`, or `year` and what divides it; and `time` if it stands apart."""
        headings = list(cells.columns)
        single = [heading for heading in cells.columns.drop_duplicates(keep=False) if heading]
        parts = {part: h for part, pattern in DATE_PARTS.items() for h in single if means(h, pattern)}
        found = self.candidates("date", headings)
        if not self.date_column and not any(tier("date", heading) == 0 for heading in found):
            dated = [heading for heading in found or single if heading in single and holds_dates(cells[heading])]
            within = next((each for each in _WITHIN_YEAR if {"year", *each} <= parts.keys()), None)
            if within and not (found and dated):
                return {part: parts[part] for part in ("year", *within, "time") if part in parts}
            found = dated or found
        if len(found) > 1 and set(found) <= set(single):
            found = self._finest(cells, [heading for heading in found if holds_dates(cells[heading])] or found)
        date = self.only("date", found, headings)
        return {"date": date} | {part: parts[part] for part in ("year", "time") if parts.get(part, date) != date}

    def _finest(self, cells: pd.DataFrame, headings: list[str]) -> list[str]:
        """Columns that give the same days, with and without the time or in two zones, are no real choice."""
        with suppress(InputError):
            dates = pd.DataFrame({h: read_dates(cells, {"date": h}, self.date_order).to_numpy() for h in headings})
            if (dates.max(axis=1) - dates.min(axis=1)).max() < pd.Timedelta(days=1):
                return [str(dates.nunique().idxmax())]
        return headings


@lru_cache(maxsize=100_000)
def tier(role: str, heading: str) -> int | None:
    """How surely the heading has the role: 0 is the surest, and None is not at all."""
    return next((number for number, pattern in enumerate(ROLES[role]) if means(heading, pattern)), None)


def examples(column: "pd.Series[Any]") -> list[str]:
    """Up to 200 different filled cells, from all along the column."""
    values = as_text(pd.Series(column.unique()))
    return [text for value in values.iloc[:: len(values) // 200 + 1] if (text := value.strip())]


def holds_dates(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind == "M" or 2 * sum(map(looks_like_date, sample := examples(column))) > len(sample)


def refuse_namesakes(headings: Sequence[str]) -> None:
    if twice := [heading for heading, count in Counter(headings).items() if count > 1]:
        raise InputError(f"has two columns named '{twice[0]}'. Rename one of them.")


def overflow(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells beyond the last heading of a file with commas, where an unquoted comma pushes the rest of its row."""
    last = max((number for number, heading in enumerate(cells.columns) if heading), default=-1)
    return cells.iloc[:, last + 1 if cells.attrs.get("separator") == "," else cells.shape[1] :]


def listed(headings: Sequence[str]) -> str:
    shown = [f"'{heading[:60]}'" for heading in headings if heading]
    return ", ".join(shown[:20]) + (", ..." if len(shown) > 20 else "")
