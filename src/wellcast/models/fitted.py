"""A model fitted up to a cutoff. This is where records are matched to needs, and failures are contained."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints
from wellcast.errors import InputError
from wellcast.models.protocol import Model, State
from wellcast.models.states import as_row, joined
from wellcast.records.cleaning import History

_log = logging.getLogger(__name__)
NUMERICAL_FAILURES = (ArithmeticError, ValueError)  # LinAlgError is a ValueError


@dataclass(frozen=True)
class Fitted:
    model: Model
    cutoff: int
    wells: tuple[str, ...]  # those it was fitted on; a per-well state has a row for each
    state: State

    @classmethod
    def fit(cls, model: Model, history: History, horizon: int, seed: int) -> Self:
        rows = np.flatnonzero(model.needs(history.step).met_by(history))
        if not model.per_well:
            history = history.select(rows)
            return cls(model, history.end, history.wells, model.fit(history, horizon, well_seed(seed, "")))
        states = {}
        for row in rows:
            well = history.wells[row]
            try:
                states[well] = model.fit(history.select(np.array([row])), horizon, well_seed(seed, well))
            except NUMERICAL_FAILURES as failure:
                _log.warning("%s could not be fitted to well %s: %s", model, well, failure)
        return cls(model, history.end, tuple(states), joined([as_row(state) for state in states.values()]))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Put together the fits of one per-well model to separate wells."""
        parts = [part for part in parts if part.wells] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        state = joined([part.state for part in parts])
        return cls(parts[0].model, parts[0].cutoff, tuple(well for part in parts for well in part.wells), state)

    def predict(self, history: History, horizon: int, rows: Ints) -> tuple[Floats, Floats]:
        """A `Prediction`'s level and spread for the given rows; NaN wherever the model has nothing to say."""
        if history.end < self.cutoff:
            raise InputError("A model cannot forecast from a date before the end of its training data.")
        rows, state = rows[self.model.needs(history.step).met_by(history)[rows]], self.state
        if self.model.per_well:
            own = pd.Index(self.wells).get_indexer(pd.Index(history.wells)[rows])
            rows, state = rows[own >= 0], {name: array[own[own >= 0]] for name, array in state.items()}
        level, spread = (
            np.full((len(history.wells), horizon), np.nan),
            np.full((2, len(history.wells), horizon), np.nan),
        )
        if rows.size:
            prediction = self.model.predict(state, history.select(rows), horizon)
            sound = np.isfinite(prediction.level).all(axis=1)
            level[rows[sound]] = prediction.level[sound]
            if prediction.spread is not None:
                spread[:, rows[sound]] = prediction.spread[:, sound]
        return level, spread


def well_seed(seed: int, well: str) -> int:
    """From the name, so that a well's result does not depend on which others are in the file."""
    return zlib.crc32(f"{seed}:{well}".encode())
