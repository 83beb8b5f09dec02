"""The physical model alone: snow, soil and aquifer, with pumping and rivers."""

from dataclasses import dataclass

from wellcast.arrays import Floats
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator


@dataclass(frozen=True)
class Physical(Simulator):
    trust = 4.0

    def simulate(self, state: State, basis: Basis) -> Floats:
        return basis.parts.level
