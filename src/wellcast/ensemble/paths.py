"""Sample paths that are joint over leads and wells.

The error model says how large errors are, and the backtest says how they go together. Random mixtures of
the backtest's errors give an order, and at each well and lead the paths take the error model's evenly
spaced quantiles in that order. The intervals are therefore the paths' quantiles, free of sampling noise.
"""

from collections.abc import Callable, Iterator

import numpy as np

from wellcast.arrays import Floats, in_blocks, known_mean, known_or, ratio

_FEWEST_PATTERNS, _FEWEST_DONORS = 16, 8
_CELLS_A_BLOCK = 8192  # wells times leads


def path_probabilities(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def path_blocks(
    quantiles: Callable[[slice], Floats], surprises: Floats, rng: np.random.Generator, leads: slice = slice(None)
) -> Iterator[tuple[slice, Floats]]:
    """Blocks of wells with their (path, well, lead) paths, so that a large network's need not all be held.

    `quantiles` gives a block's, rising and for the `leads`; `surprises` are the backtest's (origin, well, lead).
    """
    patterns, mixtures = _complete(surprises.astype(np.float32), rng)[..., leads], None
    for rows in in_blocks(patterns.shape[1], _CELLS_A_BLOCK // patterns.shape[-1]):
        rising = quantiles(rows)
        mixtures = rng.normal(size=(len(patterns), len(rising))).astype(np.float32) if mixtures is None else mixtures
        order = np.argsort(np.tensordot(patterns[:, rows], mixtures, (0, 0)), axis=-1)
        paths = np.empty(order.shape)
        np.put_along_axis(paths, order, np.moveaxis(rising, 0, -1), axis=-1)
        yield rows, np.moveaxis(paths, -1, 0)


def _complete(surprises: Floats, rng: np.random.Generator) -> Floats:
    """Standardise, and continue each pattern where its readings run out or were missed."""
    # The latest origins are tested only at short leads, where wells move together less. They serve only if needed.
    reach = np.max(~np.isnan(surprises).all(axis=1) * np.arange(1, surprises.shape[-1] + 1), axis=1)
    kept = max(np.sum(reach == surprises.shape[-1]), _FEWEST_PATTERNS)
    surprises = surprises[np.argsort(-reach, kind="stable")[:kept]]
    missing = max(_FEWEST_PATTERNS - len(surprises), 0)
    tamed = np.pad(np.arcsinh(surprises), ((0, missing), (0, 0), (0, 0)), constant_values=np.nan)
    patterns = ratio(tamed, np.sqrt(known_mean(tamed**2, axis=(0, 1)), dtype=np.float32))
    leads = np.arange(patterns.shape[-1])
    measured = 1 - known_mean(np.diff(patterns, prepend=np.nan) ** 2, axis=(0, 1)) / 2
    carry_over = np.clip(known_or(measured, np.sqrt(leads / (leads + 1))), 0, 1)  # a random walk's, if untested
    previous: Floats = np.zeros(patterns.shape[:2])
    for lead, share in enumerate(carry_over):
        if not lead or np.sum(~np.isnan(patterns[..., lead]).all(axis=1)) >= _FEWEST_DONORS:
            donors = known_or(patterns[..., lead], 0)
            donors = ratio(donors, np.linalg.norm(donors, axis=0))
        # New surprises are mixtures of those that were seen, so wells keep moving together beyond the backtest.
        fresh = known_or(rng.normal(size=(len(donors), len(donors))) @ donors, rng.normal(size=previous.shape))
        continued = share * previous + np.sqrt(1 - share**2) * fresh
        previous = patterns[..., lead] = known_or(patterns[..., lead], continued)
    return patterns
