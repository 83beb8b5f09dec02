import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from wellcast.scoring.classes import class_scores, confusion, deal


@given(st.integers(0, 1000))
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, said = np.r_[0:4, rng.integers(4, size=26)], rng.integers(3, size=30)
    probabilities = rng.dirichlet(np.ones(4), 30)
    macro = metrics.precision_recall_fscore_support(truth, said, average="macro", zero_division=0)[:3]
    expected = [metrics.accuracy_score(truth, said), *macro, metrics.brier_score_loss(truth, probabilities)]
    assert list(class_scores(truth, said, probabilities).values()) == pytest.approx(expected)
    assert (confusion(truth, said, 4) == metrics.confusion_matrix(truth, said)).all()


@given(st.integers(0, 1000), st.integers(5, 60))
def test_a_group_stays_in_one_fold_and_no_fold_is_empty(seed, count):
    rng = np.random.default_rng(seed)
    groups = np.r_[0:count, rng.integers(count, size=100)]
    folds = deal(rng.integers(3, size=len(groups)), groups, 5, seed)
    assert (folds == folds[groups]).all()
    assert set(folds) == set(range(5))


def test_a_rare_class_is_spread_over_the_folds():
    labels = np.repeat([0, 1], [95, 5])
    assert sorted(deal(labels, np.arange(100), 5, seed=3)[labels == 1]) == [0, 1, 2, 3, 4]
