import numpy as np
import pytest
from assessments import budgets, surveyed, units

from wellcast.stress.giveaways import find_giveaways, telling_gaps


def found(table):
    survey = surveyed(table)
    names = [attribute.name for attribute in survey.attributes]
    findings = find_giveaways(survey.sample, list(range(len(names))), seed=0)
    clues = {tuple(names[number] for number in clue.attributes) for clue in findings.giveaways}
    return clues, {names[number] for number in findings.withheld}


def test_the_stage_and_the_ratio_behind_it_are_both_found():
    clues, withheld = found(budgets())
    assert clues == {("stage",), ("extraction", "resource")}
    assert withheld in ({"stage", "extraction"}, {"stage", "resource"})


def test_a_ratio_is_found_among_many_columns():
    noise = {f"n{number}": column for number, column in enumerate(np.random.default_rng(1).lognormal(size=(30, 240)))}
    assert found(budgets().drop(columns="stage").assign(**noise))[0] == {("extraction", "resource")}


def test_a_recoded_label_is_found():
    table = units()
    assert found(table.assign(colour=table["category"].str[-4:] + table["category"].str[:2]))[1] == {"colour"}


@pytest.mark.parametrize("rows", [30, 240])
def test_honest_evidence_is_left_alone(rows):
    assert found(units(rows)) == (set(), set())


def test_gaps_tell_only_if_they_mark_one_class():
    table = budgets()
    table.loc[:9, ["stage", "category"]] = np.nan, "saline"
    table.loc[20:29, "extraction"] = np.nan
    assert telling_gaps(surveyed(table).sample, [0, 1, 2]) == [2]
