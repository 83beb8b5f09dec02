"""The seasonal Mann-Kendall test and Sen's slope (Hirsch and Slack, 1984), for all wells at once."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from wellcast.arrays import Floats, in_blocks, known_mean, known_or, known_quantile, ratio

TREND_YEARS, _FEWEST_YEARS = 20, 4
_BLOCK = 512  # wells at a time


class Trends(NamedTuple):
    """Arrays are (well,), in the level's unit a year, and NaN for under four years of readings."""

    slope: Floats
    lower: Floats  # of the 95% interval
    upper: Floats
    p: Floats


def seasonal_trends(by_season: Floats) -> Trends:
    """From (well, year, season) levels."""
    blocks = [_trends(by_season[rows]) for rows in in_blocks(len(by_season), _BLOCK)]
    return Trends(*map(np.concatenate, zip(*blocks, strict=True)))


def _trends(levels: Floats) -> Trends:
    wells, years, _ = levels.shape
    earlier, later = np.triu_indices(years, 1)
    changes = (levels[:, later] - levels[:, earlier]).astype(np.float32)
    agreement = np.zeros((wells, years, years))
    agreement[:, earlier, later] = np.nansum(np.sign(changes), axis=-1)
    # This form of the variance includes the covariance between seasons, and allows for ties and gaps.
    by_year = agreement.sum(axis=1) - agreement.sum(axis=2)
    variance = (np.sum(agreement**2, axis=(1, 2)) + np.sum(by_year**2, axis=1)) / 3

    slopes = np.sort((changes / (later - earlier).astype(np.float32)[:, None]).reshape(wells, -1), axis=1)
    slopes, pairs = np.pad(slopes, ((0, 0), (0, 1)), constant_values=np.nan), np.sum(~np.isnan(slopes), axis=1)

    def ranked(place: Floats) -> Floats:
        return slopes[np.arange(wells), np.clip(place, 0, np.maximum(pairs - 1, 0)).astype(int)].astype(float)

    slope = (ranked((pairs - 1) // 2 * 1.0) + ranked(pairs // 2 * 1.0)) / 2
    spread = np.sqrt(variance * _persistence(levels - slope[:, None, None] * np.arange(years)[:, None]))
    reach, score = ndtri(0.975) * spread, np.maximum(np.abs(agreement.sum(axis=(1, 2))) - 1, 0)
    found = (
        slope,
        ranked(np.round((pairs - reach) / 2) - 1),
        ranked(np.round((pairs + reach) / 2)),
        2 * ndtr(-known_or(ratio(score, spread), 0)),
    )
    enough = np.sum(~np.isnan(levels).all(axis=-1), axis=1) >= _FEWEST_YEARS
    return Trends(*(np.where(enough & (pairs > 0), values, np.nan) for values in found))


def _persistence(detrended: Floats) -> Floats:
    """Wet and dry years come in runs, which the test would take for a trend. This multiplies its variance."""
    yearly = known_mean(detrended - known_quantile(detrended.swapaxes(1, 2), 0.5)[:, None])
    yearly = known_or(yearly - known_mean(yearly)[:, None], 0)
    carried = np.clip(known_or(ratio(np.sum(yearly[:, 1:] * yearly[:, :-1], 1), np.sum(yearly**2, 1)), 0), 0, 0.8)
    return (1 + carried) / (1 - carried)
