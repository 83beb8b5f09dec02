import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod
from surveys import field, survey

from wellcast.mapping.plane import WGS84, Plane, wrapped
from wellcast.mapping.screening import Extent, impossible_levels


def reasons(positions, in_degrees=True):
    return Extent(positions, in_degrees, None).misplaced(positions).tolist()


@given(st.floats(-180, 180), st.floats(-70, 70), st.sampled_from([0.01, 1, 11, 16]))
def test_distances_on_the_plane_are_those_on_the_globe(lon, lat, width):
    degrees = (field(20)[0] - 0.5) * width + [lon, lat]
    degrees[:, 0] = wrapped(degrees[:, 0])
    places = Plane.around(degrees, WGS84).project(degrees)
    on_globe = Geod(ellps="WGS84").inv(*degrees[:-1].T, *degrees[1:].T)[2]
    np.testing.assert_allclose(np.hypot(*np.diff(places, axis=0).T), on_globe, rtol=0.012)


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ((24.7, 89.2), "swapped"),
        ((-89.2, 24.7), "sign"),
        ((8.92, 24.7), "decimal point"),
        ((89.2, 247000), "decimal point"),
        ((0, 0), "zero"),
        ((98.2, 24.7), "far from all"),
        ((89.2, 134.7), "impossible"),
        ((np.nan, 24.7), "missing"),
    ],
)
def test_a_slip_is_named_and_no_other_well_is_blamed(position, reason):
    first, *others = reasons(np.vstack([position, survey()[["lon", "lat"]]]))
    assert reason in first
    assert not any(others)


def test_a_third_of_the_rows_may_be_swapped():
    positions = survey()[["lon", "lat"]].to_numpy(copy=True)
    positions[:20] = positions[:20, ::-1]
    assert ["swapped" in reason for reason in reasons(positions)] == [True] * 20 + [False] * 40


@given(st.integers(0, 1000), st.integers(8, 200))
def test_an_ordinary_network_loses_no_well(seed, count):
    assert not any(reasons(field(count, seed=seed)[0] - 0.5, in_degrees=False))


def test_a_second_district_and_a_sparse_regional_network_are_kept():
    site, angle = field(60)[0] / 100 + [89, 24.5], np.arange(8) * np.pi / 4
    assert not any(reasons(np.vstack([site, site[:5] + np.array([2, 0])])))
    assert not any(reasons(np.vstack([site, site[:8] + np.column_stack([np.cos(angle), np.sin(angle)])])))


def test_codes_are_impossible_levels_and_a_deep_well_is_not():
    found = impossible_levels(np.array([9999, 48000, 95, *np.linspace(3, 15, 40)]))
    assert (found != "").tolist() == [True, True] + [False] * 41
    assert not any(impossible_levels(np.arange(990.0, 1010)))
