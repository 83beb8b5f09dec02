"""The last year of the record, repeated."""

from dataclasses import dataclass

import numpy as np

from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.records.cleaning import History
from wellcast.records.steps import Step


@dataclass(frozen=True)
class SeasonalNaive(Model):
    trust = 0.1

    def needs(self, step: Step) -> Needs:
        return Needs(readings=min(step.season, 4), span=step.season)

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        ahead, per_year = history.ahead(horizon), history.step.per_year
        offset = np.round(ahead - np.ceil((ahead - 0.49) / per_year) * per_year).astype(int)
        columns = np.maximum(history.last[:, None] + offset, history.first[:, None])
        return Prediction(np.take_along_axis(history.levels, columns, axis=1))
