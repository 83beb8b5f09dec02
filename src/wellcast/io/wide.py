"""Wide tables, with a column for each period or for each well, turned into one row for each reading."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.io.columns import WELLS_IN_HEADER, Layout, holds_dates, listed, refuse_namesakes, tier
from wellcast.io.periods import Period, period_in
from wellcast.io.preamble import Preamble
from wellcast.io.quantities import UNNAMED, level_candidates
from wellcast.io.text import as_text
from wellcast.io.vocabulary import (
    DATE_PARTS,
    LEVELS,
    OTHER_QUANTITIES,
    UNITS,
    WELLS,
    direction_of,
    means,
    mentioned,
    other_quantity,
    says,
)

_WORD = r"[^\W_]+|[\W_]+"


def period_columns(cells: pd.DataFrame, layout: Layout) -> dict[int, Period]:
    """By position, the columns that each hold one period; none if the rows have dates of their own."""
    headings = list(cells.columns)
    periods = {number: period for number, heading in enumerate(headings) if (period := period_in(heading))}
    dated = [n for n, heading in enumerate(headings) if tier("date", heading) is not None or n == 0]
    if layout.date_column or any(tier("date", headings[n]) == 0 or holds_dates(cells.iloc[:, n]) for n in dated):
        return {}
    if numbered := _numbered_periods(headings):
        return numbered
    part = next(iter(Counter(period.part for period in periods.values()).most_common(1)), ("",))[0]
    has_years = any(means(heading, DATE_PARTS["year"]) for heading in headings)
    periods = {number: period for number, period in periods.items() if period.part == part}
    return periods if len(periods) > 1 and has_years == (part == "month") else {}


def _numbered_periods(headings: list[str]) -> dict[int, Period]:
    """Columns 1 to 12 beside a year are months, and 1 to 31 beside a year and a month are days."""
    numbered = {number: heading for number, heading in enumerate(headings) if heading.isdecimal()}
    parts = {part for part in ("year", "month") if any(means(heading, DATE_PARTS[part]) for heading in headings)}
    part, count = ("day", 31) if "month" in parts else ("month", 12)
    if "year" not in parts or list(map(int, numbered.values())) != list(range(1, count + 1)):
        return {}
    return {number: Period(part, heading, "") for number, heading in numbered.items()}


def unpivot_periods(cells: pd.DataFrame, periods: dict[int, Period]) -> pd.DataFrame:
    """The other columns are repeated. Each quantity that the headings name becomes one column."""
    part = next(iter(periods.values())).part
    texts = list(dict.fromkeys(period.text for period in periods.values()))
    quantities: dict[str, np.ndarray] = {}
    names: dict[tuple[object, ...], str] = {}
    for number, (_, text, rest) in periods.items():
        # "m bgl" and "metres below ground" are one quantity; "min level" and "max level" are two.
        statistics = tuple(re.findall(rf"\b(?:{LEVELS['statistics']})\b", rest))
        other = other_quantity(rest) or says(rest.partition(" below")[0], "change|trend|fluctuation|status|flag|date")
        key = (rest,) if other else (statistics, mentioned(rest, UNITS), direction_of(rest))
        name = names.setdefault(
            key, rest if other or tier("level", rest) == 0 else f"value ({rest})".replace(" ()", "")
        )
        values = quantities.setdefault(name, np.full((len(texts), len(cells)), "", object))[texts.index(text)]
        if (values != "").any():
            raise InputError(f"has two columns for the period of '{cells.columns[number]}'. Remove one of them.")
        values[:] = as_text(cells.iloc[:, number]).to_numpy()
    kept = [n for n, heading in enumerate(cells.columns) if n not in periods and not _summary_or_level(heading)]
    long = cells.iloc[np.tile(np.arange(len(cells)), len(texts)), kept]
    return long.assign(**{part: np.repeat(np.array(texts, object), len(cells))}).assign(
        **{name: pd.Series(values.ravel(), long.index, dtype=object).array for name, values in quantities.items()}
    )


def _summary_or_level(heading: str) -> bool:
    return tier("level", heading) is not None or means(heading, LEVELS["statistics"])


def well_columns(
    numeric: list[str], dates: "pd.Series[pd.Timestamp]", layout: Layout, preamble: Preamble
) -> dict[str, str]:
    """Heading to well, if the table has a column for each well. It then has no column of well names."""
    if layout.well_column == WELLS_IN_HEADER:
        return _named([h for h in numeric if len(h) == 1 or not means(h, OTHER_QUANTITIES)])
    if layout.well_column or layout.level_column or dates.dropna().duplicated().mean() > 0.3:
        return {}
    if any(re.fullmatch(UNNAMED, heading) for heading in numeric):
        return {}
    numeric = [heading for heading in numeric if not means(heading, LEVELS["statistics"])]
    if levels := [heading for heading in level_candidates(numeric, preamble) if tier("level", heading) is not None]:
        # "Level W1" and "Level W2" are wells; "Level (raw)" and "Level (m NAP)" are two views of one.
        names = _named(levels)
        kinds = {(mentioned(heading, UNITS), direction_of(heading)) for heading in levels}
        distinct = len(kinds) == 1 and not any(says(name, LEVELS["statistics"]) for name in names.values())
        named = all(re.search(r"\d", name) for name in names.values()) or len(levels) > 2
        return (
            names if len(levels) > 1 and distinct and named and not any(map(_summary_or_level, names.values())) else {}
        )
    if any(preamble.explanations(heading) for heading in numeric):
        return {}
    wells = [heading for heading in numeric if not other_quantity(heading)]
    numbered = all(re.search(r"\d", heading) or says(heading, WELLS["sure"]) for heading in wells)
    if not numbered and len({_unit(heading) is None for heading in wells}) > 1:
        return {}  # wells are headed alike, so a unit on only some marks different quantities
    if len(wells) == len(numeric):
        return _named(wells) if len(wells) > 1 or numbered else {}
    # Beside weather, unknown headings are more weather unless they are clearly a series of names.
    return _named(wells) if numbered and len(wells) > 1 and len({heading[0] for heading in wells}) == 1 else {}


def _named(headings: Sequence[str]) -> dict[str, str]:
    """The headings less their unit, and less any words for the level that they all share."""
    refuse_namesakes(headings)
    names = [
        re.sub(r"\s*[(\[][^(\[]*[)\]]$", lambda m: "" if mentioned(m[0], UNITS) else m[0], heading)
        for heading in headings
    ]
    for side in (1, -1):
        pieces = zip(*(re.findall(_WORD, name)[::side] for name in names), strict=False)
        shared = [each[0] for each in takewhile(lambda each: len(set(each)) == 1, pieces)]
        while shared and says(shared[-1] if shared[-1].isalnum() else shared[-2:][0], rf"{WELLS['sure']}|\w?\d*"):
            shared = shared[:-1]  # the "Well " of "Well 1" belongs to the name
        if len(names) > 1 and tier("level", common := "".join(shared[::side])) is not None:
            names = [
                (name.removeprefix(common) if side > 0 else name.removesuffix(common)).strip(" _-:") for name in names
            ]
    return dict(zip(headings, names if all(names) and len(set(names)) == len(names) else headings, strict=True))


def unpivot_wells(cells: pd.DataFrame, wells: dict[str, str], dates: "pd.Series[pd.Timestamp]") -> pd.DataFrame:
    """Columns well, date and the level, under a heading with the unit and direction that all wells share."""
    units, directions = ({find(heading) for heading in wells} - {None} for find in (_unit, direction_of))
    if len(units) > 1 or len(directions) > 1:
        raise InputError(f"its columns differ in unit or direction: {listed(list(wells))}. Convert them to one.")
    values = np.stack([as_text(cells[heading]).to_numpy() for heading in wells])
    well, row = np.nonzero((values != "") | (np.arange(len(cells)) == dates.notna().to_numpy().argmax()))
    heading = " ".join(map(str, [*(directions or ["value"]), *(f"({unit})" for unit in units)]))
    long = {"well": np.array(list(wells.values()), object)[well], heading: values[well, row]}
    return pd.DataFrame(long, dtype=object).assign(row=row).set_axis(cells.index[row])


def _unit(heading: str) -> str | None:
    """Only in brackets or at the end, as the M of well M-12 is no unit."""
    return mentioned(re.sub(r"^[^(\[]*?(?=[(\[]|[ _][a-z]+$|$)", "", heading), UNITS)
