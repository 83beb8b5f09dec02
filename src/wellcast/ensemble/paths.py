"""Sample paths that are joint over leads and wells.

The error model says how large errors are, and the backtest says how they go together. Random mixtures of
the backtest's errors give an order, and at each well and lead the paths take the error model's evenly
spaced quantiles in that order. The intervals are therefore the paths' quantiles, free of sampling noise.
"""

import numpy as np

from wellcast.arrays import Floats, known_mean, known_or, ratio

_FEWEST_PATTERNS = 24


def path_probabilities(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def arrange_paths(quantiles: Floats, surprises: Floats, rng: np.random.Generator) -> Floats:
    """Reorder rising (path, well, lead) quantiles to follow the (origin, well, lead) backtest surprises."""
    patterns = _complete(surprises, rng)
    mixtures = np.tensordot(rng.normal(size=(len(quantiles), len(patterns))), patterns, axes=1)
    paths = np.empty_like(quantiles)
    np.put_along_axis(paths, np.argsort(mixtures, axis=0), quantiles, axis=0)
    return paths


def _complete(surprises: Floats, rng: np.random.Generator) -> Floats:
    """Standardise, and continue each pattern where its readings run out or were missed."""
    missing = max(_FEWEST_PATTERNS - len(surprises), 0)
    tamed = np.pad(np.arcsinh(surprises), ((0, missing), (0, 0), (0, 0)), constant_values=np.nan)
    patterns = ratio(tamed, np.sqrt(known_mean(tamed**2, axis=(0, 1))))
    leads = np.arange(patterns.shape[-1])
    measured = 1 - known_mean(np.diff(patterns, prepend=np.nan) ** 2, axis=(0, 1)) / 2
    carry_over = np.clip(known_or(measured, np.sqrt(leads / (leads + 1))), 0, 1)  # a random walk's, if untested
    previous: Floats = np.zeros(patterns.shape[:2])
    for lead, share in enumerate(carry_over):
        continued = share * previous + np.sqrt(1 - share**2) * rng.normal(size=previous.shape)
        previous = patterns[..., lead] = known_or(patterns[..., lead], continued)
    return patterns
