"""Random forests on partitions of the rows, stacked under a bidirectional LSTM (DEBi-LSTM)."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from wellcast.arrays import Floats
from wellcast.scoring.classes import brier, deal
from wellcast.stress.forests import Forest, plain_forest
from wellcast.stress.reduction import RANK, Reduction
from wellcast.stress.sample import Sample

OPTIMISERS = {"adam": (0.9, 0.999), "rmsprop": (0.0, 0.9)}  # decay of the gradient's mean and of its square
_PARTITIONS, _TREES = 12, 25
_MOST_ROWS_SEEN = 2048  # by the network of a stack that is only a candidate; more would be another shape to compile


@dataclass(frozen=True)
class Training:
    """The defaults are the published settings."""

    units: tuple[int, ...] = (128, 64)
    dropout: float = 0.1  # after the second LSTM; the other two stay at 0.2
    batch: int = 32
    epochs: float = 2
    optimiser: str = "adam"
    learning_rate: float = 0.01


@dataclass(frozen=True)
class Network:
    weights: dict[str, Floats]

    @classmethod
    def fit(cls, sequences: Floats, sample: Sample, training: Training, seed: int, both_ways: bool = True) -> Self:
        from wellcast.nn.sequence_classifier import cross_entropy, examples, initial_weights
        from wellcast.nn.training import Schedule, train

        rng = np.random.default_rng(seed)
        weights = initial_weights(sequences.shape[2], training.units, sample.classes, both_ways, rng)
        data = examples(sequences, sample.labels, training.batch, (0.2, training.dropout, 0.2))
        updates = math.ceil(training.epochs * math.ceil(len(sample) / training.batch))
        # An LSTM with ReLU is unbounded, and at this learning rate it can blow up without clipping.
        schedule = Schedule(updates, training.learning_rate, largest_gradient=1.0, betas=OPTIMISERS[training.optimiser])
        return cls(train(cross_entropy, weights, data, schedule, seed))

    def probabilities(self, sequences: Floats) -> Floats:
        from wellcast.nn.sequence_classifier import class_probabilities

        said = np.nan_to_num(class_probabilities(self.weights, sequences).astype(float)) + 1e-12
        return said / said.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Team:
    reduction: Reduction
    forests: list[Forest]

    @classmethod
    def fit(cls, sample: Sample, rank: int | None, seed: int) -> tuple[Self, Floats]:
        """Also returns the rows' out-of-fold votes: a row's own forest is replaced by the mean of the others."""
        reduction = Reduction.fit(sample.values, rank, seed)
        reduced = sample.holding(reduction.of(sample.values))
        parts = np.unique(deal(sample.labels, sample.groups, _PARTITIONS, seed), return_inverse=True)[1]
        count = int(parts.max()) + 1
        team = cls(reduction, [plain_forest(reduced.rows(parts == n), seed + n, _TREES) for n in range(count)])
        votes, own = team.votes(sample.values), (np.arange(len(sample)), parts)
        votes[own] = (votes.sum(axis=1) - votes[own]) / (count - 1) if count > 1 else sample.shares
        return team, votes

    def votes(self, values: Floats) -> Floats:
        """(row, forest, class)"""
        reduced = self.reduction.of(values)
        return np.stack([forest.probabilities(reduced) for forest in self.forests], axis=1)


@dataclass(frozen=True)
class Stack:
    team: Team
    network: Network

    @classmethod
    def fit(cls, sample: Sample, seed: int, rank: int | None, training: Training) -> Self:
        team, votes = Team.fit(sample, rank, seed)
        return cls(team, Network.fit(votes, sample, training, seed))

    def probabilities(self, values: Floats) -> Floats:
        return self.network.probabilities(self.team.votes(values))


def quick_stack(sample: Sample, seed: int) -> Stack:
    """The published settings with no search. The forests' out-of-fold votes choose the table."""
    teams = [Team.fit(sample, rank, seed) for rank in (None, RANK)]
    team, votes = min(teams, key=lambda fitted: brier(sample.labels, fitted[1].mean(axis=1)))
    seen = np.random.default_rng(seed).permutation(len(sample))[:_MOST_ROWS_SEEN]
    return Stack(team, Network.fit(votes[seen], sample.rows(seen), Training(), seed))
