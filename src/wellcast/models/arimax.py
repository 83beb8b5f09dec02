"""A regression on the Tailan paper's inputs, with ARMA errors."""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats
from wellcast.features.memories import lagged_inputs
from wellcast.models.departures import carry_on, learn_departures
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator, standardised, standardiser
from wellcast.records.observed import Observed


@dataclass(frozen=True)
class Arimax(Simulator):
    def learn(self, basis: Basis, observed: Observed, seed: int) -> State:
        state = self._regression(basis, observed)
        errors = observed.level - self.simulate(state, basis)[observed.at]
        ahead = carry_on(learn_departures(errors, observed), errors, observed, basis.forcing)
        return state | {"errors_ahead": np.concatenate([np.zeros(observed.at[-1] + 1), ahead])}

    def learn_to_project(self, basis: Basis, observed: Observed, levels: Floats, seed: int) -> State:
        return self._with_departures(self._regression(basis, observed), basis, observed)

    def simulate(self, state: State, basis: Basis) -> Floats:
        """Beyond the last reading that it learnt from, that reading's error fades as the ARMA model says."""
        level = _terms(basis, state) @ state["regression"]
        ahead = state.get("errors_ahead", np.zeros(0))[: len(level)]
        return level + np.pad(ahead, (0, len(level) - len(ahead)))

    def _regression(self, basis: Basis, observed: Observed) -> State:
        scaling, root = standardiser(lagged_inputs(basis.forcing)[observed.at]), np.sqrt(observed.years)
        terms = _terms(basis, scaling)[observed.at]
        return scaling | {"regression": np.linalg.lstsq(root[:, None] * terms, root * observed.level, rcond=1e-4)[0]}


def _terms(basis: Basis, scaling: State) -> Floats:
    return np.pad(
        standardised(lagged_inputs(basis.forcing), scaling).astype(float), ((0, 0), (1, 0)), constant_values=1
    )
