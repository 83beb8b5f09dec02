import pytest

from wellcast.stress import gec_category


@pytest.mark.parametrize(
    ("stage", "category"),
    [
        (0, "safe"),
        (70, "safe"),
        (70.01, "semi-critical"),
        (90, "semi-critical"),
        (90.01, "critical"),
        (100, "critical"),
        (100.01, "over-exploited"),
        (-1, None),
    ],
)
def test_each_limit_belongs_to_the_class_below_it(stage, category):
    assert gec_category(stage) == gec_category(stage / 1000, 0.1) == category


def test_pumping_from_no_resource_is_over_exploitation():
    assert gec_category([5, 0], [0, 0]).tolist() == ["over-exploited", None]
