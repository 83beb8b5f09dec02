"""When a level passes a threshold, in sample paths and in the backtest."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from wellcast.arrays import Floats, Ints
from wellcast.ensemble.forecaster import Trained
from wellcast.ensemble.paths import path_blocks, path_probabilities
from wellcast.records.steps import Step

_TESTED_ORIGINS, _TESTED_WELLS, _TESTED_PATHS = 8, 500, 100
_BINS = np.array([0, 0.1, 0.3, 0.7, 0.9, 1])


def readings_to_cross(step: Step, horizon: int) -> int:
    """Two where readings are frequent, so that one odd reading is no failure."""
    return 2 if step.season >= 12 and horizon > 1 else 1


def first_crossing(levels: Floats, threshold: Floats, drier: int, needed: int) -> Ints:
    """For (..., well, lead) levels: the column of the first beyond the threshold, or their count without a crossing.

    >>> first_crossing(np.array([[1.0, 6, 4, 7], [1, 6, 4, 4]]), np.array([5.0, 5.0]), drier=1, needed=2)
    array([1, 4])
    """
    beyond = drier * levels > drier * threshold[:, None]
    return np.where(beyond.sum(axis=-1) >= needed, beyond.argmax(axis=-1), levels.shape[-1])


def reliability(trained: Trained, known: Floats, margin: Floats, drier: int, seed: int) -> pd.DataFrame:
    """Past probabilities beside what happened, in bins, with each well's threshold as far from its level as now.

    `known` is (origin, well): the last reading at each origin. Paths at an origin use only the errors seen by then.
    """
    forecaster, backtest, replay, observed = trained
    origins, horizon, rng = backtest.origins, observed.shape[-1], np.random.default_rng(seed)
    leads = int(min(horizon, max((forecaster.network.end - origins[0]) // 2, 1)))
    wells = np.flatnonzero(~np.isnan(margin))
    wells = wells[:: -(-len(wells) // _TESTED_WELLS) or 1]
    numbers = np.flatnonzero(origins + leads <= forecaster.network.end)
    needed = readings_to_cross(forecaster.network.calendar.step, leads)
    observed, surprises = observed[:, wells, :leads], forecaster.errors.surprises(wells)[..., :leads]
    chances, outcomes = [np.empty(0)], [np.empty(0, bool)]
    for number in numbers[::-1][:: -(-len(numbers) // _TESTED_ORIGINS)] if len(wells) else ():
        quantiles = _quantiles(replay.level[number, wells, :leads], replay.bounds[:, number, wells, :leads])
        seen = (origins[:number, None] + np.arange(1, leads + 1) <= origins[number])[:, None]
        blocks = path_blocks(lambda rows, q=quantiles: q[:, rows], np.where(seen, surprises[:number], np.nan), rng)  # type: ignore[misc]
        paths, threshold = np.concatenate([block for _, block in blocks], axis=1), known[number, wells] + margin[wells]
        read = ~np.isnan(observed[number])
        scored = (read.mean(axis=1) >= 0.5) & ~np.isnan(paths[0, :, 0] + threshold)
        chances.append(
            np.mean(first_crossing(np.where(read, paths, np.nan), threshold, drier, needed) < leads, 0)[scored]
        )
        outcomes.append((first_crossing(observed[number], threshold, drier, needed) < leads)[scored])
    cases = pd.DataFrame({"stated": np.concatenate(chances), "happened": np.concatenate(outcomes) * 1.0})
    cases["brier"] = (cases["stated"] - cases["happened"]) ** 2
    bins = cases.groupby(np.searchsorted(_BINS[1:-1], cases["stated"], "right"))
    table = bins.mean().assign(n=bins.size(), leads=leads)
    return table.assign(p_from=_BINS[table.index], p_to=_BINS[table.index + 1]).reset_index(drop=True)[
        ["p_from", "p_to", "n", "stated", "happened", "brier", "leads"]
    ]


def _quantiles(level: Floats, bounds: Floats) -> Floats:
    """(path, well, lead), through the median and the four bounds that a backtest keeps, with Student's tails."""
    knots, at = stdtrit(4, [0.025, 0.1, 0.5, 0.9, 0.975]), stdtrit(4, path_probabilities(_TESTED_PATHS))
    values, piece = np.stack([bounds[2], bounds[0], level, bounds[1], bounds[3]]), np.searchsorted(knots[1:-1], at)
    along = ((at - knots[piece]) / np.diff(knots)[piece])[:, None, None]
    return values[piece] + along * np.diff(values, axis=0)[piece]
