"""A network: every reading of every well, as read, on one calendar."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from wellcast.arrays import Dates, Floats, Ints, Mask, in_blocks
from wellcast.errors import InputError
from wellcast.limits import MAX_CELLS, MAX_WELLS
from wellcast.records.calendar import Calendar, find_calendar
from wellcast.records.drivers import Drivers
from wellcast.records.steps import Step


class Remark(IntEnum):
    """What the file itself says of a reading."""

    NONE = 0
    DRY = 1
    REJECTED = 2


@dataclass(frozen=True)
class Network:
    """The arrays have one entry a reading, sorted by well and date.

    `start` and `end` are the calendar's numbers for the first and the last step.
    """

    wells: tuple[str, ...]
    calendar: Calendar
    start: int
    end: int
    well: Ints  # position in `wells`
    index: Ints  # step number
    date: Dates
    level: Floats  # NaN only where the well was dry
    remark: Ints = field(default_factory=lambda: np.zeros(0, np.int8))
    drivers: Drivers | None = None  # on the same calendar; they may reach beyond `end`

    def __post_init__(self) -> None:
        if len(self.remark) != len(self.level):
            object.__setattr__(self, "remark", np.zeros(len(self.level), np.int8))

    @classmethod
    def from_table(cls, table: pd.DataFrame, on: Calendar | Step | None = None) -> Self:
        """From the columns well, date, level and perhaps remark. A well with no readings stays."""
        well, wells = pd.factorize(table["well"], sort=True)
        date, level = table["date"].to_numpy("datetime64[s]"), table["level"].to_numpy(float)
        remark = table["remark"].fillna(0).to_numpy(np.int8) if "remark" in table else np.zeros(len(table), np.int8)
        rows = np.lexsort((remark, level, date, well))
        repeated = (np.diff(well[rows]) == 0) & (date[rows][1:] == date[rows][:-1]) & (np.diff(level[rows]) == 0)
        rows = rows[(~np.isnan(level) | (remark == Remark.DRY))[rows] & np.append(True, ~repeated)]
        well, date, level, remark = well[rows], date[rows], level[rows], remark[rows]
        calendar = on if isinstance(on, Calendar) else find_calendar(well, date, on)
        index = calendar.index(date)
        start, end = int(index.min()), int(index.max())
        if len(wells) > MAX_WELLS or len(wells) * (end - start + 1) > MAX_CELLS:
            raise InputError(
                f"{len(wells):,} wells over {end - start + 1:,} {calendar.step.unit} is past the limit of "
                f"{MAX_WELLS:,} wells and {MAX_CELLS:,} wells times steps. Use a longer --step, or split the file."
            )
        return cls(tuple(wells), calendar, start, end, well, index, date, level, remark)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.wells), self.end - self.start + 1

    @cached_property
    def well_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.wells)}

    @property
    def cell(self) -> Ints:
        """Each reading's place in a flattened (well, step) grid."""
        return self.well * self.shape[1] + self.index - self.start

    def at_readings(self, grid: np.ndarray) -> np.ndarray:
        """What a (well, step) grid holds for each reading."""
        return grid[self.well, self.index - self.start]

    def steps_with(self, readings: Mask) -> Mask:
        """(well, step): where any of these readings fall."""
        grid = np.zeros(self.shape, bool)
        grid[self.well[readings], self.index[readings] - self.start] = True
        return grid

    def table(self) -> pd.DataFrame:
        """Columns well, date and level, and remark if any reading has one."""
        table = pd.DataFrame({"well": np.array(self.wells, object)[self.well], "date": self.date, "level": self.level})
        return table.assign(remark=self.remark) if self.remark.any() else table

    def keep(self, readings: Mask | slice) -> Self:
        arrays = ("well", "index", "date", "level", "remark")
        return replace(self, **{name: getattr(self, name)[readings] for name in arrays})

    def blocks(self, size: int) -> list[Self]:
        """Networks of `size` wells each, on the same steps."""
        parts = []
        for rows in in_blocks(len(self.wells), size):
            part = self.keep(slice(*np.searchsorted(self.well, [rows.start, rows.stop])))
            drivers = self.drivers and self.drivers.select(self.wells[rows])
            parts.append(replace(part, wells=self.wells[rows], well=part.well - rows.start, drivers=drivers))
        return parts

    def until(self, origin: int) -> Self:
        """What was known at the end of step `origin`."""
        return replace(self.keep(self.index <= origin), end=origin, drivers=self.drivers and self.drivers.until(origin))

    def grid(self) -> Floats:
        """(well, step): the median of each step's readings, and NaN where it has none."""
        cell, grid = self.cell, np.full(self.shape, np.nan)
        if np.all(np.diff(cell) > 0):
            grid.flat[cell] = self.level
        else:
            medians = pd.Series(self.level).groupby(cell, sort=False).median()
            grid.flat[medians.index.to_numpy()] = medians.to_numpy()
        return grid
