import numpy as np
import pytest
from examples import cleaned, course, readings
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from wellcast.records.gaps import FILLS, fill_gaps


def gappy(seed, share=0.4):
    rng = np.random.default_rng(seed)
    levels = 100 * np.arange(5)[:, None] + rng.normal(size=(5, 40)).cumsum(axis=1)
    return np.where(rng.random(levels.shape) < share, np.nan, levels)


@pytest.mark.parametrize("method", FILLS)
@given(seed=st.integers(0, 10_000), share=st.sampled_from([0.2, 0.6, 0.97]))
def test_a_fill_keeps_readings_stays_in_their_range_and_sees_no_other_well(method, seed, share):
    levels = gappy(seed, share)
    for own, filled in zip(levels, fill_gaps(levels, method), strict=True):
        known = np.flatnonzero(~np.isnan(own))
        assert np.flatnonzero(~np.isnan(filled)).tolist() == (
            list(range(known[0], known[-1] + 1)) if known.size else []
        )
        assert (filled[known] == own[known]).all()
        assert not (filled > own[known].max(initial=-np.inf) + 1e-9).any()
        assert not (filled < own[known].min(initial=np.inf) - 1e-9).any()
        np.testing.assert_allclose(fill_gaps(own[None], method)[0], filled)


def test_pchip_is_scipys_between_the_second_and_the_last_but_one_reading():
    levels = gappy(0)
    for own, filled in zip(levels, fill_gaps(levels, "pchip"), strict=True):
        known = np.flatnonzero(~np.isnan(own))
        inner = np.arange(known[1], known[-2])
        np.testing.assert_allclose(filled[inner], PchipInterpolator(known, own[known])(inner))


def test_the_moving_median_takes_two_readings_on_each_side():
    assert fill_gaps(np.array([[50, 1, 2, np.nan, 4, 30, 60]]), "moving-median")[0, 3] == 3


def test_a_long_gap_is_filled_along_the_season():
    table = readings(wells=1, noise=0.01)
    history = cleaned(table.drop(range(60, 74)))
    assert not history.measured[0, 60:74].any()
    assert history.levels[0, 60:74] == pytest.approx(course(table["date"][60:74]), abs=0.15)
