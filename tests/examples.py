"""Small made-up records with a known course."""

import numpy as np
import pandas as pd

from wellcast.records.cleaning import Cleaning, clean
from wellcast.records.network import Network


def course(dates, trend=-0.3, swing=1.0, datum=50.0):
    years = np.asarray((pd.DatetimeIndex(dates) - pd.Timestamp("2000")).days) / 365.2425
    return datum + trend * years + swing * np.sin(2 * np.pi * years)


def readings(wells=3, steps=144, freq="MS", noise=0.05, seed=0, **shape):
    """A long table of wells A, B, C... that follow `course` from the year 2000."""
    dates, rng = pd.date_range("2000-01-01", periods=steps, freq=freq), np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "well": np.repeat([chr(ord("A") + well) for well in range(wells)], steps),
            "date": np.tile(dates, wells),
            "level": (course(dates, **shape) + noise * rng.normal(size=(wells, steps))).ravel().round(3),
        }
    )


def cleaned(table):
    return clean(Network.from_table(table), Cleaning())
