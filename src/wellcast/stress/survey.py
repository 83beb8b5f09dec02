"""A labelled table as understood: its classes, attributes, units, times and groups."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.io.attributes import Table
from wellcast.io.columns import listed
from wellcast.io.vocabulary import words
from wellcast.stress.labels import Classes, folded_column
from wellcast.stress.sample import Sample
from wellcast.stress.schema import Attribute
from wellcast.stress.units import History, group_codes, naming_columns, unit_keys

LAST_CLASS = "last assessment's class"
FEWEST_ROWS, FEWEST_GROUPS = 10, 3
_COUNTER = r"(s|sl|sr|serial|row) ?(no|nr|number)|serial|row|index|no|fid|objectid"
_IDENTIFIER = r"(.* )?(id|uid)|well|(well|station|site|unit|block) (no|nr|number|code|name)|name|code"
_TIME = r"(assessment )?(year|date)"


@dataclass(frozen=True)
class Roles:
    """Headings; as the user names them, or as they were found."""

    label: str
    group: list[str]
    time: str | None
    unit: list[str]
    exclude: list[str]


@dataclass(frozen=True)
class Survey:
    table: Table
    roles: Roles
    by_time: bool  # whether the last assessment is the test
    classes: Classes
    attributes: list[Attribute]
    naming: list[str]  # the columns that say which row is which
    copies: list[str]  # the columns that only spell the label again, which new rows will not have
    values: Floats  # of every row, used or not
    labels: Ints  # -1 where there is none
    unused: "pd.Series[str]"  # why a row is not trained on, or ''
    doubts: "pd.Series[str]"  # by line, about single cells
    sample: Sample  # the used rows
    history: History | None  # of the used rows
    times: Floats | None  # of the used rows
    notes: list[str]

    @property
    def used(self) -> Mask:
        return (self.unused == "").to_numpy()

    @property
    def earlier(self) -> Ints:
        """For each used row, the same unit's row at the assessment before, or -1."""
        if self.history is None:
            return np.full(len(self.sample), -1)
        return self.history.rows_before(pd.Series(self.history.keys), self.history.times)


def survey(table: Table, asked: Roles) -> Survey:
    roles = _found(table, asked)
    classes, labels, notes = Classes.read(table, roles.label)
    free = [h for h in table.headings if h not in (roles.label, roles.time, *roles.exclude)]
    texts = [heading for heading in free if not table.is_numeric(heading)]
    counters, identifiers = _headed(free, _COUNTER), _identifiers(table, free, texts)

    time = roles.time or next(iter(_headed(free, _TIME)), None)
    times = table.times(time) if time else np.full(len(table), np.nan)
    dated = len(np.unique(times[~np.isnan(times)])) > 1
    if roles.time and not dated:
        raise table.error(f"column '{time}' must hold at least two years or dates, one to train on and one to test.")
    unit = roles.unit
    if dated and not unit:
        names = [heading for heading in texts if heading != time and heading not in counters]
        numbered = [h for h in dict.fromkeys([*identifiers, *roles.group]) if h not in counters and h != time]
        unit = naming_columns(table, names, times) or naming_columns(table, numbered, times)
    elif not unit:
        unit = [heading for heading in _headed(identifiers, _IDENTIFIER) if table.text(heading).duplicated().any()][:1]

    unused = pd.Series("", table.cells.index, dtype=object)
    unused[np.isnan(times) & bool(roles.time)] = "no year or date"
    unused[labels < 0] = "no label"
    unused[table.spilled] = "more cells than the header"
    used = (unused == "").to_numpy()
    if used.sum() < FEWEST_ROWS or len(np.unique(labels[used])) < 2:
        raise table.error(
            f"has {used.sum()} usable rows, with {len(np.unique(labels[used]))} different labels in '{roles.label}'. "
            f"It needs at least {FEWEST_ROWS} rows and two classes."
        )

    left_out = list(dict.fromkeys([*counters, *identifiers, *roles.group]))
    spelt = folded_column(table.text(roles.label))[used]
    copies = [heading for heading in texts if folded_column(table.text(heading))[used].equals(spelt)]
    read = [Attribute.of(table, heading) for heading in free if heading not in (*left_out, *copies)]
    constant = [attribute.name for attribute, values in read if len(np.unique(values[used])) < 2]
    read = [(attribute, values) for attribute, values in read if attribute.name not in constant]
    if not read:
        raise table.error(f"has no column to learn '{roles.label}' from, only names and constants. Add attributes.")
    doubts = pd.concat([attribute.doubts(table, attribute.name, values) for attribute, values in read])
    keys = unit_keys(table, unit)
    history = History(keys[used].tolist(), times[used], labels[used]) if dated and unit else None
    if history and roles.time and len(np.unique(history.times)) > 2:  # or no training row would have an earlier class
        read.append((Attribute(LAST_CLASS), history.class_before(keys, times)))

    values = np.column_stack([values for _, values in read])
    is_text = np.array([attribute.vocabulary is not None for attribute, _ in read])
    groups = group_codes(unit_keys(table, roles.group) if roles.group else keys)[used]
    if not roles.group:
        groups = _with_repeats(groups, values[used][:, ~is_text])
    if len(np.unique(groups)) < FEWEST_GROUPS:
        raise table.error(
            f"has fewer than {FEWEST_GROUPS} groups in {listed(roles.group or unit)}, so none can be held out. "
            "Give --group a finer column."
        )
    notes += [f"Names and groups, not used as attributes: {listed(left_out)}."] * bool(left_out)
    notes += [f"Constant or empty, so not used: {listed(constant)}."] * bool(constant)
    naming = [h for h in table.headings if h in (*left_out, *texts, *unit, time) and h not in (roles.label, *copies)]
    return Survey(
        table,
        Roles(roles.label, roles.group, time if dated else None, unit, roles.exclude),
        bool(roles.time),
        classes,
        [attribute for attribute, _ in read],
        naming,
        copies,
        values,
        labels,
        unused,
        doubts,
        Sample(values[used], is_text, labels[used], groups, len(classes.names), classes.ordered),
        history,
        times[used] if dated else None,
        notes,
    )


