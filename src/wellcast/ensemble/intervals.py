"""The distribution of a forecast's error, learnt from backtest errors in units of their expected size."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from wellcast.arrays import Floats, Ints, interpolation, known_mean, known_or, known_quantile, ratio
from wellcast.ensemble.leads import Sampling, lead_bands

BOUNDS = {"lower_80": 0.1, "upper_80": 0.9, "lower_95": 0.025, "upper_95": 0.975}
_CONFIDENCES = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.98, 0.995])
_UNTESTED = stdtrit(4, (1 + _CONFIDENCES) / 2) * 1.1  # heavy tails, and somewhat wider than expected
_WELL_DOUBT, _NETWORK_DOUBT = 50.0, 6.0  # independent errors that count as much as the prior
_HARDLY_TESTED, _CAUTION = 12.0, 1.35  # independent errors, and a factor
_OWN_SAY = 0.4  # of a model that sizes its errors: it has seen all the years, and the backtest only the last
_LEAN = 0.6  # which side was wider owes much to the weather of the test years, so it is only partly believed


@dataclass(frozen=True)
class ErrorModel:
    """The forecast is the median. Each side has its own quantiles, so bounds may lean but never cross."""

    reach: Floats  # (below or above, band, confidence)
    liveliness: Floats  # (well + 1, band): a well's errors over the network's; the last row is for new wells

    @classmethod
    def learn(cls, surprises: Floats, sampling: Sampling, self_sized: bool) -> Self:
        """From (origin, well, sampled lead) readings minus forecasts, over their expected size.

        They are `self_sized` if that size came from a model that has a part in the forecasts.
        """
        by_well, overall = sampling.evidence(~np.isnan(surprises))
        # In a lone well, overlapping forecasts share all their surprises. In a network the wells take turns.
        overall = overall / sampling.overlap ** (1 / max(int(np.sum(by_well.any(axis=1))), 1))
        reach, shorter = [], np.stack([_UNTESTED, _UNTESTED])
        for member, amount in zip(sampling.bands.T, overall, strict=True):
            sample = surprises[..., member >= min(member.max(), 0.4)]
            sample = sample[_favouring_recent(sample)].ravel()
            sides = (-sample[sample <= 0], sample[sample >= 0], np.abs(sample))
            below, above, both = (known_quantile(side, _CONFIDENCES) * (_CONFIDENCES > 0) for side in sides)
            seen = known_or(_LEAN * known_or(np.stack([below, above]), both) + (1 - _LEAN) * both, shorter)
            # A tail needs more errors than the middle before it can be believed.
            belief = amount / (amount + _NETWORK_DOUBT / (1 - _CONFIDENCES))
            scale = 1 + belief[3] * (known_or(ratio(seen[:, 3].mean(), shorter[:, 3].mean()), 1) - 1)
            shorter = np.maximum.accumulate(belief * seen + (1 - belief) * scale * shorter, axis=1)
            # Shorter leads say little of a long one that is hardly tested, where the untested widths and caution rule.
            doubt = _HARDLY_TESTED**2 / (_HARDLY_TESTED**2 + amount**2)
            tempered = shorter * (_UNTESTED[4] / shorter[:, 4].mean()) ** (_OWN_SAY * self_sized)
            reach.append(tempered ** (1 - doubt) * (_CAUTION * _UNTESTED) ** doubt)

        # Capped, so that one typo among the readings does not widen a well's intervals.
        size = np.minimum(np.abs(surprises), sampling.bands @ np.mean(reach, axis=1)[:, 6])
        relative = known_mean(ratio(size, known_mean(size, axis=(0, 1))), axis=0)
        own = ratio(known_or(relative, 0) @ sampling.bands, ~np.isnan(relative) @ sampling.bands)
        liveliness = 1 + by_well / (by_well + _WELL_DOUBT) * (known_or(own, 1) - 1)
        return cls(np.stack(reach, axis=1), np.pad(liveliness, ((0, 1), (0, 0)), constant_values=1))

    def quantiles(
        self, level: Floats, spread: Floats, rows: Ints, probabilities: ArrayLike, leads: slice = slice(None)
    ) -> Floats:
        """(probability, well, lead). `spread` has both sides, and `rows` picks each well's liveliness."""
        bands, signed = lead_bands(level.shape[-1])[leads], 2 * np.asarray(probabilities) - 1
        below, above = interpolation(np.abs(signed), _CONFIDENCES) @ (bands @ self.reach).swapaxes(-1, -2)
        offset = np.where(signed[:, None] < 0, -below, above)
        sizes = spread[..., leads] * (self.liveliness[rows] @ bands.T)
        return level[:, leads] + offset[:, None] * sizes[(signed >= 0).astype(int)]


def expected_size(excess: Floats, spread: Floats) -> Floats:
    """The side of a (below or above, ...) `spread` on which each reading's `excess` over its forecast lies."""
    return np.where(excess < 0, spread[0], spread[1])


def _favouring_recent(surprises: Floats) -> Ints:
    """The tested origins, with the later half twice: their models were trained on more, as today's is."""
    origins = np.flatnonzero(~np.isnan(surprises).all(axis=(1, 2)))
    return np.concatenate([origins, origins[len(origins) // 2 :]])
