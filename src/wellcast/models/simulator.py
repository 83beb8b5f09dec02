"""What a model that turns drivers into levels is. Each can also forecast, from weather drawn from past years."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wellcast.arrays import Floats
from wellcast.features.memories import memories, natural_drivers
from wellcast.hydrology.aquifer import WARM_UP_YEARS, Aquifer, Parts
from wellcast.models.departures import carry_on, learn_departures
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.models.states import own_state, with_shapes
from wellcast.records.cleaning import History
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed
from wellcast.records.steps import Step

DRAWS = 20  # past years that stand in for unknown weather


@dataclass(frozen=True)
class Basis:
    """A forcing, and what a calibrated aquifer makes of it. One serves all the models of a well."""

    forcing: Forcing
    aquifer: Aquifer

    @cached_property
    def parts(self) -> Parts:
        return self.aquifer.run(self.forcing)

    @cached_property
    def features(self) -> Floats:
        """(time, feature): the natural level first. Pumping is left out, since no learner keeps to its sign."""
        angle = 2 * np.pi * self.forcing.year_share
        natural = (self.parts.weather + self.parts.river - self.aquifer.centre) / self.aquifer.spread
        remembered = memories(natural_drivers(self.forcing), self.forcing)
        return np.column_stack([natural, self.parts.states, np.cos(angle), np.sin(angle), remembered]).astype(
            np.float32
        )

    def unexplained(self, observed: Observed) -> Floats:
        """What the physical model leaves, in standard deviations of the level."""
        return (observed.level - self.parts.level[observed.at]) / self.aquifer.spread

    def corrected(self, correction: Floats) -> Floats:
        return self.parts.level + self.aquifer.spread * correction


class Simulator(Model):
    per_well = True
    trust = 2.0

    def needs(self, step: Step) -> Needs:
        return Needs(readings=12, span=2 * step.season, drivers=True)

    def learn(self, basis: Basis, observed: Observed, seed: int) -> State:
        return {}

    @abstractmethod
    def simulate(self, state: State, basis: Basis) -> Floats:
        """(time,): the level from the drivers alone."""

    def learn_to_project(self, basis: Basis, observed: Observed, levels: Floats, seed: int) -> State:
        """`levels` is the cleaned record, gaps filled, from the forcing's first step to the last reading."""
        return self._with_departures(self.learn(basis, observed, seed), basis, observed)

    def project(self, state: State, futures: Sequence[Basis], observed: Observed, levels: Floats) -> Floats:
        """(future, step): from the last reading to the forcings' end."""
        courses = np.stack([self.simulate(state, basis) for basis in futures])
        errors = observed.level - courses.mean(axis=0)[observed.at]
        return courses[:, len(levels) :] + carry_on(state, errors, observed, futures[0].forcing)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        from wellcast.hydrology.calibration import calibrate

        assert history.drivers is not None
        well, last = history.wells[0], history.start + int(history.last[0])
        first, _ = history.drivers.span(well) or (last, last)
        start = max(first, history.start + int(history.first[0]) - WARM_UP_YEARS * history.step.season)
        forcing = history.drivers.forcing(well, start, history.end)
        observed, levels = _record(history, 0, forcing)
        basis = Basis(forcing, calibrate(forcing, observed, history.direction))
        columns = np.frombuffer(json.dumps(forcing.names).encode(), np.uint8)
        state = self.learn_to_project(basis, observed, levels, seed) | basis.aquifer.state
        return with_shapes(state | {"start": np.array(float(start)), "columns": columns})

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        assert history.drivers is not None
        forecast = np.full((len(history.wells), horizon), np.nan)
        for row, well in enumerate(history.wells):
            own = own_state(state, row)
            aquifer, columns = Aquifer.from_state(own), json.loads(own["columns"].astype(np.uint8).tobytes())
            futures = history.drivers.futures(well, int(own["start"]), history.end + horizon, columns, DRAWS)
            observed, levels = _record(history, row, futures[0])
            # With drivers that are out of date, the level-only models know as much.
            if futures[0].guessed[: len(levels)][-max(history.step.season // 4, 2) :].mean() < 1:
                bases = [Basis(forcing, aquifer) for forcing in futures]
                forecast[row] = _middle(self.project(own, bases, observed, levels)[:, -horizon:])
        return Prediction(forecast)

    def _with_departures(self, state: State, basis: Basis, observed: Observed) -> State:
        return state | learn_departures(observed.level - self.simulate(state, basis)[observed.at], observed)


def standardiser(rows: Floats) -> State:
    return {"input_centre": rows.mean(axis=0), "input_size": rows.std(axis=0) + 1e-3 * np.abs(rows).mean(axis=0) + 1e-9}


def standardised(rows: Floats, scaling: State) -> Floats:
    return np.clip((rows - scaling["input_centre"]) / scaling["input_size"], -6, 6).astype(np.float32)


def _record(history: History, row: int, forcing: Forcing) -> tuple[Observed, Floats]:
    observed = Observed.of(np.where(history.measured[row], history.levels[row], np.nan), history.start, forcing)
    columns = forcing.steps[: observed.at[-1] + 1] - history.start
    return observed, np.where(columns < 0, np.nan, history.levels[row, np.maximum(columns, 0)])


def _middle(courses: Floats) -> Floats:
    """The mean of the central half, which is close to the median and far less noisy."""
    quarter = len(courses) // 4
    return np.sort(courses, axis=0)[quarter : len(courses) - quarter].mean(axis=0)
