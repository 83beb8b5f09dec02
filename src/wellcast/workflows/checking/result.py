"""What `check` returns."""

from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wellcast.errors import InputError
from wellcast.records.cleaning import Findings, History, repair
from wellcast.records.flags import SET_ASIDE, flag_readings
from wellcast.records.network import Remark
from wellcast.report.charts import as_figure
from wellcast.report.check_page import hydrograph, write_check_page
from wellcast.report.check_view import View
from wellcast.workflows.checking.grades import GRADES, grade_wells
from wellcast.workflows.reading import Records, counted, understood
from wellcast.workflows.result import Content, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

CHECK_FILES = ("readings.csv", "flags.csv", "wells.csv", "cleaned.csv", "report.html")


@dataclass(frozen=True, repr=False)
class Check(Result):
    """A network's readings and what was found in them. Each table is also a file of the same name in `save`."""

    _records: Records
    _findings: Findings

    @cached_property
    def readings(self) -> pd.DataFrame:
        """Every reading as read: well, date, level, and a remark if the file marks any as dry or rejected."""
        table = self._records.levels.table
        table = table[table["level"].notna() | (table["remark"] == Remark.DRY)]
        table = table.iloc[np.lexsort((table["date"], pd.factorize(table["well"], sort=True)[0]))]
        table = table.reset_index(drop=True)
        words = {Remark.NONE: "", Remark.DRY: "dry", Remark.REJECTED: "rejected"}
        return table.assign(remark=remarks.map(words)) if (remarks := table.pop("remark")).any() else table

    @cached_property
    def flags(self) -> pd.DataFrame:
        """One row a finding: well, date, level (as read), flag and reason."""
        return self._flags.reset_index(drop=True)

    @cached_property
    def wells(self) -> pd.DataFrame:
        """One row a well: its grade from A to D, the reasons, and the extent of its record."""
        return grade_wells(self._records.network, self._history, self._flags)

    @cached_property
    def cleaned(self) -> pd.DataFrame:
        """What the models see: well, date, level on the latest datum, and whether that level was filled in."""
        network, history = self._records.network, self._history
        rows, columns = np.nonzero(~np.isnan(history.levels))
        return pd.DataFrame(
            {
                "well": np.array(network.wells, object)[rows],
                "date": network.calendar.dates(network.start + columns).astype("datetime64[s]"),
                "level": history.levels[rows, columns].round(4),
                "filled": (~history.measured | np.isnan(history.truth) | self._findings.flat)[rows, columns],
            }
        )

    @cached_property
    def summary(self) -> list[str]:
        graded, found = self.wells["grade"].value_counts(), self.flags["flag"].value_counts()
        grades = ", ".join(f"{graded[grade]:,} {words} ({grade})" for grade, words in GRADES.items() if grade in graded)
        sentences = [f"{counted(len(self.wells), 'well')} checked: {grades}."]
        aside = found.index.isin(SET_ASIDE)
        for heading, counts in (("Set aside", found[aside]), ("Corrected or pointed out", found[~aside])):
            if len(counts):
                sentences.append(f"{heading}: {', '.join(f'{n:,} {flag}' for flag, n in counts.items())}.")
        if overrules := self._records.cleaning.overrules:
            sentences.append(f"{counted(len(overrules), 'overrule')} applied.")
        return sentences if len(found) else [*sentences, "No reading was flagged."]

    def plot(self, well: str | None = None) -> "Figure":
        """A well's hydrograph with its flags. The default is the well that the report opens on."""
        network = self._records.network
        if well is not None and str(well) not in network.wells:
            raise InputError(f"There is no well '{well}'. The `wells` table lists them.")
        row = self._view.opening if well is None else network.well_numbers[str(well)]
        return as_figure(hydrograph(self._view), self._view.well(row), network.wells[row])

    def _files(self) -> dict[str, Content]:
        files = {name: getattr(self, name.removesuffix(".csv")) for name in CHECK_FILES if name.endswith(".csv")}
        return files | {"report.html": partial(write_check_page, self._view)}

    def _run(self) -> dict[str, Any]:
        levels, network, convention, cleaning = self._records
        settings = asdict(cleaning) | asdict(convention) | {"step": network.calendar.step.name}
        return {"command": "check", "settings": settings, "inputs": levels.inputs}

    @cached_property
    def _history(self) -> History:
        return repair(self._records.network, self._records.cleaning, self._findings)

    @cached_property
    def _flags(self) -> pd.DataFrame:
        levels, network, _, cleaning = self._records
        flags = flag_readings(network, cleaning, self._findings)
        if len(levels.unread):
            flags = pd.concat([flags, levels.unread.assign(flag="unreadable").set_axis([-1] * len(levels.unread))])
        return flags.sort_values(["well", "date", "level"])

    @cached_property
    def _view(self) -> View:
        levels, network, convention, cleaning = self._records
        return View(
            title="Check of groundwater levels",
            source=understood(levels, network, convention),
            summary=self.summary,
            axis=convention.label,
            downwards=convention.direction == "depth",
            network=network,
            history=self._history,
            wells=self.wells,
            flags=self._flags,
            overrules=cleaning.overrules,
        )
