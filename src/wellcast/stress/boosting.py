"""Boosted trees, kept in LightGBM's text format.

Ordered classes get one model for each boundary, "worse than safe" and so on. A rare class such as critical then
learns from all the rows on either side of it.
"""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.scoring.classes import deal
from wellcast.stress.sample import Sample

_MOST_ROUNDS, _SMALL_ROUNDS = 400, 120
_LEAST_GAIN = 3e-4  # in log loss, which falls for ever where the classes are cleanly parted
_ENOUGH_TO_WATCH = 1000  # rows; with fewer, a stop chosen on a fifth of them is mostly noise


@dataclass(frozen=True)
class Booster:
    text: str  # empty if the rows had only one outcome
    outcomes: Ints  # those that the rows had
    width: int

    def probabilities(self, values: Floats) -> Floats:
        from lightgbm import Booster as Trees

        said = np.asarray(Trees(model_str=self.text).predict(values, num_threads=1) if self.text else [[1.0]])
        full = np.zeros((len(values), self.width))
        full[:, self.outcomes] = np.column_stack([1 - said, said]) if said.ndim == 1 else said
        return full


@dataclass(frozen=True)
class Boosted:
    kinds: Booster  # the ordered classes as one, then each of the others
    boundaries: list[Booster]

    def probabilities(self, values: Floats) -> Floats:
        kinds = self.kinds.probabilities(values)
        worse = [np.ones(len(values)), *(each.probabilities(values)[:, 1] for each in self.boundaries)]
        rising = np.sort(np.column_stack(worse), axis=1)  # separate models can cross
        return np.hstack([kinds[:, :1] * np.diff(rising, prepend=0)[:, ::-1], kinds[:, 1:]])


def boosted(sample: Sample, seed: int, randomised: bool = False) -> Boosted:
    """`randomised` draws the split points at random, which suits few and noisy rows."""
    boundaries = max(sample.ordered - 1, 0)
    ranked = sample.rows(sample.labels <= boundaries)
    return Boosted(
        _boost(sample, np.maximum(sample.labels - boundaries, 0), sample.classes - boundaries, seed, randomised),
        [_boost(ranked, (ranked.labels > step).astype(int), 2, seed, randomised) for step in range(boundaries)],
    )


def _boost(sample: Sample, targets: Ints, width: int, seed: int, randomised: bool) -> Booster:
    import lightgbm

    outcomes, codes = np.unique(targets, return_inverse=True)
    if len(outcomes) < 2:
        return Booster("", outcomes if len(outcomes) else np.zeros(1, int), width)
    large = len(sample) >= _ENOUGH_TO_WATCH
    settings = {
        "objective": "binary" if len(outcomes) == 2 else "multiclass",
        "num_class": 1 if len(outcomes) == 2 else len(outcomes),
        "learning_rate": 0.08 if large else 0.05,
        "num_leaves": int(np.clip(len(sample) // 400, 6, 24)),
        "min_data_in_leaf": int(np.clip(len(sample) // 15, 2, 8 if randomised else 20)),
        "feature_fraction": 0.6,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "lambda_l2": 5,
        "extra_trees": randomised,
        "seed": seed,
        "num_threads": 1,
        "force_col_wise": True,
        "feature_pre_filter": False,
        "verbose": -1,
    }
    rows, rounds = lightgbm.Dataset(sample.values, codes, params=settings), _SMALL_ROUNDS * (1 + randomised)
    if large and (watched := deal(codes, sample.groups, 5, seed) == 0).mean() < 0.5:
        fitted, checked = (rows.subset(np.flatnonzero(part).tolist()) for part in (~watched, watched))
        stop = lightgbm.early_stopping(20, verbose=False, min_delta=_LEAST_GAIN)
        rounds = int(1.1 * lightgbm.train(settings, fitted, _MOST_ROUNDS, [checked], callbacks=[stop]).best_iteration)
    return Booster(lightgbm.train(settings, rows, rounds).model_to_string(), outcomes, width)
