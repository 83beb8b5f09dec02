"""Small made-up records with a known course."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wellcast.io.columns import Layout
from wellcast.io.drivers import read_drivers
from wellcast.records.cleaning import Cleaning, clean
from wellcast.records.drivers import Drivers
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


def weather(first="1990", last="2020", freq="MS", seed=0):
    """Rain and evaporation in mm a step, and pumping that follows the season and changes from year to year."""
    dates, rng = pd.date_range(first, last, freq=freq, inclusive="left"), np.random.default_rng(seed)
    angle, days = 2 * np.pi * dates.day_of_year.to_numpy() / 365, np.diff(dates).mean() / np.timedelta64(1, "D")
    years = (dates.year - dates.year[0]).to_numpy()
    table = {
        "rain": rng.gamma(days / 5, 11, len(dates)),
        "evaporation": days * (1.5 - 1.2 * np.cos(angle)),
        "pumping": 1000 * rng.uniform(0.6, 1.4, years[-1] + 1)[years] * (1 + 0.4 * np.sin(angle)),
    }
    return pd.DataFrame({"date": dates} | table).round({"rain": 2, "evaporation": 2, "pumping": 0})


def aquifer_head(drivers, drawdown=1.5, memory=0.3):
    """Gamma and Hantush-like responses, which the physical model does not contain. `drawdown` is for 1000 pumped."""
    dt = np.diff(drivers["date"]).mean() / np.timedelta64(1, "D") / 365.25
    ages = (np.arange(round(15 / dt)) + 0.5) * dt

    def response(stress, shape):
        stress = stress.to_numpy()
        before = np.full(len(ages) - 1, stress[: round(1 / dt)].mean())
        return np.convolve(np.append(before, stress), shape / shape.sum(), "valid")

    recharge = response((drivers["rain"] - 0.9 * drivers["evaporation"]) / dt / 365.25, ages**0.3 * np.exp(-ages / 0.4))
    return (
        30
        + 0.6 * recharge
        - drawdown * response(drivers["pumping"] / 1000, np.exp(-ages / memory - 0.02 / ages) / ages)
    )


def noisy_readings(drivers, heads, first="1998", last="2016", noise=0.05, seed=0):
    """A long table from a dict of true heads, with errors that persist."""
    from scipy.signal import lfilter

    rng, parts = np.random.default_rng(seed), []
    for well, head in heads.items():
        level = head + noise * lfilter([0.6], [1, -0.8], rng.normal(size=len(head)))
        parts.append(pd.DataFrame({"well": well, "date": drivers["date"], "level": level.round(3)}))
    return pd.concat(parts).query("@first <= date < @last").reset_index(drop=True)


def driven(table, drivers):
    network = Network.from_table(table)
    return replace(
        network, drivers=Drivers(network.calendar, read_drivers(drivers, network.wells, {}, Layout()).series)
    )
