"""The yearly cycle of each well."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import uniform_filter1d

from wellcast.arrays import Floats, known_mean, known_or, known_quantile
from wellcast.records.gaps import fill_gaps
from wellcast.records.steps import Step


def harmonics(steps: ArrayLike, per_year: float, most: int = 4) -> Floats:
    """(..., term): cosines and sines of the year, as many as the step can resolve and `most` pairs at most."""
    cycles = np.arange(1, min(round(per_year) // 2, most) + 1)
    angle = 2 * np.pi / per_year * np.asarray(steps)[..., None] * cycles
    return np.concatenate([np.cos(angle), np.sin(angle)[..., 2 * cycles < per_year]], axis=-1)


def seasonal_cycle(levels: Floats, step: Step) -> Floats:
    """(well, step): harmonics fitted to the departures from a running annual mean."""
    terms = harmonics(np.arange(levels.shape[1]), step.per_year)
    cycle, size = np.zeros_like(levels), terms.shape[1]
    if not size:
        return cycle
    products = (terms[:, :, None] * terms[:, None, :]).reshape(len(terms), -1)
    # The second pass bridges gaps along the first cycle, so that a missing season does not tilt the mean.
    for _ in range(2):
        departure = levels - _annual_mean(fill_gaps(levels - cycle, "linear"), step.season)
        limit = 3 * known_quantile(np.abs(departure), [0.9])
        departure = np.clip(departure, -limit, limit)
        seen = ~np.isnan(departure)
        normal = (seen @ products).reshape(-1, size, size) + 0.1 * step.per_year * np.eye(size)
        cycle = np.linalg.solve(normal, (known_or(departure, 0) @ terms)[..., None])[..., 0] @ terms.T
    return cycle


def _annual_mean(levels: Floats, season: int) -> Floats:
    """Centred; NaN where the year around a step is not all on record."""
    centre = known_mean(levels)[:, None]
    mean = uniform_filter1d(known_or(levels - centre, 0), season, axis=1)
    if season % 2 == 0:
        mean = (mean + np.roll(mean, -1, axis=1)) / 2
    missing = uniform_filter1d(np.isnan(levels) * 1.0, season + 1 - season % 2, axis=1, mode="constant", cval=1)
    return np.where(missing < 1e-6, mean + centre, np.nan)
