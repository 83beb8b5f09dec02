import numpy as np
import pandas as pd
import pytest
from assessments import assessments, surveyed, units

from wellcast import InputError


def names(survey):
    return [attribute.name for attribute in survey.attributes]


def test_spellings_join_and_official_classes_take_their_order():
    labels = ["Over Exploited"] * 5 + [
        "over-exploited",
        "\uff33AFE",
        "Safe",
        "Safe ",
        "Saline",
        "semi_critical",
        "Safe",
    ]
    survey = surveyed(units(12).assign(category=labels))
    assert survey.classes.names == ["Safe", "semi_critical", "Over Exploited", "Saline"]
    assert survey.classes.ordered == 3
    assert survey.labels.tolist() == [2] * 6 + [0, 0, 0, 3, 1, 0]


def test_names_constants_and_copies_of_the_label_are_no_attributes():
    table = units().assign(country="India", empty=np.nan, published=lambda rows: rows["category"].str.upper())
    survey = surveyed(table.assign(**{"S. No": np.arange(240)}), exclude=["Slope"])
    assert names(survey) == ["wells", "rain", "rock"]
    assert survey.copies == ["published"]


def test_a_missing_code_or_a_word_among_numbers_is_an_empty_cell():
    table = units(20).astype({"rain": object})
    table.loc[:2, "rain"] = ["-9999", "N/A", "heavy"]
    survey = surveyed(table)
    assert np.flatnonzero(np.isnan(survey.values[:, 1])).tolist() == [0, 1, 2]
    assert survey.doubts.tolist() == ["rain: 'heavy' is not a number"]


def test_a_row_that_was_entered_twice_stays_with_its_twin():
    groups = surveyed(pd.concat([units(50), units(50).assign(name=lambda rows: "x" + rows["name"])])).sample.groups
    assert (groups[:50] == groups[50:]).all()
    assert len(set(groups)) == 50


def test_units_are_followed_through_time_and_see_only_their_past():
    table = assessments(40)
    table.loc[table["year"] == 2024, "block"] = table["block"].str.lower()
    survey = surveyed(table, time="year")
    assert survey.earlier.tolist() == [-1] * 40 + list(range(80))
    np.testing.assert_equal(survey.values[:, -1], np.r_[np.full(40, np.nan), survey.labels[:80]])


@pytest.mark.parametrize(
    ("table", "roles", "message"),
    [
        (units(9), {}, "at least 10 rows"),
        (units().assign(category="safe"), {}, "two classes"),
        (units().assign(category=np.arange(240) / 7), {}, "holds measurements or names"),
        (units()[["name", "category"]], {}, "no column to learn"),
        (units().assign(state=["a", "b"] * 120), {"group": ["state"]}, "fewer than 3 groups"),
        (units().assign(year=2024), {"time": "year"}, "at least two years"),
        (units(), {"exclude": ["category"]}, "is the label"),
        (units(), {"group": ["district"]}, "no column named 'district'"),
    ],
)
def test_a_table_that_cannot_be_learnt_is_refused(table, roles, message):
    with pytest.raises(InputError, match=message):
        surveyed(table, **roles)
