import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wellcast.decisions.seasons import by_season, standardised_index
from wellcast.decisions.trends import seasonal_trends


def test_one_season_gives_theil_sen_and_kendall():
    levels = 0.1 * np.arange(16) + (-1) ** np.arange(16) * np.random.default_rng(0).uniform(0.2, 1, 16)
    found, sen = seasonal_trends(levels[None, :, None]), stats.theilslopes(levels)
    assert np.ravel(found[:3]) == pytest.approx([sen.slope, sen.low_slope, sen.high_slope], abs=1e-6)
    score = stats.kendalltau(np.arange(16), levels).statistic * 120
    assert found.p[0] == pytest.approx(2 * stats.norm.sf((score - 1) / np.sqrt(16 * 15 * 37 / 18)))


@given(st.floats(-2, 2), st.integers(0, 99))
def test_a_season_and_gaps_leave_a_trend_as_it_is(slope, seed):
    rng, months = np.random.default_rng(seed), np.arange(7, 127)
    levels = np.where(rng.random(120) < 0.3, np.nan, slope * months / 12 + 8 * np.sin(np.pi * months / 6))
    assert seasonal_trends(by_season(levels[None], months, 12)).slope[0] == pytest.approx(slope, abs=1e-4)


def test_wet_and_dry_spells_are_seldom_taken_for_trends():
    from scipy.signal import lfilter

    levels = lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=(400, 360)))[:, 120:]
    assert np.mean(seasonal_trends(levels.reshape(400, 20, 12)).p < 0.05) < 0.1


def test_the_index_of_a_record_is_standard_normal_in_every_season():
    record = np.random.default_rng(0).lognormal(size=(1, 40, 12)) + 10 * np.arange(12)
    index = standardised_index(record, record.reshape(1, -1), np.arange(480)[None], among=True).reshape(40, 12)
    assert index == pytest.approx(stats.norm.ppf((stats.rankdata(record[0], axis=0) - 0.5) / 40))