def _found(table: Table, asked: Roles) -> Roles:
    def each(names: list[str], option: str) -> list[str]:
        # Commas part the names, unless they belong to a heading.
        parts = [part for name in names for part in ([name] if table.find(name) else name.split(","))]
        return [table.heading(part.strip(), option) for part in parts if part.strip()]

    roles = Roles(
        table.heading(asked.label, "--label"),
        each(asked.group, "--group"),
        table.heading(asked.time, "--time") if asked.time else None,
        each(asked.unit, "--unit-columns"),
        each(asked.exclude, "--exclude"),
    )
    if roles.label in (*roles.group, roles.time, *roles.unit, *roles.exclude):
        raise table.error(
            f"'{roles.label}' is the label. Give --group, --time, --unit-columns and --exclude other columns."
        )
    if roles.time in (*roles.group, *roles.unit):
        raise table.error(f"'{roles.time}' is the time. Give --group and --unit-columns other columns.")
    return roles


def _headed(headings: list[str], pattern: str) -> list[str]:
    return [heading for heading in headings if re.fullmatch(pattern, words(heading))]


def _identifiers(table: Table, free: list[str], texts: list[str]) -> list[str]:
    """Text that hardly repeats, and columns headed as names or numbers of units. A 'soil id' of few values is none."""

    def identifies(heading: str) -> bool:
        filled = (text := table.text(heading))[text != ""]
        fewest = min(30, len(table) / 2) if heading in headed else 0.8 * max(len(filled), 1)
        return filled.nunique() >= fewest

    headed = _headed(free, _IDENTIFIER)
    return [heading for heading in free if (heading in texts or heading in headed) and identifies(heading)]


def _with_repeats(groups: Ints, numbers: Floats) -> Ints:
    """Join the groups of rows that were entered twice, which would otherwise be tested on what they trained.

    Rows of a few coarse values are alike by chance, and are left apart.
    """
    if not numbers.shape[1]:
        return groups
    rows = pd.DataFrame(numbers)
    copies = rows.groupby(list(rows.columns), dropna=False).ngroup()
    if rows.nunique().max() < max(copies.nunique() / 2, 20):
        return groups
    telling = (rows.notna() & (rows != 0)).sum(axis=1) >= 2
    first = pd.Series(groups).groupby(copies).transform("min").where(telling, groups)
    return first.groupby(groups).transform("min").to_numpy()
