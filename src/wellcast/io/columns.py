"""Which columns hold the well, the date and the level."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from wellcast.errors import InputError
from wellcast.io.vocabulary import DATE_PARTS, ROLES, means, words

ONE_WELL = "none"


@dataclass(frozen=True)
class Layout:
    """What a user can say about a file when it does not speak for itself."""

    well_column: str | None = None
    date_column: str | None = None
    level_column: str | None = None
    sheet: str | None = None
    date_order: str | None = None
    decimal: str | None = None

    def named(self, role: str) -> str | None:
        return getattr(self, f"{role}_column")

    def candidates(self, role: str, headings: Sequence[str]) -> list[str]:
        if (name := self.named(role)) is not None:
            return [h for h in headings if h == name] or [h for h in headings if h and words(h) == words(name)]
        matches = ([heading for heading in headings if means(heading, pattern)] for pattern in ROLES[role])
        return next(filter(None, matches), [])

    def header_score(self, row: Sequence[str]) -> int:
        return sum(bool(self.candidates(role, [cell.strip() for cell in row[:200]])) for role in ROLES)

    def column(self, role: str, headings: Sequence[str]) -> str:
        found = self.candidates(role, headings)
        if len(found) == 1:
            return found[0]
        if len(found) > len(set(found)):
            raise InputError(f"has two columns named '{found[0]}'. Rename one of them.")
        if found:
            raise InputError(f"several columns could be the {role}. Add --{role}-column with one of: {listed(found)}.")
        missing = f"no column named '{name}'" if (name := self.named(role)) else f"no {role} column that is recognised"
        raise InputError(
            f"has {missing}. Its columns are: {listed(headings)}. Name one with --{role}-column. "
            "The table needs a header, and one row for each reading."
        )

    def date_columns(self, cells: pd.DataFrame) -> dict[str, str]:
        """Part to heading: `date`, or `year` and `month` and perhaps `day`; and `time` if it stands apart."""
        headings = list(cells.columns)
        parts = {part: h for part, pattern in DATE_PARTS.items() for h in headings if means(h, pattern)}
        dated = self.date_column or any(means(heading, ROLES["date"][0]) for heading in headings)
        if not dated and {"year", "month"} <= parts.keys():
            return parts
        date = self.column("date", headings)
        return {"date": date} | ({"time": parts["time"]} if parts.get("time", date) != date else {})


def listed(headings: Sequence[str]) -> str:
    shown = [f"'{heading[:60]}'" for heading in headings if heading]
    return ", ".join(shown[:20]) + (", ..." if len(shown) > 20 else "")
