import numpy as np
from examples import cleaned, readings
from hypothesis import given
from hypothesis import strategies as st

from wellcast.records.cleaning import Cleaning, clean
from wellcast.records.network import Network


def dirty(seed):
    rng, table = np.random.default_rng(seed), readings(seed=seed)
    table.loc[rng.integers(144, 288) : 287, "level"] += 20
    for rows, factor in zip(rng.choice(len(table), (5, 3), replace=False), (0, 10, -1, 1.1, np.nan), strict=True):
        table.loc[rows, "level"] *= factor
    return table


@given(seed=st.integers(0, 10_000), steps=st.integers(1, 143))
def test_cleaning_at_an_origin_never_depends_on_later_readings(seed, steps):
    table = dirty(seed)
    later = table["date"] >= table["date"][steps]
    networks = [
        Network.from_table(each)
        for each in (table, table.assign(level=table["level"].mask(later, dirty(seed + 1)["level"] * 3)))
    ]
    one, other = (clean(network.until(network.start + steps - 1), Cleaning()) for network in networks)
    for name in ("levels", "measured", "truth"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))


def test_a_spike_leaves_the_history_but_stays_in_the_truth():
    table = readings(wells=1)
    table.loc[70, "level"] += 4
    history = cleaned(table)
    assert np.flatnonzero(~history.measured[0]).tolist() == [70]
    assert abs(history.levels[0, 70] - (table["level"][70] - 4)) < 0.3
    np.testing.assert_array_equal(history.truth[0], table["level"])
