"""The result's tables about rows and attributes."""

import numpy as np
import pandas as pd

from wellcast.arrays import Ints
from wellcast.features.collinearity import select_by_vif
from wellcast.features.low_rank import relative_loss
from wellcast.stress.encoding import Encoder
from wellcast.stress.giveaways import Clue, Findings
from wellcast.stress.reduction import RANK, Standardiser, approximation
from wellcast.stress.sample import Sample
from wellcast.stress.survey import Survey
from wellcast.stress.trials import Assessment
from wellcast.stress.worsening import Worsening
from wellcast.workflows.classifying.stored import StoredClassifier, joined_notes, named_rows

_MOST_RANKS = 12


def rows_table(survey: Survey, assessment: Assessment, stored: StoredClassifier) -> pd.DataFrame:
    """Every row of the input. One with no label gets the final model's class; a tested one, its test's."""
    used, classes = np.flatnonzero(survey.used), survey.classes
    said, probabilities = np.full(len(survey.table), -1), np.full((len(survey.table), len(classes.names)), np.nan)
    probabilities[used[assessment.rows]], said[used[assessment.rows]] = assessment.own
    status = np.where(survey.used, np.where(said < 0, "trained on", "tested"), "not used").astype(object)
    unlabelled = (survey.unused == "no label").to_numpy()
    probabilities[unlabelled], said[unlabelled] = stored.classified(survey.values[unlabelled])
    notes = [survey.unused[survey.unused != ""], survey.doubts]
    if assessment.untrained is not None:
        lines = survey.table.cells.index[used[assessment.untrained]]
        notes.append(pd.Series("incomplete or conflicting, so not trained on", lines, object))
        status[used[assessment.untrained & (said[used] < 0)]] = "not used"
    table = pd.DataFrame({"status": status, "actual": classes.named(survey.labels), "predicted": classes.named(said)})
    table[classes.probability_columns] = probabilities
    return named_rows(survey.table, survey.naming, table.assign(note=joined_notes(survey.table, pd.concat(notes))))


def worsening_table(survey: Survey, ranking: Worsening) -> pd.DataFrame:
    rows: Ints = np.flatnonzero(survey.used)[ranking.rows]
    every = {"row": np.arange(len(survey.table)) + 1, "class": survey.classes.named(survey.labels), "p_worse": 0.0}
    table = named_rows(survey.table, survey.naming, pd.DataFrame(every))
    return table.iloc[rows].assign(p_worse=ranking.chance).reset_index(drop=True)


def clue_name(survey: Survey, clue: Clue) -> str:
    return " / ".join(survey.attributes[number].name for number in clue.attributes)


def giveaways_table(survey: Survey, findings: Findings) -> pd.DataFrame:
    def withheld(clue: Clue) -> str:
        return ", ".join(survey.attributes[n].name for n in clue.attributes if n in findings.withheld)

    rows = [(clue_name(survey, clue), clue.accuracy, withheld(clue)) for clue in findings.giveaways]
    return pd.DataFrame(rows, columns=["giveaway", "accuracy", "withheld"])


def redundancy_tables(survey: Survey, sample: Sample, seed: int) -> dict[str, pd.DataFrame]:
    """The VIF table and the low-rank form's loss, worked out as a stack that is trained on `sample` does."""
    encoder, numbers = Encoder.fit(sample, seed)
    names = [survey.attributes[number].name for number in encoder.numeric]
    for text in encoder.texts:
        attribute = survey.attributes[text.attribute]
        names += [f"{attribute.name} = {(attribute.vocabulary or [])[code]}" for code in text.common]
        names += [f"{attribute.name}: share of {name}" for name in survey.classes.names[: text.shares.shape[1]]]
    table = Standardiser.fit(numbers.values).of(numbers.values)[:, : len(names)]
    kept, first, last = select_by_vif(table)
    ranks = np.arange(1, min(len(kept), _MOST_RANKS) + 1)
    losses = [relative_loss(table[:, kept], approximation(table[:, kept], rank, seed)) for rank in ranks.tolist()]
    vif = {"attribute": names, "vif": first, "final_vif": last, "kept": np.isin(np.arange(len(names)), kept)}
    return {
        "vif": pd.DataFrame(vif),
        "low_rank": pd.DataFrame({"rank": ranks, "relative_error": losses, "recipe": ranks == min(RANK, len(kept))}),
    }
