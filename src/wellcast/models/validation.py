"""The last part of a training record, set aside to compare settings at the leads that are forecast."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from wellcast.arrays import Floats, Ints, known_mean, known_or
from wellcast.models.protocol import Needs
from wellcast.records.cleaning import History
from wellcast.tuning import Settings

_ORIGINS = 16
_LEAST_SHARE, _MOST_SHARE = 0.15, 0.3  # of the record; between them, a horizon and a year


@dataclass(frozen=True)
class Validation:
    history: History
    origins: Ints  # steps; candidates are fitted up to the first
    horizon: int

    @classmethod
    def of(cls, history: History, horizon: int, needs: Needs) -> Self | None:
        """For the wells that have enough readings before the first origin, and some after. None if none has."""
        end, record = history.start + history.last.max(), np.median(history.last - history.first + 1)
        span = int(np.clip(horizon + history.step.season, _LEAST_SHARE * record, _MOST_SHARE * record))
        origins = np.linspace(end - max(span, 1), end - 1, _ORIGINS).round().astype(int)
        rows = np.flatnonzero(needs.met_by(until(history, origins[0])) & (history.start + history.last > origins[0]))
        return cls(history.select(rows), origins, horizon) if rows.size else None

    @cached_property
    def pasts(self) -> list[History]:
        return [until(self.history, origin) for origin in self.origins]

    def error(self, levels: Floats) -> float:
        """The mean over wells of the absolute error of (origin, well, lead) forecasts, over persistence's."""
        if np.isnan(levels[~np.isnan(self._observed)]).any():
            return np.inf
        return float(known_mean(known_mean(np.abs(levels - self._observed), axis=(0, 2)) / self._yardstick))

    @cached_property
    def _observed(self) -> Floats:
        """The cleaned readings, since only those are on one datum with the forecasts."""
        readings = np.where(self.history.measured, self.history.levels, np.nan)
        truth = np.pad(readings, ((0, 0), (0, self.horizon)), constant_values=np.nan)
        return truth[:, self.origins[:, None] - self.history.start + np.arange(1, self.horizon + 1)].swapaxes(0, 1)

    @cached_property
    def _yardstick(self) -> Floats:
        """With a floor, so that one well that hardly moved does not choose the settings for all."""
        repeated = np.stack([past.last_level for past in self.pasts])[..., None]
        errors = known_or(known_mean(np.abs(repeated - self._observed), axis=(0, 2)), 0)
        return np.maximum(errors, 0.2 * np.median(errors) + 1e-9)


class Stage(NamedTuple):
    found: Settings  # the whole-number settings that lead to this point of the training
    levels: Floats  # (origin, well, lead)


class Staged(ABC):
    """A model with a cheaper way to be validated than fitting it and asking it at each origin."""

    @abstractmethod
    def stages(self, validation: Validation, seed: int) -> Iterator[Stage]:
        """Forecasts at each point where the training could end. The caller may stop at any."""


def until(history: History, end: int) -> History:
    """Cut short, without the gaps that only a later reading closes."""
    kept = slice(max(end - history.start + 1, 1))
    measured = history.measured[:, kept]
    closed = np.logical_or.accumulate(measured[:, ::-1], axis=1)[:, ::-1]
    levels = np.where(closed, history.levels[:, kept], np.nan)
    truth, drivers = history.truth[:, kept], history.drivers and history.drivers.until(end)
    return replace(history, end=int(end), levels=levels, measured=measured, truth=truth, drivers=drivers)
