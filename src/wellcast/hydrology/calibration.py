"""Fitting the physical model, with a slow drift beside it, by bounded least squares on exact gradients."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import jax
import numpy as np
from scipy.optimize import least_squares

from wellcast.arrays import Floats, interpolation
from wellcast.hydrology.aquifer import DRIFT_MEMORY, Aquifer, Scales
from wellcast.hydrology.parameters import first_guess, priors
from wellcast.hydrology.response import level_gradient, respond
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed

_DRIFT_SIZE = 0.35  # in standard deviations of the level
_EVIDENCE_A_YEAR = 50.0  # the weight of a year's readings against the priors
_MOST_STEPS = 60


@dataclass(frozen=True)
class Drift:
    """A line through yearly knots, expected to wander about zero. Being linear, it is solved for directly."""

    knots: Floats
    basis: Floats  # (reading, knot)
    precision: Floats  # (knot, knot), of the prior

    @classmethod
    def under(cls, observed: Observed, per_year: float) -> Self:
        first, last = observed.at[[0, -1]]
        knots = np.linspace(first, max(last, first + 1), max(round((last - first) / per_year), 1) + 1)
        covariance = _DRIFT_SIZE**2 * np.exp(-np.abs(knots - knots[:, None]) / per_year / DRIFT_MEMORY)
        return cls(knots, interpolation(observed.at, knots), np.linalg.inv(covariance))


def calibrate(forcing: Forcing, observed: Observed, direction: str | None) -> Aquifer:
    """Without a `direction`, head or depth, the one that the drivers explain better is taken."""
    signs = {"head": [1], "depth": [-1], None: [1, -1]}[direction]
    return min((_fit(forcing, observed, sign) for sign in signs), key=lambda fit: fit[0])[1]


def _fit(forcing: Forcing, observed: Observed, sign: int) -> tuple[float, Aquifer]:
    centre = np.average(observed.level, weights=observed.years)
    spread = sign * max(np.sqrt(np.average((observed.level - centre) ** 2, weights=observed.years)), 1e-6)
    target, scales = (observed.level - centre) / spread, Scales.of(forcing, observed.at[-1] + 1)
    inputs, drift = scales.inputs(forcing), Drift.under(observed, forcing.per_year)
    root = np.sqrt(_EVIDENCE_A_YEAR * observed.weights(forcing.per_year))[:, None]
    basis = root * drift.basis
    to_drift = np.linalg.solve(basis.T @ basis + drift.precision, basis.T)
    expected, doubt, lowest, highest = priors(forcing.roles)
    period = np.zeros(len(inputs.rain))
    period[max(observed.at[0] - forcing.calendar.step.season, 0) : observed.at[-1] + 1] = 1
    period /= period.sum()

    def misfit(parameters: Floats) -> Floats:
        level = np.asarray(respond(parameters, inputs, period).level)
        return root * (level[observed.at] - target)[:, None]

    def products(columns: Floats, prior: Floats) -> Floats:
        return columns.T @ columns - (columns.T @ basis) @ (to_drift @ columns) + prior.T @ prior

    latest = lru_cache(maxsize=1)(lambda key: misfit(np.frombuffer(key)))

    # The solver is handed a square root of the normal equations: the same steps, without thousands of rows.
    def residuals(parameters: Floats) -> Floats:
        size = products(latest(parameters.tobytes()), ((parameters - expected) / doubt)[:, None])[0, 0]
        return np.pad(np.sqrt([size]), (0, len(parameters)))

    def jacobian(parameters: Floats) -> Floats:
        gradient = root * np.asarray(level_gradient(parameters, inputs, period))[observed.at]
        prior = np.column_stack([(parameters - expected) / doubt, np.diag(1 / doubt)])
        normal = products(np.column_stack([latest(parameters.tobytes()), gradient]), prior)
        return np.linalg.cholesky(normal + 1e-9 * np.eye(len(normal))).T[:, 1:]

    with jax.enable_x64():
        inputs, start = jax.device_put(inputs), first_guess(forcing.roles)
        fit = least_squares(
            residuals, start, jacobian, (lowest, highest), x_scale=doubt, ftol=2e-4, max_nfev=_MOST_STEPS
        )
        usual_recharge = period @ np.asarray(respond(fit.x, inputs, period).recharge)
        wander = -(to_drift @ misfit(fit.x))[:, 0]
    return fit.cost, Aquifer(
        fit.x, np.array(centre), np.array(spread), np.array(usual_recharge), drift.knots, wander, *scales
    )
