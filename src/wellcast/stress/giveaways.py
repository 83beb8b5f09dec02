"""Finding a column, or a ratio of two, that holds the label itself."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from wellcast.arrays import Floats, Ints, known_or
from wellcast.stress.encoding import ratios
from wellcast.stress.sample import Sample
from wellcast.stress.trials import folds_of

# The share of the majority class's mistakes that a clue may leave. Last year's stage leaves about an eighth.
_GIVEAWAY, _STAND_IN = 0.08, 0.3
_FEWEST_MISTAKES = 8  # with fewer to remove, some ratio does it by luck
_SCREENED_ROWS, _SHORTLIST, _PAIRS_AT_ONCE = 600, 25, 2000


class Clue(NamedTuple):
    attributes: tuple[int, ...]  # one, or the two of a ratio
    accuracy: float
    left: float


class Findings(NamedTuple):
    giveaways: list[Clue]  # the strongest first; later ones may be mere stand-ins
    withheld: list[int]  # without these attributes, none of the giveaways can be formed
    strongest: Clue | None  # of the clues that remain


def find_giveaways(sample: Sample, suspects: list[int], seed: int) -> Findings:
    """Name the strongest clue and withhold an attribute of it, until what remains is honest evidence."""
    if len(sample) * (1 - sample.shares.max()) < _FEWEST_MISTAKES:
        return Findings([], [], None)
    alone = {n: _clue((n,), sample, seed) for n in suspects}
    pairs = _likely_pairs(sample, [n for n in suspects if not sample.is_text[n]], seed)
    known: dict[tuple[int, ...], Clue] = {}
    found: list[Clue] = []
    withheld: list[int] = []
    strongest = None
    while len(withheld) < len(suspects):
        shortlist = [tuple(pair) for pair in pairs[~np.isin(pairs, withheld).any(axis=1)][:_SHORTLIST].tolist()]
        known |= {pair: _clue(_rising(pair, sample), sample, seed) for pair in shortlist if pair not in known}
        # A ratio counts only if it says clearly more than its parts.
        clues = [known[pair] for pair in shortlist if known[pair].left < 0.8 * min(alone[n].left for n in pair)]
        clues = sorted([*(alone[n] for n in suspects if n not in withheld), *clues], key=lambda clue: clue.left)
        if clues[0].left > (_STAND_IN if found else _GIVEAWAY):
            strongest = clues[0]
            break
        shared = Counter(n for clue in clues if clue.left <= _STAND_IN for n in clue.attributes)
        withheld.append(max(clues[0].attributes, key=lambda n: (shared[n], -alone[n].left)))
        found += [clue for clue in clues if withheld[-1] in clue.attributes and clue.left <= _STAND_IN][:3]
    return Findings(sorted(found, key=lambda clue: clue.left), withheld, strongest)


def telling_gaps(sample: Sample, attributes: list[int]) -> list[int]:
    """The attributes whose empty cells mark one class, as an empty stage marks saline units."""

    def marks(labels: Ints) -> bool:
        counts = np.bincount(labels, minlength=sample.classes)
        return bool(counts.max() >= max(0.9 * len(labels), 3) and sample.shares[counts.argmax()] < 0.5)

    return [number for number in attributes if marks(sample.labels[np.isnan(sample.values[:, number])])]


def _likely_pairs(sample: Sample, numeric: list[int], seed: int) -> Ints:
    """Every pair, the first being those whose ratio puts rows of one class next to each other."""
    pairs = np.array(list(combinations(numeric, 2)), int).reshape(-1, 2)
    rows = sample.rows(np.random.default_rng(seed).permutation(len(sample))[:_SCREENED_ROWS])
    changes = [
        np.count_nonzero(np.diff(rows.labels[np.argsort(ratios(rows.values, part).T, axis=1)], axis=1), axis=1)
        for part in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    ]
    return pairs[np.argsort(np.concatenate(changes), kind="stable")]


def _rising(pair: tuple[int, ...], sample: Sample) -> tuple[int, ...]:
    """The way up in which the ratio grows with stress, as extraction over resource does."""
    ranked = sample.rows(sample.labels < sample.ordered)
    ranks = rankdata(known_or(ratios(ranked.values, np.array([pair]))[:, 0], 0))
    return pair[::-1] if (ranks - (len(ranks) + 1) / 2) @ ranked.labels < 0 else pair


def _clue(attributes: tuple[int, ...], sample: Sample, seed: int) -> Clue:
    values = ratios(sample.values, np.array([attributes]))[:, 0] if attributes[1:] else sample.values[:, attributes[0]]
    said = _by_value(values, sample, seed) if sample.is_text[attributes[0]] else _by_thresholds(values, sample)
    accuracy = float(np.mean(said == sample.labels))
    return Clue(attributes, accuracy, (1 - accuracy) / float(1 - sample.shares.max()))


def _by_thresholds(values: Floats, sample: Sample) -> Ints:
    """A rule of about one interval a class, which is too small to learn rows by heart."""
    from sklearn.tree import DecisionTreeClassifier

    ranks = known_or(rankdata(values, nan_policy="omit"), -1)[:, None]
    intervals = sample.classes + int(np.isnan(values).any()) + (len(sample) >= 200)
    return DecisionTreeClassifier(max_leaf_nodes=intervals, random_state=0).fit(ranks, sample.labels).predict(ranks)


def _by_value(values: Floats, sample: Sample, seed: int) -> Ints:
    """The commonest class of the rows in other folds that have the same text."""
    codes, folds = known_or(values, -1).astype(int) + 1, folds_of(sample, seed)
    counts = np.zeros((folds.max() + 1, codes.max() + 1, sample.classes))
    np.add.at(counts, (folds, codes, sample.labels), 1)
    return np.argmax((counts.sum(axis=0) - counts)[folds, codes] + sample.shares / 2, axis=1)
