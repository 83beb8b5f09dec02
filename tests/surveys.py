"""Made-up wells on a known water table."""

import numpy as np
import pandas as pd


def water_table(east, north):
    """On the unit square: a slope, and a cone of depression."""
    return 50 + 10 * east - 4 * north - 8 * np.exp(-((east - 0.6) ** 2 + (north - 0.4) ** 2) / 0.05)


def head(lon, lat):
    return water_table((lon - 89) * 2, (lat - 24.5) * 2)


def field(count=80, noise=0.1, seed=0):
    """Positions on the unit square, and their levels."""
    rng = np.random.default_rng(seed)
    wells = rng.random((count, 2))
    return wells, water_table(*wells.T) + noise * rng.normal(size=count)


def survey(count=60, noise=0.1, seed=0):
    """The same in degrees, as a table."""
    wells, levels = field(count, noise, seed)
    lon, lat = (wells / 2 + [89, 24.5]).T
    return pd.DataFrame({"well": [f"{n:03}" for n in range(count)], "lon": lon, "lat": lat, "head_m": levels}).round(5)
