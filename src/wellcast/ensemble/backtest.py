"""Rolling-origin backtests: each origin's past is cleaned afresh and given to models trained before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.ensemble.panel import Opinions, Panel, fit_panels, forecastable
from wellcast.models.protocol import Model
from wellcast.parallel import Workers
from wellcast.records.cleaning import Cleaning, History, clean
from wellcast.records.network import Network
from wellcast.scoring.splits import rolling_folds

_FORECASTS_A_MODEL = 3_000_000  # large networks need fewer origins, and have no room for more


@dataclass(frozen=True)
class Backtest:
    origins: Ints
    levels: Floats  # (model, origin, well, lead); NaN where a model had no forecast
    spread: Floats  # (origin, well, lead)

    def observed(self, truth: Floats, start: int) -> Floats:
        """(origin, well, lead): what a (well, step) grid that begins at step `start` holds for each forecast."""
        columns = self.origins[:, None] - start + np.arange(1, self.levels.shape[-1] + 1)
        padded = np.pad(truth, ((0, 0), (0, 1)), constant_values=np.nan)
        return padded[:, np.minimum(columns, truth.shape[1])].transpose(1, 0, 2)


def run_backtest(
    network: Network,
    history: History,
    models: Mapping[str, Model],
    cleaning: Cleaning,
    horizon: int,
    seed: int,
    workers: Workers,
) -> tuple[Backtest, Panel]:
    """Also returns the models refitted on `history`, the whole record, since that trains alongside."""
    record = int(np.quantile((history.levels.shape[1] - history.first)[forecastable(history)], 0.75))
    most_origins = int(np.clip(_FORECASTS_A_MODEL // (len(network.wells) * horizon), 8, 40))
    folds = rolling_folds(network.end, record, horizon, history.step, most_origins)
    pasts = [clean(network.until(fold.cutoff), cleaning) for fold in folds]
    *panels, final = fit_panels(models, [*pasts, history], horizon, seed, workers)

    tests = [(panel, origin) for panel, fold in zip(panels, folds, strict=True) for origin in fold.origins]
    return ask_panels(tests, network, cleaning, horizon, workers), final


def ask_panels(
    tests: Sequence[tuple[Panel, int]], network: Network, cleaning: Cleaning, horizon: int, workers: Workers
) -> Backtest:
    """Each panel's forecasts from the origin beside it."""
    tasks = [partial(_ask_at, panel, network, origin, cleaning, horizon) for panel, origin in tests]
    levels, spread = zip(*workers.run("Backtesting", tasks), strict=True)
    return Backtest(np.array([origin for _, origin in tests]), np.stack(levels, axis=1), np.stack(spread))


def _ask_at(panel: Panel, network: Network, origin: int, cleaning: Cleaning, horizon: int) -> Opinions:
    return panel.ask(clean(network.until(origin), cleaning), horizon)
