"""One well's calibrated blend, and what it makes of a forcing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats
from wellcast.hydrology.aquifer import Aquifer, Parts
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed
from wellcast.simulation.errors import Errors, Setting

_UNSEEN_DOUBT = 1 / 3  # of an effect of pumping that goes beyond those on record


class Member(NamedTuple):
    model: Simulator
    weight: float
    state: State


class Course(NamedTuple):
    level: Floats  # (time,)
    half_widths: Floats  # (80% or 95%, time)
    parts: Parts  # of the physical model


@dataclass(frozen=True)
class WellModel:
    start: int  # the step at which its forcing begins
    columns: tuple[str, ...]
    observed: Observed
    aquifer: Aquifer
    covariance: Floats  # of the aquifer's parameters
    members: dict[str, Member]
    errors: Errors

    def run(self, futures: Sequence[Forcing]) -> Course:
        """The mean over forcings that differ only in the weather beyond its record."""
        bases = [Basis(forcing, self.aquifer) for forcing in futures]
        used = [member for member in self.members.values() if member.weight > 0]
        levels = np.array(
            [sum(weight * model.simulate(state, basis) for model, weight, state in used) for basis in bases]
        )
        setting = Setting._make(
            np.mean(part, axis=0) for part in zip(*(Setting.of(b, self.observed) for b in bases), strict=True)
        )
        if len(bases) > 1:  # the futures' own spread then shows what the unknown weather adds
            setting = setting._replace(guessing=setting.guessing * (np.ptp(levels, axis=0).cumsum() == 0))
        parts = Parts._make(np.mean(part, axis=0) for part in zip(*(basis.parts for basis in bases), strict=True))
        # A mean absolute error is 0.8 standard deviations.
        variance = 0.64 * (levels.var(axis=0) + self._extrapolation(futures[0], parts))
        return Course(levels.mean(axis=0), self.errors.half_widths(setting, variance), parts)

    def _extrapolation(self, forcing: Forcing, parts: Parts) -> Floats:
        """(time,): what doubt in the parameters and the model's form adds to the held-out errors' variance."""
        gradient, at = self.aquifer.gradient(forcing), self.observed.at
        gradient -= np.average(gradient[at], axis=0, weights=self.observed.weights(forcing.per_year))
        variance = np.sum(gradient @ self.covariance * gradient, axis=1)
        unseen = parts.pumping - np.clip(parts.pumping, *np.quantile(parts.pumping[at], [0.05, 0.95]))
        return np.maximum(variance - np.quantile(variance[at], 0.95), 0) + (_UNSEEN_DOUBT * unseen) ** 2
