"""The units most likely to be in a worse class at the next assessment."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, Ints
from wellcast.parallel import Workers
from wellcast.stress.sample import Sample
from wellcast.stress.selection import assess
from wellcast.stress.survey import FEWEST_GROUPS, Survey
from wellcast.stress.trials import Assessment, folds_of, plan
from wellcast.stress.units import latest_rows

_FEWEST_PAIRS = 50
_LEARNERS = ("forest", "boosted")


class Worsening(NamedTuple):
    rows: Ints  # among the used rows, the likeliest first
    chance: Floats
    explanation: str


def worsening(survey: Survey, assessment: Assessment, seed: int, workers: Workers) -> Worsening:
    """Learnt from past changes of class if the table has them; otherwise read from `assessment`'s test rows."""
    sample, earlier = survey.sample, survey.earlier
    later = np.flatnonzero(earlier >= 0)
    if survey.times is None or len(later) < _FEWEST_PAIRS or len(np.unique(sample.groups[later])) < FEWEST_GROUPS:
        rows, said = assessment.rows, assessment.own.probabilities
        explanation = (
            "The table does not follow units from one assessment to the next, so this is no forecast: it lists the "
            "tested units whose attributes most resemble those of a worse class."
        )
    else:
        standing = np.column_stack([sample.values, sample.labels])
        changes = replace(sample.rows(later), values=standing[earlier[later]], is_text=np.append(sample.is_text, False))
        last = latest_rows(survey.times[later])
        by_time = np.sum(~last) >= _FEWEST_PAIRS
        folds = folds_of(changes, seed, last if by_time else None)
        trials = plan(folds, last, held_out=0) if by_time else plan(folds)
        learnt = assess(changes, folds, trials, _LEARNERS, False, seed, workers)
        rows = np.setdiff1d(np.flatnonzero(latest_rows(survey.times)), earlier)
        said = learnt.classifier.probabilities(standing[rows])
        explanation = (
            f"Learnt from {len(later):,} steps from one assessment to the next, and tested on "
            f"{'the last step' if by_time else 'other units'}. "
            + _record(changes, learnt, sample.labels[earlier[later]][learnt.rows])
        )
    chance = _worse(said, sample.labels[rows], sample.ordered)
    order = np.argsort(-chance, kind="stable")
    order = order[sample.labels[rows[order]] < sample.ordered - 1]
    return Worsening(rows[order], chance[order], explanation)


def _worse(probabilities: Floats, now: Ints, ordered: int) -> Floats:
    return np.sum(probabilities[:, :ordered] * (np.arange(ordered) > now[:, None]), axis=1)


def _record(changes: Sample, learnt: Assessment, before: Ints) -> str:
    """How the ranking did on rows that it never saw."""
    can, after = before < changes.ordered - 1, changes.labels[learnt.rows]
    worsened = ((after > before) & (after < changes.ordered))[can]
    if not worsened.any():
        return "None of those units worsened, so the ranking is unproven."
    chance = _worse(learnt.own.probabilities, before, changes.ordered)[can]
    top = np.argsort(-chance, kind="stable")[: max(len(chance) // 10, 1)]
    return (
        f"There {worsened.sum():,} of {len(worsened):,} units worsened, "
        f"and the top tenth of the ranking held {worsened[top].sum():,} of them."
    )
