"""Which wells and years each comparison uses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class ForecastCase:
    levels: pd.DataFrame  # date by well, as published
    origins: list[int]  # rows; a model that needs training is trained at the first
    horizon: int
    short: int  # the last lead that counts as short
    season: int
    direction: str
    possible: tuple[float, float] = (-np.inf, np.inf)  # levels outside it are codes or typos
    alone: bool = False  # each well is forecast without the others
    drivers: pd.DataFrame | None = None  # only wellcast takes part if there are any

    @property
    def truth(self) -> pd.DataFrame:
        return self.levels.where(self.levels.ge(self.possible[0]) & self.levels.le(self.possible[1]))

    def outcomes(self) -> tuple[np.ndarray, np.ndarray]:
        """(origin, lead, well) readings, and the (origin, 1, well) readings at the origins."""
        grid = self.truth.to_numpy()
        return grid[np.add.outer(self.origins, np.arange(1, self.horizon + 1))], grid[self.origins, None]

    def of_wells(self, count: int, years: int = 10) -> "ForecastCase":
        """Evenly by name, among those with a long record, a reading at each origin, and few gaps after."""
        read = self.truth.notna()
        fit = read.iloc[self.origins].all() & (read.iloc[: self.origins[0]].sum() >= years * self.season)
        fit &= read.iloc[self.origins[0] : self.origins[-1] + self.horizon].mean() > 0.7
        picks = np.unique(np.linspace(0, fit.sum() - 1, count).round().astype(int))
        return replace(self, levels=self.levels.loc[:, fit].iloc[:, picks])


@dataclass(frozen=True)
class SimulationCase:
    given: pd.DataFrame
    hidden: pd.DataFrame
    drivers: pd.DataFrame


def table(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(next(folder.glob(f"{name}.csv*")), dtype={"well": str}, parse_dates=["date"])


def _outlook(folder: Path, since: str, first: str, count: int, stride: int, *facts: object) -> ForecastCase:
    levels = table(folder, "levels").pivot_table("level", "date", "well").loc[since:]
    origins = levels.index.searchsorted(first) + stride * np.arange(count)
    return ForecastCase(levels, origins.tolist(), *facts)


def weekly(data: Path) -> ForecastCase:
    return _outlook(data / "germany118", "1986", "2011-12-26", 8, 22, 52, 3, 52, "head").of_wells(30)


def driven(data: Path) -> ForecastCase:
    return replace(weekly(data), drivers=table(data / "germany118", "drivers").drop(columns="Tsin"))


def monthly(data: Path) -> ForecastCase:
    return _outlook(data / "iran-khorasan", "1985", "2011-09", 5, 5, 60, 3, 12, "depth", (0.01, 400)).of_wells(60)


def quarterly(data: Path) -> ForecastCase:
    return _outlook(data / "india-quarterly", "1990", "2016-10", 4, 1, 8, 1, 4, "depth").of_wells(200)


def yearly(data: Path) -> ForecastCase:
    return _outlook(data / "bangladesh-annual", "2000", "2013", 3, 1, 3, 1, 1, "depth").of_wells(200, years=6)


def singly(case: Callable[[Path], ForecastCase]) -> Callable[[Path], ForecastCase]:
    return lambda data: replace(case(data).of_wells(10), alone=True)


def weather(data: Path) -> SimulationCase:
    levels, drivers = (table(data / "germany118", name) for name in ("levels", "drivers"))
    levels = levels[levels["well"].isin(np.unique(levels["well"])[::4]) & levels["date"].between("1970", "2015-12-28")]
    drivers = drivers[drivers["well"].isin(levels["well"]) & (drivers["date"] >= "1960")].drop(columns="Tsin")
    later = levels["date"] >= "2012"
    return SimulationCase(levels[~later], levels[later], drivers)


FORECASTS = {case.__name__: case for case in (weekly, driven, monthly, quarterly, yearly)}
FORECASTS |= {f"{case.__name__}-singly": singly(case) for case in (weekly, monthly, quarterly)}
SIMULATIONS = {"weather": weather}
