"""The last reading, repeated."""

from dataclasses import dataclass

import numpy as np

from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.records.cleaning import History
from wellcast.records.steps import Step


@dataclass(frozen=True)
class Persistence(Model):
    trust = 0.1

    def needs(self, step: Step) -> Needs:
        return Needs(readings=1, span=1)

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        return Prediction(np.repeat(history.last_level[:, None], horizon, axis=1))
