"""From readings to the gap-free history that models see."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask, known_or
from wellcast.records.drivers import Drivers
from wellcast.records.dry import drier_sign, dry_bounds, last_dry_levels
from wellcast.records.flats import find_flat_lines
from wellcast.records.gaps import fill_gaps
from wellcast.records.loggers import reached_gradually
from wellcast.records.network import Network
from wellcast.records.overrules import Decision, Overrule, decisions
from wellcast.records.ranges import Verdict, check_ranges
from wellcast.records.season import seasonal_cycle
from wellcast.records.shifts import Shifts, find_shifts
from wellcast.records.spikes import find_spikes, find_wild_ends
from wellcast.records.steps import Step

_CELLS_A_BLOCK = 250_000  # wells times steps


@dataclass(frozen=True)
class Cleaning:
    fill: str = "pchip"
    valid_range: tuple[float, float] | None = None
    direction: str | None = None  # says on which side of its readings a dry well's water lies
    overrules: tuple[Overrule, ...] = ()


@dataclass(frozen=True)
class History:
    """A cleaned network as it was known at step `end`. The arrays are (well, step)."""

    wells: tuple[str, ...]
    step: Step
    end: int
    levels: Floats  # on the well's latest datum, gap-free from its first reading to its last, and NaN outside
    measured: Mask  # false where the level was filled in; true at a last visit that found the well dry
    truth: Floats  # range-checked readings, spikes included: what forecasts are scored against
    direction: str | None = None
    drivers: Drivers | None = None  # up to `end`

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
        arrays = {name: getattr(self, name)[rows] for name in ("levels", "measured", "truth")}
        return replace(self, wells=wells, drivers=self.drivers and self.drivers.select(wells), **arrays)

    def within_drivers(self) -> Self:
        """With only the readings on dates that the well's drivers cover counting as measured."""
        spans = np.array([(self.drivers and self.drivers.span(well)) or (1, 0) for well in self.wells]).reshape(-1, 2)
        steps = np.arange(self.start, self.end + 1)
        return replace(self, measured=self.measured & (spans[:, :1] <= steps) & (steps <= spans[:, 1:]))


@dataclass(frozen=True)
class Findings:
    """What the checks found. `verdict` has one entry a reading; the rest are (well, step)."""

    verdict: Ints
    truth: Floats
    flat: Mask
    spike: Mask
    shifts: Shifts
    cycle: Floats  # of the seasons, once spikes and shifts are out


def range_checked(network: Network, cleaning: Cleaning) -> Floats:
    """(well, step): the readings that can be water levels."""
    blocks = network.blocks(_CELLS_A_BLOCK // network.shape[1])
    return np.concatenate([usable(b, _verdicts(b, cleaning, decisions(b, cleaning.overrules))).grid() for b in blocks])


def usable(network: Network, verdict: Ints) -> Network:
    """The readings that passed the range checks, with any flipped signs put right."""
    flipped = verdict == Verdict.FLIPPED_SIGN
    righted = replace(network, level=np.where(flipped, -network.level, network.level))
    return righted.keep(flipped | (verdict == Verdict.VALID))


def examine(network: Network, cleaning: Cleaning) -> Findings:
    """A block of wells at a time, since the checks hold dozens of copies of their readings."""
    parts = [_examine(block, cleaning) for block in network.blocks(_CELLS_A_BLOCK // network.shape[1])]
    arrays = {name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0]) if name != "shifts"}
    return Findings(**arrays, shifts=Shifts(*map(np.concatenate, zip(*(part.shifts for part in parts), strict=True))))


def _examine(network: Network, cleaning: Cleaning) -> Findings:
    step, decided = network.calendar.step, decisions(network, cleaning.overrules)
    verdict = _verdicts(network, cleaning, decided)
    readings = usable(network, verdict)
    truth = readings.grid()
    gradual = reached_gradually(readings, truth)
    trusted, declared = (network.steps_with(decided == each) for each in (Decision.KEEP, Decision.SHIFT))
    flat = find_flat_lines(truth, step) & ~trusted & ~declared
    moving = np.where(flat, np.nan, truth)
    cycle = seasonal_cycle(moving, step)
    spike = find_spikes(moving, cycle, step.season) & ~gradual & ~trusted & ~declared
    calm = np.where(spike, np.nan, moving)
    shifts = find_shifts(calm, cycle, step, gradual, trusted, declared)

    # Faults bend the cycle that a shift is measured against, and a shift makes a wild last reading look modest.
    levelled, shifted = calm + shifts.correction, shifts.touched.any(axis=1)
    if (rows := shifted | spike.any(axis=1)).any():
        cycle[rows] = seasonal_cycle(levelled[rows], step)
    if (rows := shifted).any():
        spike[rows] |= find_wild_ends(levelled[rows]) & ~(gradual | trusted | declared | shifts.touched)[rows]
        again = find_shifts(calm[rows], cycle[rows], step, gradual[rows], trusted[rows], declared[rows])
        shifts.jumps[rows], shifts.offsets[rows] = again
    return Findings(verdict, truth, flat, spike, shifts, cycle)


def clean(network: Network, cleaning: Cleaning) -> History:
    """Cleaning looks both ways in time, so a backtest must call it again on `network.until(origin)`."""
    return repair(network, cleaning, examine(network, cleaning))


def repair(network: Network, cleaning: Cleaning, found: Findings) -> History:
    step, correction = network.calendar.step, found.shifts.correction
    kept = np.where(found.flat | found.spike, np.nan, found.truth + correction)
    cycle, dry = found.cycle, found.verdict == Verdict.DRY
    dry_steps = network.steps_with(dry) & np.isnan(kept)
    sign = drier_sign(cleaning.direction, kept, dry_steps)
    bounds = np.full(kept.shape, np.nan)
    if (rows := np.flatnonzero((dry_steps | found.flat).any(axis=1))).size and sign:
        written = known_or(found.truth, network.keep(dry).grid())[rows] + correction[rows]
        bounds[rows] = dry_bounds(kept[rows], dry_steps[rows], found.flat[rows], written, sign)
        kept[rows] = known_or(kept[rows], last_dry_levels(kept[rows], cycle[rows], bounds[rows], sign, step))
    measured = ~np.isnan(kept)
    levels = np.where(measured, kept, fill_gaps(kept - cycle, cleaning.fill) + cycle)
    levels = np.where(sign * levels < sign * bounds, bounds, levels)
    drivers = network.drivers and network.drivers.until(network.end)
    return History(network.wells, step, network.end, levels, measured, found.truth, cleaning.direction, drivers)


def _verdicts(network: Network, cleaning: Cleaning, decided: Ints) -> Ints:
    verdict = check_ranges(network, cleaning.valid_range)
    verdict[(decided == Decision.KEEP) & ~np.isnan(network.level)] = Verdict.VALID
    verdict[decided == Decision.REMOVE] = Verdict.OVERRULED
    return verdict
