"""From attributes to the numbers that learners read. Everything here is fitted on training rows alone."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean, known_or, known_quantile, ratio
from wellcast.scoring.classes import deal
from wellcast.stress.sample import Sample

_MOST_INDICATORS, _FEWEST_FOR_INDICATOR = 12, 3
_PRIOR_ROWS = 5  # a text value's class shares start from this many average rows
_MOST_RATIOS, _MOST_PAIRED, _SCREENED_ROWS, _BINS = 8, 40, 2000, 8


@dataclass(frozen=True)
class TextCode:
    """An indicator for each common value, and the class shares of each value if there are more than those."""

    attribute: int
    common: Ints
    shares: Floats  # (value, class); the last row stands for a value that is missing or new

    def of(self, values: Floats) -> Floats:
        codes = known_or(values[:, self.attribute], -1).astype(int)
        return np.hstack([codes[:, None] == self.common, self.shares[np.minimum(codes, len(self.shares) - 1)]])


@dataclass(frozen=True)
class Encoder:
    """Numbers as they are, and then the text columns' codes. Constant attributes are left out."""

    numeric: Ints
    texts: list[TextCode]

    @classmethod
    def fit(cls, sample: Sample, seed: int) -> tuple[Self, Sample]:
        """Also returns the encoded rows. Their class shares come from other folds, or each would hold its label."""
        varying = np.array([len(np.unique(column)) > 1 for column in sample.values.T])
        texts = [_text_code(sample, int(attribute)) for attribute in np.flatnonzero(varying & sample.is_text)]
        encoder = cls(np.flatnonzero(varying & ~sample.is_text), texts)
        encoded = encoder.encode(sample.values)
        if any(text.shares.size for text in texts):
            folds = deal(sample.labels, sample.groups, 5, seed)
            for held in (folds == fold for fold in np.unique(folds)):
                others = sample.rows(~held)
                blind = [
                    TextCode(t.attribute, t.common, _shares(others, t.attribute, sample.shares)) if t.shares.size else t
                    for t in texts
                ]
                encoded[held] = cls(encoder.numeric, blind).encode(sample.values[held])
        return encoder, sample.holding(encoded)

    def encode(self, values: Floats) -> Floats:
        encoded = np.hstack([values[:, self.numeric], *(text.of(values) for text in self.texts)])
        return encoded if encoded.shape[1] else np.zeros((len(values), 1))

    @property
    def attributes(self) -> list[int]:
        return [*self.numeric.tolist(), *(text.attribute for text in self.texts)]


def _text_code(sample: Sample, attribute: int) -> TextCode:
    column = sample.values[:, attribute]
    counts = np.bincount(column[~np.isnan(column)].astype(int))
    common = np.argsort(-counts, kind="stable")[:_MOST_INDICATORS]
    many = np.count_nonzero(counts) > _MOST_INDICATORS
    shares = _shares(sample, attribute, sample.shares) if many else np.zeros((1, 0))
    return TextCode(attribute, common[counts[common] >= _FEWEST_FOR_INDICATOR], shares)


def _shares(sample: Sample, attribute: int, overall: Floats) -> Floats:
    known = sample.rows(~np.isnan(sample.values[:, attribute]))
    codes = known.values[:, attribute].astype(int)
    counts = np.tile(_PRIOR_ROWS * overall, (codes.max(initial=-1) + 2, 1))
    np.add.at(counts, (codes, known.labels), 1)
    return counts / counts.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class TreeInputs:
    """Adds the ratios that trees cannot form, such as recharge over area, and draws in long tails.

    Random split points are wasted on a long tail, and single precision on a large offset.
    """

    pairs: Ints  # (ratio, 2)
    unit: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def fit(cls, sample: Sample, seed: int) -> Self:
        pairs = _telling_pairs(sample.at_most(_SCREENED_ROWS, seed))
        wide = with_ratios(sample.values, pairs).T
        unit = known_or(known_quantile(np.where(wide == 0, np.nan, np.abs(wide)), 0.5), 1) / 5
        drawn_in = np.arcsinh(wide / unit[:, None])
        centre = known_or(known_mean(drawn_in), 0)
        spread = np.sqrt(known_mean((drawn_in - centre[:, None]) ** 2))
        return cls(pairs, unit, centre, np.where(spread > 0, spread, 1))

    def of(self, values: Floats) -> Floats:
        return (np.arcsinh(with_ratios(values, self.pairs) / self.unit) - self.centre) / self.spread


def with_ratios(values: Floats, pairs: Ints) -> Floats:
    return np.hstack([values, ratios(values, pairs)])


def ratios(values: Floats, pairs: Ints) -> Floats:
    """Something over nothing is very large rather than missing."""
    top, bottom = values[:, pairs[:, 0]], values[:, pairs[:, 1]]
    return np.where(bottom == 0, np.where(top == 0, np.nan, np.sign(top) * 1e9), ratio(top, bottom))


def _telling_pairs(sample: Sample) -> Ints:
    """The pairs of amounts whose ratio tells the classes apart better than either amount does."""
    amounts = [n for n, column in enumerate(sample.values.T) if not (column < 0).any() and len(np.unique(column)) > 10]
    alone = _purity(sample.values, sample)
    amounts = sorted(sorted(amounts, key=lambda n: -alone[n])[:_MOST_PAIRED])
    pairs = np.array(list(combinations(amounts, 2)), int).reshape(-1, 2)
    gain = _purity(ratios(sample.values, pairs), sample) - alone[pairs].max(axis=1)
    best = np.argsort(-gain, kind="stable")[: min(_MOST_RATIOS, (len(amounts) + 1) // 2)]
    return pairs[best]


def _purity(columns: Floats, sample: Sample) -> Floats:
    """Gini purity when each column is cut into equally filled bins, with one more for missing cells."""
    edges = known_quantile(columns.T, np.arange(1, _BINS) / _BINS)
    bins = np.where(np.isnan(columns), _BINS, sum(columns > edge for edge in edges.T))
    shape = (columns.shape[1], _BINS + 1, sample.classes)
    cells = (np.arange(shape[0]) * shape[1] + bins) * shape[2] + sample.labels[:, None]
    counts = np.bincount(cells.ravel(), minlength=int(np.prod(shape))).reshape(shape)
    return np.sum(counts**2 / np.maximum(counts.sum(axis=2, keepdims=True), 1), axis=(1, 2))
