import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor
from surveys import field, survey

import wellcast
from wellcast.mapping.paper.baselines import is_installed
from wellcast.mapping.paper.features import SpatialFeatures
from wellcast.mapping.paper.models import PAPER_MODELS, stratified_folds
from wellcast.mapping.paper.nested_forest import Grove, OutOfBagError
from wellcast.mapping.plane import WGS84, Plane
from wellcast.mapping.trees import Nursery, bootstrap

SETTINGS = {"n_estimators": 300, "max_depth": 5, "min_samples_split": 6, "min_samples_leaf": 2, "max_features": 1}


@pytest.mark.parametrize(("trees", "depth", "split"), [(1, 30, 2), (4, 2, 2), (6, 30, 12), (3, 4, 7)])
def test_trees_that_are_cut_back_vote_as_trees_grown_to_that_size(trees, depth, split):
    wells, levels = field(80, noise=1)
    features, draws = wells[:, :1], bootstrap(80, 6, 0)  # with one feature, no split is left to chance
    grove = Grove(Nursery(features, levels, 0, min_samples_leaf=2), draws)
    grove.votes(5, 30, 2)
    tree = DecisionTreeRegressor(max_depth=depth, min_samples_split=split, min_samples_leaf=2)
    expected = [tree.fit(features, levels, row).predict(features[row == 0]) for row in draws[:trees]]
    np.testing.assert_allclose(grove.votes(trees, depth, split)[1], np.concatenate(expected), rtol=1e-6)


def test_the_fitness_is_scikit_learns_out_of_bag_error_and_rewards_no_lucky_small_forest():
    wells, levels = field(150, noise=1)
    forest = RandomForestRegressor(**SETTINGS, oob_score=True, random_state=0).fit(wells, levels)
    fitness = OutOfBagError(wells, levels, 0)
    assert fitness(SETTINGS) == pytest.approx(np.mean((forest.oob_prediction_ - levels) ** 2), rel=0.06)
    errors = [fitness.error(SETTINGS | {"n_estimators": trees}, 96) for trees in range(1, 1000, 37)]
    assert errors == sorted(errors, reverse=True)


def test_a_hopeless_candidate_is_given_up_early_and_never_wins():
    fitness = OutOfBagError(*field(100), 0)
    assert fitness(SETTINGS) < fitness(SETTINGS | {"min_samples_leaf": 20})
    assert len(fitness._grove(20, 1).first_node) < 30


def test_features_have_their_worked_values():
    degrees = np.array([[89, 24.9], [89, 25.0], [89, 25.1], [89, 25.3], [89, 24.7]])
    plane = Plane.around(degrees, WGS84)
    row = SpatialFeatures(plane, 0).fit(plane.project(degrees), degrees[:, 1]).table(None).iloc[3]
    assert row[["lon x lat", "lon + lat", "lon x lat²"]].tolist() == pytest.approx([2251.7, 114.3, 56968.01])
    assert row["sin lat"] == pytest.approx(0.427358, abs=1e-6)
    # A degree of latitude is 110.77 km here.
    assert row[["distance to centre", "distance to nearest well"]].tolist() == pytest.approx([33231, 22154], rel=1e-3)


def test_where_no_feature_correlates_the_coordinates_are_used():
    assert SpatialFeatures(Plane(), 0).fit(field(30)[0], np.ones(30)).kept == ["lon", "lat"]


def test_each_fold_has_its_share_of_every_range_of_levels():
    levels = np.random.default_rng(0).permutation(100)
    assert (pd.crosstab(stratified_folds(levels, 0), levels // 20) == 4).all(axis=None)


@pytest.mark.usefixtures("_short_searches")
def test_the_recipe_compares_every_model_and_maps_depth_classes(tmp_path, open_report):
    wells = survey(50).rename(columns={"head_m": "depth_m"})
    result = wellcast.map(wells, recipe="bogura", cells=30, out=tmp_path)
    comparison = pd.read_csv(tmp_path / "comparison.csv").set_index("model")
    assert comparison.index.tolist() == list(filter(is_installed, PAPER_MODELS))
    np.testing.assert_allclose(comparison["test_rmse"] ** 2, comparison["test_mse"])
    assert comparison.loc["bagging", "train_r2"] > comparison.loc["bagging", "test_r2"] > 0.3
    assert (comparison["trials"] > 0).tolist() == [PAPER_MODELS[name][1] is not None for name in comparison.index]
    cut = wells["depth_m"].mean()
    assert result.classes["up_to"][0] == pytest.approx(cut, abs=1e-3)
    assert result.classes["share"][1] == pytest.approx((result.grid["level"] > cut).mean(), abs=0.002)
    page = open_report(tmp_path / "report.html")
    page.wait_for_selector("#convergence .scatterlayer .trace")
    assert page.locator("#comparison tbody tr").count() == len(comparison)
