import pytest
from threadpoolctl import threadpool_limits

from wellcast.mapping.paper import baselines, models, nested_forest
from wellcast.parallel import Workers
from wellcast.tuning import Budget, Integer


@pytest.fixture(autouse=True, scope="package")
def _one_thread():
    """As in a worker: threads only slow small matrices down."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def _short_searches(monkeypatch):
    """The recipe with small forests and budgets, and in this process so that they hold."""
    monkeypatch.setattr(Workers, "run", lambda _, label, tasks: [task() for task in tasks])
    monkeypatch.setattr(models, "_RANDOM_SEARCH", Budget(trials=2))
    small = {"n_estimators": Integer(8, 12)}
    monkeypatch.setattr(models, "forest_space", lambda features: nested_forest.forest_space(features) | small)
    monkeypatch.setattr(
        models, "learner", lambda name, given, seed: baselines.learner(name, {"n_estimators": 10} | given, seed)
    )
    monkeypatch.setattr(nested_forest, "_STAGES", (8, 12, 16))
    for name in models.FOREST_SEARCHES:
        monkeypatch.setitem(models.FOREST_SEARCHES, name, (2, Budget(generations=2)))
    for name, space in baselines.BASELINES.items():
        monkeypatch.setitem(baselines.BASELINES, name, space | small)
