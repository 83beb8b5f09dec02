"""How much each model counts, for each well and lead."""

import numpy as np

from wellcast.arrays import Floats, known_mean, known_or, ratio
from wellcast.ensemble.leads import Sampling, lead_bands

# A well's weights are pulled towards the network's, and those towards the models' trust. The pull falls as
# independent errors add up, down to a floor that allows for the aquifer changing.
_WELL_PULL, _NETWORK_PULL, _LEAST_PULL = 5.0, 3.0, 0.02


def combine(levels: Floats, weights: Floats) -> Floats:
    """Blend (model, well, lead) by (model, well, band) weights."""
    return _weighted(levels, weights @ lead_bands(levels.shape[-1]).T)


def combine_sampled(levels: Floats, weights: Floats, sampling: Sampling) -> Floats:
    """As `combine`, for (model, origin, well, sampled lead)."""
    return _weighted(levels, (weights @ sampling.bands.T)[:, None])


def blend_weights(errors: Floats, trust: Floats, sampling: Sampling) -> Floats:
    """The weights that would have given the least absolute error, from (model, origin, well, sampled lead).

    The result is (model, well + 1, band); its last row is the network's, for wells that come later.
    """
    prior = trust / trust.sum()
    stiffness = np.sqrt(prior.max() / prior)  # a little-trusted model needs more evidence to move
    network = np.tile(prior, (sampling.bands.shape[1], 1))
    known = np.asarray(~np.isnan(errors).all(axis=0))
    by_well, overall = (amount + 1e-6 for amount in sampling.evidence(known))
    for _ in range(4):
        blended = _weighted(errors, (sampling.bands @ network).T[:, None, None].astype(errors.dtype) + 1e-9)
        moments = _moments(known_or(errors, blended), np.abs(blended), sampling)
        shared = np.einsum("wbij,wb->bij", moments, by_well / by_well.sum(axis=0))
        shorter = prior
        for band, amount in enumerate(overall):
            # Leads that were never tested keep the weights of the longest that were.
            towards = (prior + shorter) / 2 if amount > 1e-3 else shorter
            pull = (_LEAST_PULL + _NETWORK_PULL / amount) * stiffness
            network[band] = shorter = best_on_simplex(shared[band], towards, pull)
    wells = best_on_simplex(moments, network, (_LEAST_PULL + _WELL_PULL / by_well[..., None]) * stiffness)
    return np.concatenate([wells, network[None]]).transpose(2, 0, 1)


def _weighted(values: Floats, weights: Floats) -> Floats:
    """The mean over models, in which the others share out the weight of one that is absent."""
    share = weights * ~np.isnan(values)
    return ratio(np.sum(share * known_or(values, 0), axis=0), share.sum(axis=0))


def _moments(errors: Floats, miss: Floats, sampling: Sampling) -> Floats:
    """(well, band, model, model) products of errors, weighted so that least squares acts as least deviations."""
    usual = np.maximum(known_mean(miss, axis=0), 0.05).astype(errors.dtype)
    scaled = known_or(errors / np.sqrt(usual * np.maximum(miss, 0.1 * usual)), 0).transpose(2, 3, 0, 1)
    products = np.einsum("wlij,lb->wbij", scaled @ scaled.swapaxes(-1, -2), sampling.bands, optimize=True)
    return products / (np.sum(~np.isnan(miss), axis=0) @ sampling.bands + 1e-9)[..., None, None]


def best_on_simplex(moments: Floats, towards: Floats, pull: Floats) -> Floats:
    """Minimise w'Mw + sum(pull * (w - towards)**2) with w summing to 1, dropping models that go negative."""
    identity = np.eye(moments.shape[-1])
    matrix, target = moments + pull[..., None] * identity, pull * towards
    free = np.ones(target.shape, bool)
    while True:
        system = np.where(free[..., None] & free[..., None, :], matrix, identity)
        best, slope = np.moveaxis(np.linalg.solve(system, np.stack([target * free, free], axis=-1)), -1, 0)
        weights = best + slope * (1 - best.sum(axis=-1, keepdims=True)) / slope.sum(axis=-1, keepdims=True)
        if not np.any(negative := free & (weights < 0)):
            return weights * free
        free &= ~negative
