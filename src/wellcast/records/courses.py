"""The wells' levels laid end to end, so that one array operation looks along every record."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, ratio


@dataclass(frozen=True)
class Courses:
    """One entry a reading, sorted by well and step."""

    well: Ints
    step: Ints
    level: Floats

    @classmethod
    def from_grid(cls, grid: Floats) -> Self:
        well, step = np.nonzero(~np.isnan(grid))
        return cls(well, step, grid[well, step])

    def on_grid(self, values: np.ndarray, shape: tuple[int, ...], empty: float = 0) -> np.ndarray:
        grid = np.full(shape, empty, values.dtype)
        grid[self.well, self.step] = values
        return grid

    @cached_property
    def firsts(self) -> Ints:
        """The position of each well's first reading."""
        return np.flatnonzero(np.diff(self.well, prepend=-1))

    @cached_property
    def count(self) -> Ints:
        """The number of readings of each reading's well."""
        return np.bincount(self.well)[self.well]

    @cached_property
    def stop(self) -> Ints:
        """One past the position of the well's last reading."""
        return np.cumsum(np.bincount(self.well))[self.well]

    @cached_property
    def start(self) -> Ints:
        return self.stop - self.count

    @cached_property
    def gap(self) -> Floats:
        """Steps since the well's previous reading; NaN at its first."""
        return self.step - self.shifted(self.step * 1.0, -1)

    @cached_property
    def move(self) -> Floats:
        """The change since the well's previous reading."""
        return self.level - self.shifted(self.level, -1)

    @cached_property
    def pace(self) -> Floats:
        """The move as if it had taken one step. Like a random walk, a level strays with the root of time."""
        return self.move / np.sqrt(self.gap)

    def shifted(self, values: Floats, by: int) -> Floats:
        """The value `by` readings later, and NaN beyond the well's record."""
        moved = np.roll(values, -by)
        moved[(self.firsts[:, None] + np.arange(*sorted((0, -by)))) % len(values)] = np.nan
        return moved

    def running_mean(self, values: Floats, *spans: tuple[int, int]) -> Floats:
        """`mean_over` at every reading. With room left between the wells, slices do the work of look-ups."""
        room = int(np.abs(spans).max()) + 1
        place = np.arange(len(values)) + room * self.well
        size, known = place.max(initial=0) + 1, ~np.isnan(values)
        totals = []
        for each in (np.where(known, values, 0), known):
            spaced = np.zeros(size + 2 * room)
            spaced[room:][place] = each
            sums = np.cumsum(spaced)
            totals.append(sum(sums[room + last :][:size] - sums[room + first - 1 :][:size] for first, last in spans))
        return ratio(*totals)[place]

    def mean_over(self, values: Floats, *spans: tuple[Ints | int, Ints | int], at: Ints) -> Floats:
        """For the readings `at`, the mean of the known values from `first` to `last` readings later, over each span."""
        if not at.size:
            return np.empty(0)
        known = ~np.isnan(values)
        sums, counts = (np.append(0, np.cumsum(each)) for each in (np.where(known, values, 0), known))
        total, count, start, stop = 0.0, 0, self.start[at], self.stop[at]
        for first, last in spans:
            low, high = (np.minimum(np.maximum(at + edge, start), stop) for edge in (first, last + 1))
            total, count = total + sums[high] - sums[low], count + counts[high] - counts[low]
        return ratio(total, count)

    def by_well(self, values: Floats) -> Floats:
        """(well, reading), padded with NaN."""
        grid = np.full((self.well.max(initial=0) + 1, self.count.max(initial=0)), np.nan)
        grid[self.well, np.arange(len(values)) - self.start] = values
        return grid

    def keep(self, readings: Mask) -> Self:
        return type(self)(self.well[readings], self.step[readings], self.level[readings])
