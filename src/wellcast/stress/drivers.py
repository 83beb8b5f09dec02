"""Which attributes drive each class: how much worse its probability gets when one is shuffled among test rows."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from wellcast.arrays import Floats, Ints, known_or
from wellcast.parallel import Workers
from wellcast.scoring.classes import squared_errors
from wellcast.stress.labels import Classes
from wellcast.stress.sample import Sample
from wellcast.stress.schema import Attribute
from wellcast.stress.trials import Assessment
from wellcast.stress.verdict import Classifier

_PREDICTIONS, _MOST_ROWS = 30_000, 2000  # in all, and for one attribute
_CLEAR = 0.2  # the correlation between a change of value and of probability that counts as a direction


def drivers(
    assessment: Assessment, sample: Sample, attributes: list[Attribute], classes: Classes, seed: int, workers: Workers
) -> pd.DataFrame:
    """A row for each class and attribute: the rise in that class's Brier score, and what favours the class."""
    used, rng = assessment.classifier.panel.encoder.attributes, np.random.default_rng(seed)
    share = min(_PREDICTIONS / (len(used) + 1), _MOST_ROWS) / len(assessment.rows)
    tests = [np.flatnonzero(trial.test) for trial in assessment.trials]
    rows = [np.resize(rng.permutation(test), int(np.ceil(min(share, 5) * len(test)))) for test in tests]
    donors = [rng.choice(test, len(each)) for test, each in zip(tests, rows, strict=True)]
    tasks = [
        partial(_swapped, classifier, sample.values[own], sample.values[other], used)
        for classifier, own, other in zip(assessment.tried, rows, donors, strict=True)
    ]
    before, *after = np.concatenate(workers.run("Finding the drivers", tasks), axis=1)
    own, other = sample.rows(np.concatenate(rows)), sample.rows(np.concatenate(donors))
    table = []
    for number, said in zip(used, after, strict=True):
        rises = (squared_errors(own.labels, said) - squared_errors(own.labels, before)).mean(axis=0)
        for code, rise in enumerate(rises):
            change = said[:, code] - before[:, code]
            favours = _favours(attributes[number], own.values[:, number], other.values[:, number], change)
            table.append((code, attributes[number].name, rise, favours))
    ranked = pd.DataFrame(table, columns=["class", "attribute", "importance", "favoured_by"])
    ranked = ranked.sort_values(["class", "importance"], ascending=[True, False], ignore_index=True)
    return ranked.assign(**{"class": classes.named(ranked["class"].to_numpy(int))})


def _swapped(classifier: Classifier, own: Floats, other: Floats, attributes: list[int]) -> Floats:
    """(1 + attribute, row, class): as the rows are, then with each attribute taken from the other rows."""
    copies = np.repeat(own[None], 1 + len(attributes), axis=0)
    for copy, attribute in zip(copies[1:], attributes, strict=True):
        copy[:, attribute] = other[:, attribute]
    return classifier.probabilities(np.vstack(list(copies))).reshape(len(copies), len(own), -1)


def _favours(attribute: Attribute, old: Floats, new: Floats, change: Floats) -> str:
    if attribute.vocabulary is not None:
        codes: Ints = known_or(new, len(attribute.vocabulary)).astype(int)
        gains = np.bincount(codes, change) / (np.bincount(codes) + 5)
        return [*attribute.vocabulary, "(empty)"][gains.argmax()]
    moves = known_or(np.diff(rankdata([old, new], nan_policy="omit").reshape(2, -1), axis=0)[0], 0)
    agreement = moves @ change / (np.linalg.norm(moves) * np.linalg.norm(change) or 1)
    return "high values" if agreement > _CLEAR else "low values" if agreement < -_CLEAR else "no one direction"
