import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellcast import InputError
from wellcast.features.wavelets import boundary_rows, causal_packets, filter_names, modwpt, scaling_filter

SERIES = np.random.default_rng(0).normal(size=256).cumsum()


def test_the_nag_librarys_example_is_reproduced():
    expected = [
        [2.7781, 1.5146, 2.2505, 4.8788, 6.6845, 6.3423, 4.7869, 3.7644],
        [-0.6187, 0.6272, 0.1883, -1.1966, 1.2618, 0.3354, -0.3314, -0.2660],
    ]
    np.testing.assert_allclose(modwpt(np.array([1, 3, 5, 7, 6, 4, 5, 2]), "db4", 1), expected, atol=1e-4)


def test_haar_packets_are_the_walsh_sums_of_the_last_four_readings():
    signs = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, -1, 1], [1, -1, 1, -1]])
    assert modwpt(SERIES, "haar", 2)[:, 9] == pytest.approx(signs @ SERIES[9:5:-1] / 4)


@pytest.mark.parametrize("name", filter_names(longest=22))
def test_every_filter_keeps_the_energy(name):
    assert scaling_filter(name).sum() == pytest.approx(np.sqrt(2))
    assert np.sum(modwpt(SERIES, name, 3) ** 2) == pytest.approx(np.sum(SERIES**2), rel=1e-7)


def test_packets_are_in_the_order_of_frequency():
    waves = np.cos(2 * np.pi * np.outer(2 * np.arange(8) + 1, np.arange(256)) / 32)
    assert [np.sum(modwpt(wave, "fk18", 3) ** 2, axis=1).argmax() for wave in waves] == list(range(8))


@given(st.sampled_from(filter_names(longest=22)), st.integers(1, 3), st.integers(1, 255))
def test_no_packet_changes_when_a_later_reading_does(name, level, time):
    changed = np.where(np.arange(256) >= time, 99, SERIES)
    before, after = causal_packets(SERIES, name, level), causal_packets(changed, name, level)
    np.testing.assert_array_equal(before[:, :time], after[:, :time])
    np.testing.assert_array_equal(before[:, :time], causal_packets(SERIES[:time], name, level))
    assert np.isnan(before).any(axis=0).sum() == boundary_rows(name, level)


def test_the_last_boundary_row_does_read_the_records_end():
    moved = modwpt(np.append(SERIES[:-1], 1e9), "fk18", 3) != modwpt(SERIES, "fk18", 3)
    assert moved[:, 117:121].any(axis=0).tolist() == [True, True, False, False]


def test_an_unknown_filter_is_refused_with_a_hint():
    with pytest.raises(InputError, match="Did you mean 'fk18'"):
        scaling_filter("fk-18")
