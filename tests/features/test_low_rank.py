import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellcast.features.low_rank import low_rank_projection, relative_loss

TABLE = np.random.default_rng(0).normal(size=(30, 8)) * [9, 1, 7, 2, 5, 3, 1, 1]


def test_with_every_column_it_is_the_truncated_svd():
    left, singular, right = np.linalg.svd(TABLE, full_matrices=False)
    assert TABLE @ low_rank_projection(TABLE, 3, 8) == pytest.approx(left[:, :3] * singular[:3] @ right[:3])


def test_it_regresses_the_table_on_its_largest_columns():
    projection = low_rank_projection(TABLE, 3, 3)
    assert projection[[0, 2, 4]] == pytest.approx(np.linalg.lstsq(TABLE[:, [0, 2, 4]], TABLE)[0])
    assert not np.delete(projection, [0, 2, 4], axis=0).any()


@given(st.integers(0, 1000), st.integers(1, 4), st.integers(4, 7))
def test_a_random_draw_is_a_projection_and_cannot_beat_the_svd(seed, rank, columns):
    projection = low_rank_projection(TABLE, rank, columns, np.random.default_rng(seed))
    singular = np.linalg.svdvals(TABLE)
    assert np.linalg.matrix_rank(projection) <= rank
    assert projection @ projection == pytest.approx(projection, abs=1e-9)
    assert np.linalg.norm(singular[rank:]) / np.linalg.norm(singular) <= relative_loss(TABLE, projection) < 1


def test_new_rows_of_a_low_rank_table_are_recovered():
    rng = np.random.default_rng(1)
    table = rng.normal(size=(50, 3)) @ rng.normal(size=(3, 20))
    assert table[40:] @ low_rank_projection(table[:40], 3, 12, rng) == pytest.approx(table[40:])
