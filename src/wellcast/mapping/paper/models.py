"""The paper's thirteen models: five learners before and after randomized search, and three tuned forests."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np

from wellcast.arrays import Floats, Ints, Mask
from wellcast.mapping.kriging import Kriging
from wellcast.mapping.paper.baselines import BASELINES, learner
from wellcast.mapping.paper.features import SpatialFeatures
from wellcast.mapping.paper.nested_forest import OutOfBagError, forest_space
from wellcast.mapping.plane import Plane
from wellcast.tuning import Budget, Settings, Tuning, each, tune

# Name to (learner, search).
PAPER_MODELS: dict[str, tuple[str, str | None]] = {
    **{name: (name, None) for name in BASELINES},
    **{f"tuned-{name}": (name, "random") for name in BASELINES},
    **{f"{search}-forest": ("random-forest", search) for search in ("ga", "annealing", "pso")},
}
# The paper's populations and budgets. A swarm or population that gains nothing for ten generations stops.
FOREST_SEARCHES = {
    "pso": (50, Budget(generations=200, stall=500)),
    "ga": (50, Budget(generations=200, stall=500)),
    "annealing": (1, Budget(generations=200)),
}
_RANDOM_SEARCH = Budget(trials=20)
_FOLDS = 5


def stratified_folds(levels: Floats, seed: int) -> Ints:
    """Each run of five wells, in order of level, is dealt to the five folds at random."""
    runs = np.tile(np.arange(_FOLDS), (-(-len(levels) // _FOLDS), 1))
    rank = np.argsort(np.argsort(levels, kind="stable"))
    return np.random.default_rng(seed).permuted(runs, axis=1).ravel()[rank]


class PaperModel:
    """Features, selection and tuning all happen in `fit`, so none of them can see a test row."""

    def __init__(self, name: str, plane: Plane, seed: int) -> None:
        (self.learner, self.search), self.plane, self.seed = PAPER_MODELS[name], plane, seed

    def fit(self, wells: Floats, levels: Floats) -> Self:
        self._wells, self._levels = wells, levels
        self.features = SpatialFeatures(self.plane, self.seed).fit(wells, levels)
        inputs = self.features.transform(None)
        self.tuning = self._tune(inputs)
        self.settings = self.tuning.best.settings if self.tuning else {}
        self._estimator = self._trained(self.settings, inputs, levels)
        self.fitted: Floats = self._estimator.predict(inputs).astype(float)
        return self

    def predict(self, sites: Floats) -> Floats:
        return self._estimator.predict(self.features.transform(sites)).astype(float)

    def cross_predict(self, settings: Settings) -> Floats:
        predicted = np.empty(len(self._levels))
        for hidden, inputs, hidden_inputs in self._folds:
            predicted[hidden] = self._trained(settings, inputs, self._levels[~hidden]).predict(hidden_inputs)
        return predicted

    def _trained(self, settings: Settings, inputs: Floats, levels: Floats) -> Any:
        from sklearn import config_context

        if "max_samples" in settings:  # given as a share of few rows, it makes scikit-learn warn
            settings = settings | {"max_samples": math.ceil(settings["max_samples"] * len(levels))}
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return learner(self.learner, settings, self.seed).fit(inputs, levels)

    def _tune(self, inputs: Floats) -> Tuning | None:
        if self.search is None:
            return None
        if self.search == "random":
            error = each(lambda settings: float(np.mean((self.cross_predict(settings) - self._levels) ** 2)))
            return tune(error, BASELINES[self.learner], "random", _RANDOM_SEARCH, seed=self.seed)
        return tune_forest(inputs, self._levels, self.search, self.seed)

    @cached_property
    def _folds(self) -> list[tuple[Mask, Floats, Floats]]:
        fold, parts = stratified_folds(self._levels, self.seed), []
        for hidden in (fold == number for number in np.unique(fold)):
            features = SpatialFeatures(self.plane, self.seed).fit(self._wells[~hidden], self._levels[~hidden])
            parts.append((hidden, features.transform(None), features.transform(self._wells[hidden])))
        return parts


def tune_forest(inputs: Floats, levels: Floats, search: str, seed: int) -> Tuning:
    population, budget = FOREST_SEARCHES[search]
    error = each(OutOfBagError(inputs, levels, seed))
    return tune(error, forest_space(inputs.shape[1]), search, budget, seed=seed, population=population)


class KrigedModel:
    """A surface as the paper makes it: a model's predictions at the wells, kriged."""

    def __init__(self, name: str, plane: Plane, seed: int) -> None:
        self.model = PaperModel(name, plane, seed)

    def fit(self, wells: Floats, levels: Floats) -> Self:
        self.model.fit(wells, levels)
        settings = self.model.settings
        if self.model.search in FOREST_SEARCHES:  # more trees would add time, and change the errors' size little
            settings = settings | {"n_estimators": min(settings["n_estimators"], 50)}
        self.left_out = self.model.cross_predict(settings)
        self._kriging = Kriging(trend=False).fit(wells, self.model.fitted)
        return self

    def predict(self, sites: Floats) -> Floats:
        return self._kriging.predict(sites)
