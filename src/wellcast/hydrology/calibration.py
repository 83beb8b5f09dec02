"""Fitting the physical model, with a slow drift beside it, by bounded least squares on exact gradients."""

from functools import lru_cache

import jax
import numpy as np
from scipy.optimize import least_squares

from wellcast.arrays import Floats
from wellcast.hydrology.aquifer import WARM_UP_YEARS, Aquifer, Scales
from wellcast.hydrology.drift import Drift
from wellcast.hydrology.parameters import first_guess, priors
from wellcast.hydrology.response import level_gradient, respond
from wellcast.records.forcing import Forcing
from wellcast.records.observed import Observed

_EVIDENCE_A_YEAR = 50.0  # the weight of a year's readings against the priors
_MOST_STEPS = 60


def calibrate(forcing: Forcing, observed: Observed, direction: str | None) -> Aquifer:
    """Without a `direction`, head or depth, the one that the drivers explain better is taken."""
    signs = {"head": [1], "depth": [-1], None: [1, -1]}[direction]
    return min((_fit(forcing, observed, sign) for sign in signs), key=lambda fit: fit[0])[1]


def _fit(forcing: Forcing, observed: Observed, sign: int) -> tuple[float, Aquifer]:
    centre = np.average(observed.level, weights=observed.years)
    spread = sign * max(np.sqrt(np.average((observed.level - centre) ** 2, weights=observed.years)), 1e-6)
    # Rounded, so that the last bits, which depend on the datum, do not steer the search.
    target, scales = ((observed.level - centre) / spread).round(7), Scales.of(forcing, observed.at[-1] + 1)
    inputs, drift = scales.inputs(forcing), Drift.under(observed, forcing.per_year)
    root = np.sqrt(_EVIDENCE_A_YEAR * observed.weights(forcing.per_year))[:, None]
    to_knots = (root * drift.basis).T
    to_drift = np.linalg.inv(to_knots @ to_knots.T + drift.precision)
    expected, doubt, lowest, highest = priors(forcing.roles)
    period = np.zeros(len(inputs.rain))
    period[max(observed.at[0] - forcing.calendar.step.season, 0) : observed.at[-1] + 1] = 1
    period /= period.sum()

    def misfit(parameters: Floats) -> Floats:
        level = np.asarray(respond(parameters, inputs, period).level)
        return root * (level[observed.at] - target)[:, None]

    def products(columns: Floats, prior: Floats) -> Floats:
        at_knots = to_knots @ columns
        return columns.T @ columns - at_knots.T @ to_drift @ at_knots + prior.T @ prior

    latest = lru_cache(maxsize=1)(lambda key: misfit(np.frombuffer(key)))

    # The solver is handed a square root of the normal equations: the same steps, without thousands of rows.
    def residuals(parameters: Floats) -> Floats:
        size = products(latest(parameters.tobytes()), ((parameters - expected) / doubt)[:, None])[0, 0]
        return np.pad(np.sqrt([size]), (0, len(parameters)))

    def jacobian(parameters: Floats) -> Floats:
        gradient = root * np.asarray(level_gradient(parameters.astype(np.float32), *single))[observed.at - window.start]
        prior = np.column_stack([(parameters - expected) / doubt, np.diag(1 / doubt)])
        normal = products(np.column_stack([latest(parameters.tobytes()), gradient]), prior)
        return np.linalg.cholesky(normal + 1e-9 * np.eye(len(normal))).T[:, 1:]

    with jax.enable_x64():
        # A step's direction needs neither double precision nor the drivers of long before the readings.
        window = _window(len(period), observed, forcing.per_year)
        single = jax.device_put(jax.tree.map(lambda a: np.float32(a[window] if a.ndim else a), (inputs, period)))
        inputs, guess = jax.device_put(inputs), first_guess(forcing.roles)
        fit = least_squares(
            residuals, guess, jacobian, (lowest, highest), x_scale=doubt, ftol=2e-4, max_nfev=_MOST_STEPS
        )
        usual_recharge = period @ np.asarray(respond(fit.x, inputs, period).recharge)
        wander = -(to_drift @ (to_knots @ misfit(fit.x)))[:, 0]
    return fit.cost, Aquifer(
        fit.x, np.array(centre), np.array(spread), np.array(usual_recharge), drift.knots, wander, *scales
    )


def _window(length: int, observed: Observed, per_year: float) -> slice:
    """The steps that matter to the readings. It is found by halving, since each length takes seconds to compile."""
    stop, needed = int(observed.at[-1]) + 1, np.ptp(observed.at) + WARM_UP_YEARS * per_year
    while length // 2 >= needed:
        length //= 2
    return slice(max(stop - length, 0), max(stop, length))
