import numpy as np
import pytest
from scipy.special import ndtri

from wellcast.ensemble.paths import path_blocks, path_probabilities


def final_correlations(tested, seed):
    """Two aquifers share nothing, and half of each well's random walk is its aquifer's."""
    rng, (origins, wells, leads) = np.random.default_rng(seed), (40, 60, 30)
    shared = rng.normal(size=(origins, 2, leads)).repeat(wells // 2, axis=1)
    walks = np.cumsum(shared + rng.normal(size=shared.shape), axis=-1) / np.sqrt(2 * np.arange(1, leads + 1))
    known = np.arange(leads) < np.minimum(origins - np.arange(origins), tested)[:, None, None]
    quantiles = np.broadcast_to(ndtri(path_probabilities(400))[:, None, None], (400, wells, leads))
    blocks = path_blocks(lambda rows: quantiles[:, rows], np.where(known, walks, np.nan), rng)
    return np.corrcoef(np.concatenate([paths for _, paths in blocks], axis=1)[..., -1].T)


@pytest.mark.parametrize("tested", [30, 12])
def test_wells_keep_moving_together_beyond_the_backtest(tested):
    alike = np.mean([final_correlations(tested, seed) for seed in range(12)], axis=0)
    assert np.mean([alike[:30, :30], alike[30:, 30:]]) == pytest.approx(0.5, abs=0.08)
    assert abs(alike[:30, 30:].mean()) < 0.1
