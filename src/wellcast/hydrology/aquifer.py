"""A calibrated aquifer, run in the well's own units."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from wellcast.arrays import Floats, padded_length
from wellcast.hydrology.evaporation import oudin
from wellcast.records.forcing import Forcing

if TYPE_CHECKING:
    from wellcast.hydrology.response import Inputs

DRIFT_MEMORY = 30.0  # years
WARM_UP_YEARS = 15  # of drivers before the first reading, beyond which they hardly matter
_NO_SNOW = 30.0  # degrees Celsius, for wells without a temperature


class Parts(NamedTuple):
    """What makes up the level. Series are (time,), in the well's unit."""

    weather: Floats  # with the datum
    pumping: Floats  # against the pumping of the record's first year
    river: Floats
    drift: Floats  # slow change that no driver explains
    states: Floats  # (time, store): recharge, snow, soil and the three reservoirs, each of about unit size

    @property
    def level(self) -> Floats:
        return self.weather + self.pumping + self.river + self.drift


class Scales(NamedTuple):
    """What brings one well's drivers to about unit size. They come from the steps up to its last reading."""

    usual_rain: Floats
    source_zero: Floats  # (source,)
    source_size: Floats  # (source,): negative for pumping

    @classmethod
    def of(cls, forcing: Forcing, steps: int) -> Self:
        pumping, stage = forcing.of("pumping")[:steps], forcing.of("stage")[:steps]
        water = (forcing.mean_of(role) for role in ("rain", "evaporation"))
        usual = next((mean for series in water if series is not None and (mean := series[:steps].mean()) > 0), 2.0)
        zero = np.concatenate([pumping[: forcing.calendar.step.season].mean(axis=0), stage.mean(axis=0)])
        size = np.concatenate([-np.abs(pumping).mean(axis=0), 3 * stage.std(axis=0)])
        return cls(np.array(usual), zero, np.where(np.abs(size) > 1e-12, size, np.inf))

    def inputs(self, forcing: Forcing) -> "Inputs":
        """Padded to one of few lengths, since each takes seconds to compile."""
        from wellcast.hydrology.response import Inputs

        rain, demand, temperature = (forcing.mean_of(role) for role in ("rain", "evaporation", "temperature"))
        if demand is None and temperature is not None:
            demand = oudin(temperature, forcing.year_share, forcing.latitude)
        sources = (np.column_stack([forcing.of("pumping"), forcing.of("stage")]) - self.source_zero) / self.source_size
        level = np.ones(len(forcing))
        series = (
            0 * level if rain is None else rain,
            0.7 * self.usual_rain * level if demand is None else demand,
            _NO_SNOW * level if temperature is None else temperature,
            2 * np.pi * forcing.year_share,
            sources,
        )
        rows = np.minimum(np.arange(padded_length(len(forcing), 512)), len(forcing) - 1)
        return Inputs._make([*(each[rows] for each in series), np.array(1 / forcing.per_year), self.usual_rain])


@dataclass(frozen=True)
class Aquifer:
    """It must be run on forcings that begin at the step, and have the columns, that it was calibrated on."""

    parameters: Floats
    centre: Floats  # of the readings
    spread: Floats  # negative for depths
    usual_recharge: Floats
    drift_at: Floats  # positions in the forcing, about a year apart
    drift: Floats  # in units of `spread`
    usual_rain: Floats
    source_zero: Floats
    source_size: Floats

    @classmethod
    def from_state(cls, state: dict[str, Floats]) -> Self:
        return cls(**{field.name: state[f"aquifer.{field.name}"] for field in fields(cls)})

    @property
    def state(self) -> dict[str, Floats]:
        return {f"aquifer.{name}": np.asarray(value) for name, value in vars(self).items()}

    def run(self, forcing: Forcing) -> Parts:
        """The response is not linear, so the parts are found by adding the river, and then pumping, to the weather."""
        inputs, pumps = self._inputs(forcing), np.arange(len(self.source_size)) < forcing.roles.count("pumping")
        responses = [_call("respond", self, inputs)]
        for kept in (~pumps, False):
            without = inputs._replace(sources=inputs.sources * kept)
            responses.append(
                responses[-1] if np.array_equal(without.sources, inputs.sources) else _call("respond", self, without)
            )
            inputs = without
        whole, natural, weather = (self.spread * np.asarray(each.level)[: len(forcing)] for each in responses)
        time = np.arange(len(forcing))
        beyond = np.abs(time - np.clip(time, self.drift_at[0], self.drift_at[-1])) / forcing.per_year
        drift = self.spread * np.interp(time, self.drift_at, self.drift) * np.exp(-beyond / DRIFT_MEMORY)
        states = np.column_stack([responses[1].recharge, responses[1].states])[: len(forcing)]
        return Parts(self.centre + weather, whole - natural, natural - weather, drift, states)

    def answer(self, forcing: Forcing) -> Floats:
        """(time,): the level less its centre and drift, at a part of the cost of `run`."""
        return self.spread * np.asarray(_call("respond", self, self._inputs(forcing)).level)[: len(forcing)]

    def gradient(self, forcing: Forcing) -> Floats:
        """(time, parameter), of the level in the well's unit."""
        return self.spread * np.asarray(_call("level_gradient", self, self._inputs(forcing)))[: len(forcing)]

    def _inputs(self, forcing: Forcing) -> "Inputs":
        return Scales(self.usual_rain, self.source_zero, self.source_size).inputs(forcing)


def _call(function: str, aquifer: Aquifer, inputs: "Inputs") -> Any:
    """JAX is imported only here, so that a process which just holds an aquifer does not wait for it."""
    import jax

    from wellcast.hydrology import response

    with jax.enable_x64():
        return getattr(response, function)(aquifer.parameters, inputs, aquifer.usual_recharge)
