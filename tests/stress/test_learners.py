import numpy as np
import pytest
from assessments import sample_of, surveyed, units
from sklearn.ensemble import RandomForestRegressor

from wellcast.scoring.classes import brier
from wellcast.stress.encoding import Encoder
from wellcast.stress.forests import Forest
from wellcast.stress.india import clean_rows
from wellcast.stress.panel import LEARNERS, STACK, Panel
from wellcast.stress.stack import Team
from wellcast.stress.verdict import Verdict

TREES = {name: learner for name, learner in LEARNERS.items() if name != STACK}


def test_node_arrays_predict_as_the_trees_that_they_came_from():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((300, 4)) < 0.1, np.nan, rng.normal(size=(300, 4)))
    grown = RandomForestRegressor(5, random_state=0).fit(values[:200], np.eye(3)[rng.integers(3, size=200)])
    forest = Forest.of([tree.tree_ for tree in grown.estimators_])
    assert forest.probabilities(values) == pytest.approx(grown.predict(values))


def test_every_tree_model_learns_through_gaps_and_a_class_that_it_never_saw():
    table = units(500)
    table.loc[::7, "rain"], table.loc[499, "category"] = np.nan, "Over-exploited"
    sample = surveyed(table).sample
    train, test = sample.rows(np.arange(300)), sample.rows(np.arange(300, 500))
    for said in Panel.fit(train, TREES, seed=0)[0].opinions(test.values).values():
        assert said.min() >= 0
        assert said.sum(axis=1) == pytest.approx(1)
        assert brier(test.labels, said) < 0.7 * brier(test.labels, np.tile(train.shares, (200, 1)))


def test_a_text_of_many_values_does_not_carry_a_rows_own_label():
    rng = np.random.default_rng(0)
    table = units(600).assign(village=[f"v{n // 2}" for n in range(600)], category=rng.choice(["a", "b"], 600))
    encoded = Encoder.fit(surveyed(table).sample, seed=0)[1]
    assert abs(np.corrcoef(encoded.values[:, -1], encoded.labels)[0, 1]) < 0.15


def test_the_stack_trains_on_votes_that_never_saw_the_row():
    rng = np.random.default_rng(0)
    sample = sample_of(rng.normal(size=(600, 5)), rng.integers(3, size=600))
    team, votes = Team.fit(sample, None, seed=0)

    def for_the_truth(votes):
        return votes[np.arange(600), :, sample.labels].mean()

    assert votes.shape == (600, 12, 3)
    assert for_the_truth(votes) == pytest.approx(1 / 3, abs=0.012)
    assert for_the_truth(team.votes(sample.values)) > 1 / 3 + 0.025


def test_the_recipe_leaves_out_incomplete_and_conflicting_rows():
    values = np.array([[1, 1], [1, 1], [2, np.nan], [3, 3], [3, 3], [4, 4], [5, 5]])
    kept, note = clean_rows(sample_of(values, np.array([0, 1, 0, 1, 1, 0, 1])), np.ones(7, bool))
    assert np.flatnonzero(kept).tolist() == [3, 4, 5, 6]
    assert "1 incomplete" in note
    assert "2 conflicting" in note


def test_the_verdict_drops_a_useless_member_and_calibrates_an_overconfident_one():
    rng = np.random.default_rng(0)
    chances = rng.dirichlet([4, 1, 0.5], 4000)
    truth = rng.multinomial(1, chances).argmax(axis=1)
    opinions = {"bold": chances**1.5 / (chances**1.5).sum(axis=1, keepdims=True), "contrary": np.eye(3)[truth * 0]}
    verdict = Verdict.fit(opinions, truth, balanced=True)
    assert list(verdict.weights) == ["bold"]
    assert np.abs(verdict.probabilities(opinions) - chances).mean() < 0.01 < np.abs(opinions["bold"] - chances).mean()
    assert verdict.stakes[0] < verdict.stakes[1] < verdict.stakes[2]
