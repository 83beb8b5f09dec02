"""What-if changes to the drivers, and the change in level that the physical model expects of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from wellcast.arrays import Floats, Mask
from wellcast.hydrology.aquifer import Aquifer
from wellcast.records.forcing import Forcing
from wellcast.simulation.errors import bounds_around
from wellcast.simulation.well import WellModel

_WETTING = {"rain": 1, "evaporation": -1, "pumping": -1, "stage": 1}  # how more of a driver moves the water
_STRUCTURAL = 0.1  # of a change: the doubt that the model has the right form
_NORMAL_REACH = ndtri([0.9, 0.975])
_MOST_DOUBT = 0.5  # a change's standard deviation over its size, beyond which the 95% interval takes in zero


@dataclass(frozen=True)
class Edit:
    """`target` is a role or one column. A cap on a role holds for its columns together."""

    target: str
    factor: float = 1.0
    offset: float = 0.0
    cap: float = np.inf
    months: tuple[int, ...] = tuple(range(1, 13))  # outside these it is zero

    def columns(self, forcing: Forcing) -> Mask:
        return np.array(forcing.roles if self.target in forcing.roles else forcing.names) == self.target

    def applied(self, forcing: Forcing, since: np.datetime64) -> Forcing:
        """A step that `since` or the end of a month divides is changed in proportion."""
        columns, values = self.columns(forcing), forcing.values.copy()
        if not columns.any():
            return forcing
        edges = forcing.calendar.dates(np.append(forcing.start - 1, forcing.steps))
        days, starts = np.arange(edges[0], edges[-1]) + 1, (edges[:-1] - edges[0]).astype(int)
        allowed = np.isin(days.astype("datetime64[M]").astype(int) % 12 + 1, self.months)
        begun, active = (
            np.add.reduceat(part, starts) / np.diff(edges).astype(int)
            for part in (days >= since, (days >= since) & allowed)
        )
        edited = values[:, columns] * self.factor + self.offset
        together = edited.sum(axis=1) if self.target == "pumping" else edited.mean(axis=1)
        edited *= np.divide(self.cap, together, out=np.ones(len(edited)), where=together > self.cap)[:, None]
        values[:, columns] = values[:, columns] * (1 - begun[:, None]) + edited * active[:, None]
        return replace(forcing, values=values)


class Outcome(NamedTuple):
    change: Floats  # (time,), in the well's unit and direction
    bounds: Floats  # (bound, time)
    half_widths: Floats  # (80% or 95%, time), before any bound was held to the change's sign
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """Futures, as for `WellModel.run`, and the aquifer's answer to them. One baseline serves all scenarios."""

    aquifer: Aquifer
    futures: Sequence[Forcing]

    @cached_property
    def forcing(self) -> Forcing:
        return replace(self.futures[0], values=np.mean([each.values for each in self.futures], axis=0))

    @cached_property
    def level(self) -> Floats:
        return np.mean([self.aquifer.answer(each) for each in self.futures], axis=0)

    @cached_property
    def gradient(self) -> Floats:
        return self.aquifer.gradient(self.futures[0])


def outcome(model: WellModel, baseline: Case, altered: Case) -> Outcome:
    before, after = baseline.forcing, altered.forcing
    moved = after.values - before.values
    moved[np.abs(moved) <= 1e-9 * np.abs(before.values).max(axis=0)] = 0
    roles = [role for role, column in zip(before.roles, moved.T, strict=True) if column.any() and role != "other"]
    if not roles:
        return Outcome(
            np.zeros(len(before)),
            np.zeros((4, len(before))),
            np.zeros((2, len(before))),
            ("none of its drivers changes",),
        )

    change, gradient = altered.level - baseline.level, altered.gradient - baseline.gradient
    doubt = np.sqrt(np.maximum(np.sum(gradient @ model.covariance * gradient, axis=1), 0))
    half_widths = _NORMAL_REACH[:, None] * np.hypot(doubt, _STRUCTURAL * change)
    bounds = bounds_around(change, half_widths)
    if sign := _certain_sign(moved, before) * np.sign(model.aquifer.spread):
        change, bounds = (sign * np.maximum(sign * series, 0) for series in (change, bounds))
    notes = [
        f"its {role} lies far outside the record"
        for role in dict.fromkeys(roles)
        if _is_far_out(role, before, after, model)
    ]
    if np.sum(doubt**2) >= _MOST_DOUBT**2 * np.sum(change**2):
        notes.insert(0, f"the effect of {' and '.join(dict.fromkeys(roles))} cannot be told apart in its record")
    return Outcome(change, bounds, half_widths, tuple(notes))


def _certain_sign(moved: Floats, forcing: Forcing) -> int:
    """1 if every change adds water, -1 if every one takes it, and otherwise 0."""
    if moved[:, np.array(forcing.roles) == "temperature"].any():
        return 0
    signs = set(np.unique(np.sign(moved * [_WETTING.get(role, 0) for role in forcing.roles]))) - {0}
    return int(signs.pop()) if len(signs) == 1 else 0


def _is_far_out(role: str, before: Forcing, after: Forcing, model: WellModel) -> bool:
    """Whether a year's mean leaves the range of those that the well was read in by a wide margin."""
    year = min(before.calendar.step.season, len(before))
    usual, asked = (np.convolve(each.of(role).mean(axis=1), np.ones(year) / year, "valid") for each in (before, after))
    seen = usual[max(model.observed.at[0] - year, 0) : max(model.observed.at[-1] - year, 0) + 1]
    margin = np.ptp(seen) if role in ("temperature", "stage") else max(np.ptp(seen) / 2, abs(seen.mean()) / 4)
    asked = asked[asked != usual]
    return bool(np.any((asked < seen.min() - margin) | (asked > seen.max() + margin)))
