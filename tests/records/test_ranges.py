import numpy as np
import pytest
from examples import readings

from wellcast.records.network import Network
from wellcast.records.ranges import Verdict, check_ranges


def verdicts(table, valid_range=None):
    verdict = check_ranges(Network.from_table(table), valid_range)
    return {int(row): verdict[row] for row in np.flatnonzero(verdict)}


@pytest.mark.parametrize("code", [0, -9999, 999.9, -99, -32768])
def test_codes_are_found_alone_and_in_runs(code):
    table, rows = readings(wells=1), [0, 30, *range(60, 90), 143]
    table.loc[rows, "level"] = code
    assert verdicts(table) == dict.fromkeys(rows, Verdict.MISSING_CODE)


@pytest.mark.parametrize("level", [0, 99, 999])
def test_a_level_that_passes_through_a_code_is_real(level):
    table = readings(wells=1, datum=level, trend=0)
    table["level"] = table["level"].round(1)
    assert (table["level"] == level).sum() > 5
    assert verdicts(table) == {}


@pytest.mark.parametrize("level", [3170.0, 1e12])
def test_a_level_far_from_all_others_is_impossible(level):
    table = readings(wells=2)
    table.loc[200, "level"] = level
    assert verdicts(table) == {200: Verdict.IMPOSSIBLE}


def test_a_given_range_holds_at_both_ends():
    table = readings(wells=1)
    outside = table.index[~table["level"].between(47, 50)]
    assert verdicts(table, (47, 50)) == dict.fromkeys(outside, Verdict.OUT_OF_RANGE)
