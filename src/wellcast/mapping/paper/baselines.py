"""The paper's five learners, and the ranges that randomized search tries for them."""

from importlib.util import find_spec
from typing import Any

from wellcast.tuning import Integer, Real, Settings, Space

_TREES, _RATE, _SHARE = Integer(20, 300, log=True), Real(0.01, 0.3, log=True), Real(0.5, 1)
_LEAF = Integer(1, 20, log=True)
BASELINES: dict[str, Space] = {
    "random-forest": {
        "n_estimators": _TREES,
        "max_depth": Integer(2, 30),
        "min_samples_split": Integer(2, 30, log=True),
        "min_samples_leaf": _LEAF,
        "max_features": Real(0.2, 1),
    },
    "bagging": {"n_estimators": _TREES, "max_samples": Real(0.2, 1), "max_features": _SHARE},
    "gradient-boosting": {
        "n_estimators": _TREES,
        "learning_rate": _RATE,
        "max_depth": Integer(1, 6),
        "min_samples_leaf": _LEAF,
        "subsample": _SHARE,
    },
    "xgboost": {
        "n_estimators": _TREES,
        "learning_rate": _RATE,
        "max_depth": Integer(1, 8),
        "min_child_weight": _LEAF,
        "subsample": _SHARE,
        "colsample_bytree": _SHARE,
    },
    "adaboost": {"n_estimators": _TREES, "learning_rate": Real(0.01, 1, log=True)},
}
XGBOOST_REMEDY = "XGBoost is not installed. Add it with: pip install 'wellcast[xgboost]'"


def is_installed(name: str) -> bool:
    return "xgboost" not in name or find_spec("xgboost") is not None


def learner(name: str, settings: Settings, seed: int) -> Any:
    if name == "xgboost":
        from xgboost import XGBRegressor

        return XGBRegressor(**settings, random_state=seed, n_jobs=1)
    from sklearn import ensemble

    kinds = {
        "random-forest": ensemble.RandomForestRegressor,
        "bagging": ensemble.BaggingRegressor,
        "gradient-boosting": ensemble.GradientBoostingRegressor,
        "adaboost": ensemble.AdaBoostRegressor,
    }
    return kinds[name](**settings, random_state=seed)
