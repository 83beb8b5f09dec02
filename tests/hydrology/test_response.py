from dataclasses import replace

import numpy as np
import pytest
from examples import driven, readings, weather
from hypothesis import given
from hypothesis import strategies as st

from wellcast.hydrology.aquifer import Aquifer, Scales
from wellcast.hydrology.parameters import priors
from wellcast.records.observed import Observed

TABLE = weather("2000", "2012").assign(temperature=lambda t: t["evaporation"] / 4 - 6, stage=lambda t: t["rain"] / 50)
NETWORK = driven(readings(wells=1), TABLE)
FORCING = NETWORK.drivers.forcing("A", NETWORK.start, NETWORK.end)


def random_aquifer(rng):
    centre, spread, lowest, highest = priors(FORCING.roles)
    parameters = np.clip(centre + np.minimum(spread, 2) * rng.normal(size=len(centre)), lowest + 0.01, highest - 0.01)
    numbers = map(np.array, (0.0, 1.0, 0.3, [0.0, 1.0], [0.0, 0.0]))
    return Aquifer(parameters, *numbers, *Scales.of(FORCING, len(FORCING)))


@given(st.integers(0, 2**32), st.sampled_from([("rain", 1), ("evaporation", -1), ("pumping", -1), ("stage", 1)]))
def test_more_of_a_driver_moves_the_level_one_way_whatever_the_parameters(seed, driver):
    (role, sign), rng = driver, np.random.default_rng(seed)
    more = FORCING.values * (1 + np.outer(rng.random(len(FORCING)) < 0.3, np.array(FORCING.roles) == role))
    aquifer = random_aquifer(rng)
    change = sign * (aquifer.run(replace(FORCING, values=more)).level - aquifer.run(FORCING).level)
    assert change.min() > -1e-9
    assert change.max() > 0


def test_the_gradient_matches_finite_differences():
    aquifer = random_aquifer(np.random.default_rng(0))
    nudges = 1e-6 * np.eye(len(aquifer.parameters))
    ends = [
        [replace(aquifer, parameters=aquifer.parameters + s * n).run(FORCING).level for n in nudges] for s in (1, -1)
    ]
    assert aquifer.gradient(FORCING) == pytest.approx(np.subtract(*ends).T / 2e-6, abs=1e-5)


def test_a_year_of_logger_readings_weighs_as_a_year_of_visits():
    levels = np.full(len(FORCING), np.nan)
    levels[:72:3] = levels[72:] = 1
    observed = Observed.of(levels, FORCING.start, FORCING)
    assert observed.years[observed.at < 72].sum() == pytest.approx(observed.years[observed.at >= 72].sum(), rel=0.04)
