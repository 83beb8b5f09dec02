"""Rolling-origin backtests: each origin's past is cleaned afresh and given to models trained before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from wellcast.arrays import Floats, Ints, in_blocks
from wellcast.ensemble.panel import Opinions, Panel, fit_panels, forecastable
from wellcast.models.protocol import Model
from wellcast.parallel import Workers
from wellcast.records.cleaning import Cleaning, History, clean
from wellcast.records.network import Network
from wellcast.scoring.splits import rolling_folds

# Large networks need fewer origins, and have no room or time for more.
_FORECASTS_A_MODEL, _CELLS_CLEANED = 3_000_000, 20_000_000
_WELLS_A_TASK = 2048


@dataclass(frozen=True)
class Backtest:
    origins: Ints
    levels: Floats  # (model, origin, well, lead); NaN where a model had no forecast
    spread: Floats  # (below or above, origin, well, lead)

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
    affordable = min(_FORECASTS_A_MODEL // (len(network.wells) * horizon), _CELLS_CLEANED // history.levels.size)
    most_origins = int(np.clip(affordable, 8, 40))
    folds = rolling_folds(network.end, record, horizon, history.step, most_origins)
    pasts = [clean(network.until(fold.cutoff), cleaning) for fold in folds]
    *panels, final = fit_panels(models, [*pasts, history], horizon, seed, workers)
    del pasts

    tests = [(panel, origin) for panel, fold in zip(panels, folds, strict=True) for origin in fold.origins]
    return ask_panels(tests, network, cleaning, horizon, workers), final


def ask_panels(
    tests: Sequence[tuple[Panel, int]], network: Network, cleaning: Cleaning, horizon: int, workers: Workers
) -> Backtest:
    """Each panel's forecasts from the origin beside it."""
    blocks, shape = network.blocks(_WELLS_A_TASK), (len(tests), len(network.wells), horizon)
    tasks = [partial(_ask_at, panel, block, origin, cleaning, horizon) for panel, origin in tests for block in blocks]
    opinions, levels, spread = (
        workers.run("Backtesting", tasks),
        np.empty((len(tests[0][0].members), *shape)),
        np.empty((2, *shape), np.float32),
    )
    for number, rows in product(range(len(tests)), in_blocks(len(network.wells), _WELLS_A_TASK)):
        levels[:, number, rows], spread[:, number, rows] = opinions.pop(0)
    return Backtest(np.array([origin for _, origin in tests]), levels, spread)


def _ask_at(panel: Panel, network: Network, origin: int, cleaning: Cleaning, horizon: int) -> Opinions:
    return panel.ask(clean(network.until(origin), cleaning), horizon)
