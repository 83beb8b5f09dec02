"""A made-up monsoon district, with the dirt that real records have."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.synthetic.stores import reservoir, soil_overflow

_MONTHLY_RAIN_MM = np.array([10, 15, 25, 60, 140, 250, 320, 270, 250, 110, 15, 5])
_IRRIGATION = np.array([1.6, 2.0, 2.3, 1.9, 0.8, 0.3, 0.2, 0.2, 0.3, 0.5, 0.8, 1.1])
_FIRST_YEAR, _WARM_UP_YEARS, _MONTH = 2003, 10, 1 / 12


class District(NamedTuple):
    levels: pd.DataFrame  # well, date, depth_m
    sites: pd.DataFrame  # well, lon, lat, block, pump_depth_m
    drivers: pd.DataFrame  # date, rain (mm in the month), pumping (cubic metres a day)


def synthetic_district(wells: int = 40, years: int = 22, seed: int = 0) -> District:
    """Monthly depths that swing with the monsoon, and fall where pumping has outgrown recharge."""
    rng = np.random.default_rng(seed)
    all_years, warm_up = years + _WARM_UP_YEARS, 12 * _WARM_UP_YEARS
    rain = (_MONTHLY_RAIN_MM * rng.lognormal(0, 0.15, (all_years, 1)) * rng.gamma(8, 1 / 8, (all_years, 12))).ravel()
    pumping = np.tile(_IRRIGATION, all_years) * np.linspace(0.5, 1.6, 12 * all_years)
    lon, lat = rng.uniform(88.3, 88.9, wells), rng.uniform(24.3, 24.9, wells)
    closeness = np.exp(-((lon - 88.5) ** 2 + (lat - 24.7) ** 2) / 0.08)  # to the irrigated centre

    local_rain = rain[:, None] / rain.mean() * rng.lognormal(0, 0.1, (len(rain), wells))
    recharge = soil_overflow(local_rain, np.full_like(local_rain, 0.7), rng.uniform(0.05, 0.15, wells), _MONTH)
    rise = rng.uniform(3, 7, wells) * reservoir(recharge, rng.uniform(0.3, 0.9, wells), _MONTH)
    local_pumping = pumping[:, None] * closeness
    drawdown = 2.5 * reservoir(local_pumping, 0.2, _MONTH) + 0.55 * _MONTH * np.cumsum(local_pumping, axis=0)
    depth = (rng.uniform(9, 13, wells) + drawdown - rise + rng.normal(0, 0.06, rise.shape))[warm_up:]

    dates = pd.date_range(f"{_FIRST_YEAR}-01-01", periods=len(depth), freq="ME")
    names = [f"SYN-{number + 1:02d}" for number in range(wells)]
    levels = pd.DataFrame(
        {
            "well": np.repeat(names, len(dates)),
            "date": np.tile(dates, wells),
            "depth_m": _add_dirt(depth, rng).T.ravel(),
        }
    )
    blocks = np.where(lat > 24.6, "North", "South")
    sites = pd.DataFrame({"well": names, "lon": lon.round(4), "lat": lat.round(4), "block": blocks})
    return District(
        levels.dropna().round({"depth_m": 2}).reset_index(drop=True),
        sites.assign(pump_depth_m=np.ceil(depth[-36:].max(axis=0) + rng.uniform(0, 3, wells))),
        pd.DataFrame({"date": dates, "rain": rain[warm_up:].round(1), "pumping": (50_000 * pumping[warm_up:]).round()}),
    )


def _add_dirt(depth: Floats, rng: np.random.Generator) -> Floats:
    """Add missed visits, zeros, typos, slipped decimal points, a new well and an abandoned one."""
    luck = rng.random(depth.shape)
    faults = [luck < 0.04, luck < 0.045, luck < 0.048, luck < 0.0485]
    dirty = np.select(faults, [np.nan, 0, depth + 10, depth * 100], depth)
    dirty[:-8, -1] = np.nan
    dirty[len(depth) // 2 :, -2] = np.nan
    return dirty
