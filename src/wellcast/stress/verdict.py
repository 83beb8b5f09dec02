"""From the members' opinions to calibrated probabilities and one class, all learnt from validation rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import softmax

from wellcast.arrays import Floats, Ints
from wellcast.scoring.classes import brier, by_class
from wellcast.stress.panel import Panel

DECISIONS = ("balanced", "likeliest")
# Each pull counts as so much squared error, so it matters for hundreds of rows and fades for thousands.
_PULL_TO_EQUAL, _PULL_TO_UNCHANGED = 5.0, 10.0
_LEAST_WEIGHT, _FLOOR = 0.05, 1e-3
_TILTS, _NUDGES = np.linspace(0, 1, 11), (1, 0.7, 0.85, 1.2, 1.5, 2)


@dataclass(frozen=True)
class Verdict:
    weights: dict[str, float]
    sharpness: float  # multiplies the blend's log-probabilities
    offsets: Floats  # then added to them, by class
    stakes: Floats  # the predicted class is the one with the largest probability times stake

    @classmethod
    def of_one(cls, name: str, classes: int) -> Self:
        return cls({name: 1.0}, 1.0, np.zeros(classes), np.ones(classes))

    @classmethod
    def fit(cls, opinions: Mapping[str, Floats], truth: Ints, balanced: bool) -> Self:
        weights = _blend(opinions, truth)
        logs = _blended_logs(weights, opinions)
        verdict = cls(weights, *_calibration(logs, truth), np.ones(logs.shape[1]))
        return replace(verdict, stakes=_stakes(verdict.probabilities(opinions), truth)) if balanced else verdict

    def probabilities(self, opinions: Mapping[str, Floats]) -> Floats:
        return softmax(self.sharpness * _blended_logs(self.weights, opinions) + self.offsets, axis=1)

    def decide(self, probabilities: Floats) -> Ints:
        return np.argmax(probabilities * self.stakes, axis=1)


@dataclass(frozen=True)
class Classifier:
    panel: Panel
    verdict: Verdict

    def probabilities(self, values: Floats) -> Floats:
        return self.verdict.probabilities(self.panel.opinions(values))


def _blended_logs(weights: Mapping[str, float], opinions: Mapping[str, Floats]) -> Floats:
    blend = np.sum([weight * opinions[name] for name, weight in weights.items()], axis=0)
    return np.log(blend + _FLOOR / blend.shape[1])


def _blend(opinions: Mapping[str, Floats], truth: Ints) -> dict[str, float]:
    """The non-negative weights with the least Brier score. One member may take them all."""
    stacked, count = np.stack(list(opinions.values()), axis=-1), len(opinions)
    errors = (stacked - np.eye(stacked.shape[1])[truth][..., None]).reshape(-1, count)
    pull, whole = np.sqrt(_PULL_TO_EQUAL) * np.eye(count), np.full((1, count), 1e4)
    weights = nnls(np.vstack([errors, pull, whole]), np.r_[np.zeros(len(errors) + count), 1e4])[0]
    weights[weights < _LEAST_WEIGHT] = 0
    return {name: float(weight / weights.sum()) for name, weight in zip(opinions, weights, strict=True) if weight}


def _calibration(logs: Floats, truth: Ints) -> tuple[float, Floats]:
    def cost(change: Floats) -> float:
        said = softmax(np.exp(change[0]) * logs + change[1:], axis=1)
        return len(truth) * brier(truth, said) + _PULL_TO_UNCHANGED * float(change @ change)

    change = minimize(cost, np.zeros(1 + logs.shape[1]), method="L-BFGS-B").x
    return float(np.exp(change[0])), change[1:]


def _stakes(probabilities: Floats, truth: Ints) -> Floats:
    """Favour rare classes as far as that raises macro F1; a model that knows nothing keeps to the majority.

    The F1 that the probabilities themselves expect is far steadier than that of a rare class's few rows.
    """
    classes = probabilities.shape[1]
    shares = (np.bincount(truth, minlength=classes) + 1) / (len(truth) + classes)
    if brier(truth, probabilities) > 0.98 * brier(truth, np.tile(shares, (len(truth), 1))):
        return np.ones(classes)

    def macro_f1(stakes: Floats) -> float:
        said = np.argmax(probabilities * stakes, axis=1)
        return float(np.nanmean(by_class(probabilities.T @ np.eye(classes)[said])["f1"]))

    stakes = max(((shares.max() / shares) ** tilt for tilt in _TILTS), key=macro_f1)
    for own in [*np.eye(classes)[np.argsort(-shares, kind="stable")[1:]]] * 2:  # then one class at a time, twice
        stakes = max((stakes * nudge**own for nudge in _NUDGES), key=macro_f1)
    return stakes
