"""Calibrating a well: each model is tried on blocks of years that it has not seen, and then refitted on all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Mask
from wellcast.ensemble.blend import best_on_simplex
from wellcast.hydrology.calibration import calibrate
from wellcast.hydrology.uncertainty import parameter_covariance
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed
from wellcast.simulation.errors import Errors, Setting, bounds_around
from wellcast.simulation.well import Member, WellModel

_PULL_YEARS = 3.0


@dataclass(frozen=True)
class Design:
    models: Mapping[str, Simulator]
    benchmarks: tuple[str, ...] = ()  # those of the models that are scored, but given no weight
    blocks: int = 4
    tested: int = 4  # how many of the latest blocks are held out, one at a time
    tests_pumping_bias: bool = False


class Trial(NamedTuple):
    """What was simulated for held-out times. Arrays end in time, and are NaN where nothing was held out."""

    by_model: Floats  # (model, time)
    level: Floats  # of the blend, with weights from the other blocks
    bounds: Floats  # (bound, time), with widths from the other blocks


class Calibrated(NamedTuple):
    model: WellModel
    trial: Trial
    last_fold: tuple[Basis, dict[str, State], Mask]  # and the times that it held out


def calibrate_well(forcing: Forcing, observed: Observed, direction: str, design: Design, seed: int) -> Calibrated:
    def fit(readings: Observed) -> tuple[Basis, dict[str, State]]:
        basis = Basis(forcing, calibrate(forcing, readings, direction))
        return basis, {name: model.learn(basis, readings, seed) for name, model in design.models.items()}

    block = observed.blocks(design.blocks)
    block_at = block[np.minimum(np.searchsorted(observed.at, np.arange(len(forcing))), len(block) - 1)]
    tested = np.unique(block)[-design.tested :]
    levels, settings = np.full((len(design.models), len(forcing)), np.nan), []
    for number in tested:
        seen, held = observed.keep(block != number), block_at == number
        basis, states = fit(seen)
        levels[:, held] = [model.simulate(states[name], basis)[held] for name, model in design.models.items()]
        settings.append(Setting.of(basis, seen).at(np.flatnonzero(held)))
    last_fold = basis, states, held
    first = int(np.argmax(block_at == tested[0]))
    setting = Setting._make(
        np.concatenate([part[0][:1].repeat(first, 0), *part]) for part in zip(*settings, strict=True)
    )

    def learn(readings: Observed) -> tuple[Floats, Errors]:
        errors, years = levels[:, readings.at] - readings.level, readings.weights(forcing.per_year)
        weights = _weights(errors, years, design)
        return weights, Errors.learn(np.abs(weights @ errors), setting.at(readings.at), years)

    blended, bounds = np.full(len(forcing), np.nan), np.full((4, len(forcing)), np.nan)
    for number in tested:
        held, others = block_at == number, observed.keep(np.isin(block, tested) & (block != number))
        weights, errors = learn(others) if len(others) else (_trust(design), None)
        blended[held] = weights @ levels[:, held]
        if errors:
            bounds[:, held] = bounds_around(blended[held], errors.half_widths(setting.at(np.flatnonzero(held))))

    (weights, errors), (basis, states) = learn(observed.keep(np.isin(block, tested))), fit(observed)
    members = {
        name: Member(model, float(weight), states[name] if weight else {})
        for (name, model), weight in zip(design.models.items(), weights, strict=True)
    }
    covariance = parameter_covariance(basis.aquifer, forcing, observed)
    model = WellModel(forcing.start, forcing.names, observed, basis.aquifer, covariance, members, errors)
    return Calibrated(model, Trial(levels, blended, bounds), last_fold)


def _trust(design: Design) -> Floats:
    trust = np.array([model.trust * (name not in design.benchmarks) for name, model in design.models.items()])
    return trust / trust.sum()


def _weights(errors: Floats, years: Floats, design: Design) -> Floats:
    """Least squares, pulled towards the models' trust, and less so for a long record."""
    weights = _trust(design)
    errors = errors[weights > 0]
    moments = (errors * years) @ errors.T / years.sum()
    pull = np.full(len(errors), _PULL_YEARS / years.sum())
    weights[weights > 0] = best_on_simplex(moments / (moments.diagonal().min() + 1e-12), weights[weights > 0], pull)
    return weights
