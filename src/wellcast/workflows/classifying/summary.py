"""A classification in plain sentences."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wellcast.io.columns import listed
from wellcast.stress.giveaways import Findings
from wellcast.stress.survey import Survey
from wellcast.stress.trials import Assessment
from wellcast.workflows.classifying.scorecard import ALL, FOLLOWED, LAST_LABEL, MAJORITY, WITHOUT
from wellcast.workflows.classifying.tables import clue_name
from wellcast.workflows.reading import counted

_RARE, _STRONG = 10, 0.25  # rows of a class; the share of the majority's mistakes that a strong clue leaves


def understood(survey: Survey) -> str:
    counts = np.bincount(survey.sample.labels, minlength=survey.sample.classes)
    classes = ", ".join(f"{name} ({count:,})" for name, count in zip(survey.classes.names, counts, strict=True))
    opening = (
        f"{survey.table.name}: {counted(len(survey.table), 'row')}, {counted(len(survey.attributes), 'attribute')}. "
        f"Classes in '{survey.roles.label}'{', in their official order' * bool(survey.classes.ordered)}: {classes}."
    )
    return " ".join([opening, *survey.notes])


def summarise(
    survey: Survey, assessment: Assessment, findings: Findings, tables: Mapping[str, pd.DataFrame]
) -> list[str]:
    scores = tables["scores"].set_index(["model", "attributes", "tested_on"]).to_dict("index")
    own = next(iter(assessment.results))

    def figures(*key: str) -> str:
        return "accuracy {accuracy:.1%}, macro F1 {macro_f1:.2f}, Brier score {brier:.3f}".format_map(scores[key])

    sentences = [f"'{copy}' is a copy of the label and gives it away, so no model uses it." for copy in survey.copies]
    if findings.giveaways:
        clues = [f"'{clue_name(survey, clue)}' ({clue.accuracy:.1%} right alone)" for clue in findings.giveaways]
        sentences.append(
            f"The label is given away by {', '.join(clues[:3])}{' and others' * (len(clues) > 3)}, "
            "so the score with all attributes says nothing about skill."
        )
    sentences.append(f"{_test(survey, assessment)}: {figures(own, ALL, 'all')}.")
    if findings.giveaways:
        withheld = listed([survey.attributes[number].name for number in findings.withheld])
        sentences.append(f"Without {withheld}: {figures(own, WITHOUT, 'all')}.")
    sentences.append(f"Always naming the commonest class: {figures(MAJORITY, 'none', 'all')}.")
    honest = WITHOUT if findings.giveaways else ALL
    if scores[own, honest, "all"]["brier"] > 0.98 * scores[MAJORITY, "none", "all"]["brier"]:
        sentences.append("The model does no better than that: these attributes say little about the class.")
    if last := scores.get((LAST_LABEL, "none", FOLLOWED)):
        sentences.append(
            f"On the {counted(last['rows'], 'row')} with an earlier label, repeating it has "
            f"{figures(LAST_LABEL, 'none', FOLLOWED)}; the model{' without giveaways' * (honest != ALL)} has "
            f"{figures(own, honest, FOLLOWED)}."
        )
    elif survey.by_time:
        sentences.append(
            "No unit could be followed from one assessment to the next, so there is no comparison with repeating "
            "the last label. Name the columns that identify a unit with --unit-columns."
        )
    if (clue := findings.strongest) and clue.left <= _STRONG:
        sentences.append(
            f"Most of that skill is in '{clue_name(survey, clue)}' ({clue.accuracy:.1%} right alone). "
            "Exclude it if it is not known before the class is."
        )
    return [*sentences, *_method(assessment), *_cautions(survey)]


def of_predictions(predictions: pd.DataFrame, name: str) -> list[str]:
    counts = ", ".join(f"{count:,} {label}" for label, count in predictions["predicted"].value_counts().items())
    noted = predictions["note"][predictions["note"] != ""]
    doubts = [f"There is a note on {len(noted):,} of them, such as: {note}." for note in noted[:1]]
    return [" ".join([f"Classified {counted(len(predictions), 'row')} of {name}: {counts}.", *doubts])]


def _test(survey: Survey, assessment: Assessment) -> str:
    rows, roles, sample = assessment.rows, survey.roles, survey.sample
    sentence = f"Tested on {counted(len(rows), 'row')} that the model had not seen"
    if survey.by_time and roles.time and survey.times is not None:
        spelt = survey.table.spelt(roles.time)[survey.used].to_numpy()[rows[np.argsort(survey.times[rows])]]
        sentence += f", from {' to '.join(dict.fromkeys(spelt[[0, -1]]))} after training on earlier assessments"
    if roles.group:
        return f"{sentence}, with each {' and '.join(roles.group)} on one side of every split"
    if not survey.by_time and len(np.unique(sample.groups)) < len(sample):
        return f"{sentence}, with the repeats of a unit or row kept on one side of every split"
    return sentence


def _method(assessment: Assessment) -> list[str]:
    verdict = assessment.classifier.verdict
    if assessment.notes:
        return assessment.notes
    blend = ", ".join(f"{name} {weight:.0%}" for name, weight in verdict.weights.items())
    tilted = (
        " The predicted class favours rare classes, which raises macro F1 and can lower accuracy; "
        "--decide likeliest turns that off."
    )
    return [f"The model, chosen by validation: {blend}.{tilted * bool(np.ptp(verdict.stakes))}"]


def _cautions(survey: Survey) -> list[str]:
    sentences = []
    counts = np.bincount(survey.sample.labels, minlength=survey.sample.classes)
    if rare := [str(name) for name, count in zip(survey.classes.names, counts, strict=True) if count < _RARE]:
        sentences.append(f"Fewer than {_RARE} rows have the label {listed(rare)}: too few to learn or score it well.")
    if reasons := survey.unused[survey.unused != ""].value_counts().to_dict():
        each = ", ".join(f"{count:,} with {reason}" for reason, count in reasons.items())
        sentences.append(f"Rows not trained or tested on: {each}. They are marked in rows.csv.")
    if len(doubts := survey.doubts):
        sentences.append(
            f"{counted(len(doubts), 'cell')} counted as empty, such as line {doubts.index[0]}, {doubts.iloc[0]}."
        )
    return sentences
