"""The models that the `india` recipe is compared with. They are scored, and never stored."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from wellcast.arrays import Floats
from wellcast.stress.forests import plain_forest
from wellcast.stress.reduction import Reduction
from wellcast.stress.sample import Learner, Model, Sample
from wellcast.stress.stack import Network, Training

PLAIN_FOREST = "plain_forest"
_BAGS, _TREES_A_BAG = 10, 15
_MOST_ROWS = 5000  # a support vector machine's time grows with their square
_MOST_STEPS = _MOST_SQUARED = 40
_LSTM = Training(units=(64,), epochs=8)


@dataclass(frozen=True)
class _Vote:
    """The mean of some models on the table that VIF left."""

    reduction: Reduction
    models: list[Model]

    def probabilities(self, values: Floats) -> Floats:
        return np.mean([model.probabilities(self.reduction.of(values)) for model in self.models], axis=0)


@dataclass(frozen=True)
class _RowReader:
    network: Network

    def probabilities(self, values: Floats) -> Floats:
        return self.network.probabilities(_as_sequences(values))


@dataclass(frozen=True)
class _Classic:
    estimator: Any
    classes: int

    def probabilities(self, values: Floats) -> Floats:
        said = np.zeros((len(values), self.classes))
        if hasattr(self.estimator, "predict_proba"):
            said[:, self.estimator.classes_] = self.estimator.predict_proba(values)
        else:
            margins = self.estimator.decision_function(values)
            both = np.column_stack([-margins, margins]) if margins.ndim == 1 else 2 * margins
            said[:, self.estimator.classes_] = softmax(both, axis=1)
        return said


def lstm(sample: Sample, seed: int) -> Model:
    """One LSTM layer that reads a row's attributes as a sequence."""
    reduction, table = _reduced(sample)
    return _Vote(reduction, [_RowReader(Network.fit(_as_sequences(table.values), table, _LSTM, seed, both_ways=False))])


def bagged_forest(sample: Sample, seed: int) -> Model:
    reduction, table = _reduced(sample)
    bags = np.random.default_rng(seed).integers(len(table), size=(_BAGS, len(table)))
    return _Vote(reduction, [plain_forest(table.rows(bag), seed + n, _TREES_A_BAG) for n, bag in enumerate(bags)])


def classic_ensemble(sample: Sample, seed: int) -> Model:
    """A small neural network, a support vector machine and a quadratic response surface."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures
    from sklearn.svm import SVC

    reduction, table = _reduced(sample)
    table = table.at_most(_MOST_ROWS, seed)
    if table.shares.max() == 1:
        return plain_forest(sample, seed)
    degree = 2 if table.values.shape[1] <= _MOST_SQUARED else 1
    surface = make_pipeline(PolynomialFeatures(degree, include_bias=False), LogisticRegression(C=0.1))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        estimators = (MLPClassifier((32,), alpha=0.1, random_state=seed), SVC(), surface)
        return _Vote(reduction, [_Classic(each.fit(table.values, table.labels), table.classes) for each in estimators])


def _reduced(sample: Sample) -> tuple[Reduction, Sample]:
    reduction = Reduction.fit(sample.values, None, seed=0)
    return reduction, sample.holding(reduction.of(sample.values))


def _as_sequences(values: Floats) -> Floats:
    """One attribute a step, or several if that would make a very long sequence."""
    width = -(-values.shape[1] // _MOST_STEPS)
    return np.pad(values, ((0, 0), (0, -values.shape[1] % width))).reshape(len(values), -1, width)


RIVALS: dict[str, Learner] = {
    "lstm": lstm,
    "bagged_forest": bagged_forest,
    "classic_ensemble": classic_ensemble,
    PLAIN_FOREST: plain_forest,
}
