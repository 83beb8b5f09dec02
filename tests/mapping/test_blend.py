import numpy as np
import pandas as pd
import pytest
from surveys import field, water_table

from wellcast.mapping import validation
from wellcast.mapping.blend import COLUMNS, Blend
from wellcast.mapping.paper.baselines import is_installed
from wellcast.mapping.plane import Plane
from wellcast.mapping.registry import DEFAULT_MODELS, MODELS, build


def blend(wells, levels, names=DEFAULT_MODELS, **settings):
    return Blend(names, Plane(), **settings).fit(wells, levels)


def width(said):
    return (said["upper_95"] - said["lower_95"]).mean()


@pytest.mark.usefixtures("_short_searches")
@pytest.mark.parametrize("name", list(filter(is_installed, MODELS)))
def test_every_model_finds_a_pattern_and_none_in_shuffled_levels(name):
    (wells, levels), (sites, truth) = field(90), field(300, seed=1)
    assert validation.criteria(truth, build(name, Plane(), 0).fit(wells, levels).predict(sites))["r2"] > 0.4
    shuffled = np.random.default_rng(0).permutation
    levels, truth = shuffled(levels), shuffled(truth)
    model = build(name, Plane(), 0).fit(wells, levels)
    assert validation.criteria(truth, model.predict(sites))["r2"] < 0.03
    assert validation.criteria(levels, model.left_out)["r2"] < 0.1


def test_the_default_recovers_a_known_surface_and_its_intervals_hold():
    sites, readings = field(2000, noise=0.5, seed=1)
    said = blend(*field(300, noise=0.5)).predict(sites)
    assert np.std(said["level"] - water_table(*sites.T)) < 0.3
    assert readings == pytest.approx(said["level"], abs=3)
    assert np.mean((said["lower_80"] < readings) & (readings < said["upper_80"])) == pytest.approx(0.8, abs=0.06)
    assert np.mean((said["lower_95"] < readings) & (readings < said["upper_95"])) == pytest.approx(0.95, abs=0.03)


def test_intervals_widen_where_wells_are_sparse_or_disagree():
    wells, levels = field(300)
    levels += (wells[:, 1] > 0.7) * np.random.default_rng(1).normal(size=300)
    kept = np.hypot(*(wells - 0.25).T) > 0.25
    fitted = blend(wells[kept], levels[kept])
    calm, empty, noisy = (
        width(fitted.predict(centre + field(50, seed=2)[0] / 10)) for centre in ([0.8, 0.1], [0.15, 0.15], [0.5, 0.8])
    )
    assert empty > 1.5 * calm
    assert noisy > 2 * calm


def test_a_covariate_is_used_and_its_blanks_at_wells_are_filled():
    wells, levels = field(160)
    ground = np.random.default_rng(1).normal(0, 5, 160)
    wells, levels = np.column_stack([wells, ground]), levels + 0.8 * ground
    wells[0, 2] = np.nan
    error = [
        blend(part[:120], levels[:120]).predict(part[120:])["level"] - levels[120:] for part in (wells, wells[:, :2])
    ]
    assert error[0].std() < error[1].std() / 3


def test_the_order_of_rows_repeated_rows_the_datum_and_the_origin_change_nothing():
    (wells, levels), sites = field(60), field(20, seed=1)[0]
    expected, rows = blend(wells, levels).predict(sites), [*range(59, -1, -1), 3, 4]
    pd.testing.assert_frame_equal(blend(wells[rows], levels[rows]).predict(sites), expected)
    moved = blend(wells * 1000 + 5e6, levels + 1500).predict(sites * 1000 + 5e6)
    np.testing.assert_allclose(moved - 1500, expected, atol=0.05)


def test_heads_and_depths_give_mirrored_maps():
    (wells, levels), sites = field(60), field(20, seed=1)[0]
    up, down = (build("skewed", Plane(), 0).fit(wells, side * np.exp(levels / 5)).predict(sites) for side in (1, -1))
    np.testing.assert_allclose(up, -down)


@pytest.mark.parametrize("case", ["shared positions", "one line", "flat", "six wells"])
def test_awkward_networks_give_finite_ordered_bounds(case):
    wells, levels = field(6 if case == "six wells" else 30)
    if case == "shared positions":
        wells[10:] = np.tile(wells[:10], (2, 1))
    elif case == "one line":
        wells[:, 1] = 0.5
    elif case == "flat":
        levels[:] = 7
    said = blend(wells, levels).predict(np.vstack([wells, field(20, seed=1)[0]]))
    assert (np.diff(said[["lower_95", "lower_80", "level", "upper_80", "upper_95"]]) >= 0).all()
    assert said["level"].between(levels.min() - 6, levels.max() + 6).all()


def test_a_hidden_wells_level_reaches_nothing_that_is_said_of_it():
    wells, levels = field(50)
    hidden, model = np.arange(50) < 10, Blend(DEFAULT_MODELS, Plane())
    said = [validation.held_out(model, wells, levels + shift * hidden, hidden)[COLUMNS] for shift in (0, 100)]
    pd.testing.assert_frame_equal(*said)


def test_folds_hide_shared_positions_together_and_blocks_hide_neighbours():
    wells = np.repeat(field(400)[0], 2, axis=0)
    folds = validation.folds(wells, 0)
    nearest = np.linalg.norm(wells[::2, None] - wells[::2], axis=2).argsort(axis=1)[:, 1]
    for kind, share in (("random", 0.2), ("blocks", 0.85)):
        fold = folds[kind][::2]
        assert fold.tolist() == folds[kind][1::2].tolist()
        assert np.mean(fold[nearest] == fold) == pytest.approx(share, abs=0.1)
