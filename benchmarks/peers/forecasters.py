"""Each contender trains at a case's first origin, and returns what gives (level or bound, lead, well) at any origin."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from cases import ForecastCase
from statsforecast.models import AutoARIMA, AutoETS, AutoTheta

import wellcast
from wellcast.records.cleaning import Cleaning, clean
from wellcast.records.network import Network
from wellcast.records.season import harmonics

Ask = Callable[[int], np.ndarray]
_FAN = ["level", "lower_80", "upper_80"]


class Contender(NamedTuple):
    name: str
    train: Callable[[ForecastCase], Ask]


def contenders(case: ForecastCase) -> list[Contender]:
    """The peers' records are cleaned and their models loaded here, before any clock starts."""
    records = {origin: _cleaned(case, origin) for origin in case.origins}
    chosen = [Contender("wellcast", _ours), Contender("AutoARIMA", partial(_statistical, AutoARIMA, records))]
    if case.alone or case.drivers is not None:
        return chosen if case.alone else chosen[:1]
    if case.season < 24:
        chosen += [Contender(kind.__name__, partial(_statistical, kind, records)) for kind in (AutoETS, AutoTheta)]
    return [*chosen, Contender("Chronos-2", partial(_chronos, _pipeline(), records))]


def _past(case: ForecastCase, origin: int) -> pd.DataFrame:
    return case.levels.iloc[: origin + 1].stack().dropna().rename("level").reset_index()


def _cleaned(case: ForecastCase, origin: int) -> list[np.ndarray]:
    history = clean(Network.from_table(_past(case, origin)), Cleaning(direction=case.direction))
    rows = [history.wells.index(well) for well in case.levels]
    return [pd.Series(history.levels[row, history.first[row] :]).ffill().to_numpy() for row in rows]


def _ours(case: ForecastCase) -> Ask:
    if case.alone:
        asks = [_ours(replace(case, levels=case.levels[[well]], alone=False)) for well in case.levels]
        return lambda origin: np.concatenate([ask(origin) for ask in asks], axis=-1)

    def drivers(origin: int) -> pd.DataFrame | None:
        return None if case.drivers is None else case.drivers[case.drivers["date"] <= case.levels.index[origin]]

    first = case.origins[0]
    model = wellcast.forecast(
        _past(case, first), case.horizon, drivers=drivers(first), direction=case.direction, jobs=1
    ).model

    def ask(origin: int) -> np.ndarray:
        fans = wellcast.predict(model, _past(case, origin), drivers=drivers(origin)).forecast.pivot(
            index="lead", columns="well"
        )
        return np.stack([fans[column].reindex(columns=case.levels.columns).to_numpy(float) for column in _FAN])

    return ask


def _statistical(kind: Any, records: dict[int, list[np.ndarray]], case: ForecastCase) -> Ask:
    """A weekly season is too long for seasonal ARIMA, so it enters as Fourier terms."""
    weekly = case.season >= 24

    def terms(first: int, count: int) -> np.ndarray | None:
        return harmonics(np.arange(first, first + count), 365.2425 / 7, most=3) if weekly else None

    models = [
        kind(season_length=1 if weekly else case.season).fit(y, terms(0, len(y))) for y in records[case.origins[0]]
    ]

    def ask(origin: int) -> np.ndarray:
        fans = [
            model.forward(y, case.horizon, terms(0, len(y)), terms(len(y), case.horizon), level=[80])
            for model, y in zip(models, records[origin], strict=True)
        ]
        return np.array([[np.asarray(fan[key]) for key in ("mean", "lo-80", "hi-80")] for fan in fans]).transpose(
            1, 2, 0
        )

    return ask


@cache
def _pipeline() -> Any:
    import torch
    from chronos import Chronos2Pipeline

    torch.set_num_threads(1)
    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def _chronos(pipeline: Any, records: dict[int, list[np.ndarray]], case: ForecastCase) -> Ask:
    def ask(origin: int) -> np.ndarray:
        quantiles, _ = pipeline.predict_quantiles(records[origin], case.horizon, quantile_levels=[0.5, 0.1, 0.9])
        return np.concatenate([each.numpy() for each in quantiles]).T

    return ask
