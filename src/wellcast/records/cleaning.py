"""From readings to the gap-free history that models see."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask
from wellcast.records.gaps import fill_gaps
from wellcast.records.network import Network
from wellcast.records.ranges import Verdict, check_ranges
from wellcast.records.season import seasonal_cycle
from wellcast.records.spikes import find_spikes
from wellcast.records.steps import Step


@dataclass(frozen=True)
class Cleaning:
    fill: str = "pchip"
    valid_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class History:
    """A cleaned network as it was known at step `end`. The arrays are (well, step)."""

    wells: tuple[str, ...]
    step: Step
    end: int
    levels: Floats  # gap-free from a well's first reading to its last, and NaN outside
    measured: Mask  # false where the level was filled in
    truth: Floats  # range-checked readings, spikes included: what forecasts are scored against

    @property
    def start(self) -> int:
        return self.end - self.levels.shape[1] + 1

    @cached_property
    def readings(self) -> Ints:
        return self.measured.sum(axis=1)

    @cached_property
    def first(self) -> Ints:
        """The column of each well's first reading."""
        return self.measured.argmax(axis=1)

    @cached_property
    def last(self) -> Ints:
        """The column of each well's last reading."""
        return self.levels.shape[1] - 1 - self.silence

    @cached_property
    def silence(self) -> Ints:
        """Steps since each well's last reading."""
        return self.measured[:, ::-1].argmax(axis=1)

    @property
    def last_level(self) -> Floats:
        return self.levels[np.arange(len(self.wells)), self.last]

    def ahead(self, horizon: int) -> Ints:
        """(well, lead): how many steps each lead lies beyond the well's own last reading."""
        return self.silence[:, None] + np.arange(1, horizon + 1)

    def record(self, row: int) -> tuple[Floats, Mask]:
        """One well's levels from its first reading to its last, and which of them were measured."""
        span = slice(self.first[row], self.last[row] + 1)
        return self.levels[row, span], self.measured[row, span]

    def select(self, rows: Ints) -> Self:
        wells = tuple(self.wells[row] for row in rows)
        return replace(
            self, wells=wells, levels=self.levels[rows], measured=self.measured[rows], truth=self.truth[rows]
        )


def range_checked(network: Network, cleaning: Cleaning) -> Floats:
    """(well, step): the readings that can be water levels."""
    return network.keep(check_ranges(network, cleaning.valid_range) == Verdict.VALID).grid()


def clean(network: Network, cleaning: Cleaning) -> History:
    """Cleaning looks both ways in time, so a backtest must call it again on `network.until(origin)`."""
    step, truth = network.calendar.step, range_checked(network, cleaning)
    kept = np.where(find_spikes(truth - seasonal_cycle(truth, step)), np.nan, truth)
    measured, cycle = ~np.isnan(kept), seasonal_cycle(kept, step)
    levels = np.where(measured, kept, fill_gaps(kept - cycle, cleaning.fill) + cycle)
    return History(network.wells, step, network.end, levels, measured, truth)
