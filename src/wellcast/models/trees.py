"""Boosted, extremely randomised trees on the physical model's states and the drivers' fading means."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from wellcast.arrays import Floats
from wellcast.models.protocol import State
from wellcast.models.simulator import Basis, Simulator
from wellcast.records.observed import Observed


@dataclass(frozen=True)
class Trees(Simulator):
    """They learn the natural level anew, and not the physical model's errors, so that the two err differently."""

    trust = 4.0
    rounds: int = 200
    leaves: int = 24
    learning_rate: float = 0.05

    def learn(self, basis: Basis, observed: Observed, seed: int) -> State:
        import lightgbm

        settings = {
            "num_leaves": self.leaves,
            "learning_rate": self.learning_rate,
            "extra_trees": True,
            "feature_fraction": 0.35,
            "min_data_in_leaf": 5,
            "min_sum_hessian_in_leaf": 0.1,  # years of readings
            "max_bin": 63,
            "seed": seed % 2**31,
            "num_threads": 1,
            "verbose": -1,
        }
        features, weights = basis.features[observed.at], observed.weights(basis.forcing.per_year)
        rows = lightgbm.Dataset(features, features[:, 0] + basis.unexplained(observed), weight=weights)
        text = lightgbm.train(settings, rows, self.rounds).model_to_string()
        extent = np.array([features[:, 0].min(), features[:, 0].max()])
        return {"text": np.frombuffer(text.encode(), np.uint8), "extent": extent}

    def simulate(self, state: State, basis: Basis) -> Floats:
        learnt = _booster(state["text"].astype(np.uint8).tobytes()).predict(basis.features, num_threads=1)
        # Trees stop at the extremes that they saw; beyond those the physical model carries on.
        return basis.corrected(learnt - np.clip(basis.features[:, 0], *state["extent"]))


@lru_cache(maxsize=1)
def _booster(text: bytes) -> Any:
    import lightgbm

    return lightgbm.Booster(model_str=text.decode())
