"""The scores of a tested procedure beside its baselines, as tables."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from wellcast.arrays import Ints
from wellcast.scoring.classes import by_class, class_scores, confusion
from wellcast.stress.survey import Survey
from wellcast.stress.trials import Assessment, Tested, majority

ALL, WITHOUT = "all", "without giveaways"  # the attributes that a score rests on
FOLLOWED = "with an earlier label"
MAJORITY, LAST_LABEL = "majority", "last_label"


def score_tables(survey: Survey, assessments: Mapping[str, Assessment]) -> dict[str, pd.DataFrame]:
    overall, each_class, counts = [], [], []
    names = survey.classes.names
    for key, truth, (probabilities, said) in _entries(survey, assessments):
        overall.append(key | {"rows": len(truth)} | class_scores(truth, said, probabilities))
        matrix = confusion(truth, said, len(names))
        each_class.append(pd.DataFrame(key | {"class": names, "rows": matrix.sum(axis=1)} | by_class(matrix)))
        pairs = pd.MultiIndex.from_product([names, names], names=["actual", "predicted"]).to_frame(index=False)
        counts.append(pd.DataFrame(key | dict(pairs) | {"rows": matrix.ravel()}))
    return {
        "scores": pd.DataFrame(overall),
        "class_scores": pd.concat(each_class, ignore_index=True),
        "confusion": pd.concat(counts, ignore_index=True),
    }


def _entries(survey: Survey, assessments: Mapping[str, Assessment]) -> Iterator[tuple[dict[str, str], Ints, Tested]]:
    def key(model: str, attributes: str, tested_on: str = "all") -> dict[str, str]:
        return {"model": model, "attributes": attributes, "tested_on": tested_on}

    first, labels = assessments[ALL], survey.sample.labels
    truth, own_name = labels[first.rows], next(iter(first.results))
    for attributes, assessment in assessments.items():
        yield key(own_name, attributes), truth, assessment.own
    yield key(MAJORITY, "none"), truth, majority(survey.sample, first.trials)
    earlier = survey.earlier[first.rows]
    if survey.by_time and (followed := earlier >= 0).any():
        # Compared on the same rows: a unit with no earlier label would only count against repeating it.
        for attributes, assessment in assessments.items():
            probabilities, said = assessment.own
            yield key(own_name, attributes, FOLLOWED), truth[followed], Tested(probabilities[followed], said[followed])
        last = labels[earlier[followed]]
        yield key(LAST_LABEL, "none", FOLLOWED), truth[followed], Tested(np.eye(survey.sample.classes)[last], last)
    for attributes, assessment in assessments.items():
        for name, tested in list(assessment.results.items())[1:]:
            yield key(name, attributes), truth, tested


def reliability(truth: Ints, tested: Tested, bins: int = 10) -> pd.DataFrame:
    """How often a class occurred when it was given about each probability."""
    said = tested.probabilities.ravel()
    pairs = pd.DataFrame({"probability": said, "frequency": np.eye(tested.probabilities.shape[1])[truth].ravel()})
    binned = pairs.groupby(np.minimum(said * bins, bins - 1).astype(int))
    return binned.mean().assign(cases=binned.size()).reset_index(drop=True)
