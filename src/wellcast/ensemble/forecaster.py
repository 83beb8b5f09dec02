"""A trained forecaster: all that is needed to forecast again when newer readings come."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wellcast.arrays import Floats, Ints, known_mean, known_or
from wellcast.ensemble.backtest import Backtest, run_backtest
from wellcast.ensemble.blend import combine
from wellcast.ensemble.intervals import BOUNDS, expected_size
from wellcast.ensemble.panel import Panel, forecastable
from wellcast.ensemble.paths import path_blocks, path_probabilities
from wellcast.ensemble.procedure import Procedure, Replay, replay
from wellcast.models.protocol import Model
from wellcast.models.registry import REFERENCE, model_named
from wellcast.parallel import Workers
from wellcast.records.cleaning import Cleaning, History, clean, range_checked
from wellcast.records.drivers import Drivers
from wellcast.records.network import Network

_LARGE = 500_000  # wells times steps


@dataclass(frozen=True)
class Settings:
    horizon: int
    models: tuple[str, ...]
    select: str = "blend"
    cleaning: Cleaning = field(default_factory=Cleaning)
    seed: int = 0
    trials: int | None = None  # of each search
    minutes: float | None = None  # of all searches together
    benchmarks: tuple[str, ...] = ()  # models that are scored, but neither ranked nor issued
    criteria: str = "datum-free"  # a key of `APPRAISALS`
    recipe: str | None = None

    def members(self) -> dict[str, Model]:
        names = (REFERENCE, *self.models, *self.benchmarks)
        return {name: model_named(name, self.trials, self.minutes) for name in names}


@dataclass(frozen=True)
class Errors:
    """Signed backtest errors, forecast minus reading; NaN where either is missing."""

    origins: Ints
    by_model: Floats  # (model, origin, well, lead)
    issued: Floats  # (origin, well, lead): of the whole procedure
    spread: Floats  # (origin, well, lead): the size that was expected of them

    def surprises(self, rows: Ints) -> Floats:
        """(origin, row, lead): readings less forecasts, over their expected size. A row of -1 is a new well."""
        return np.where(rows[:, None] < 0, np.nan, -self.issued[:, rows] / self.spread[:, rows])


@dataclass(frozen=True)
class Forecaster:
    settings: Settings
    network: Network  # the readings it was trained on
    panel: Panel
    procedure: Procedure
    errors: Errors

    def forecast(self, history: History, drivers: Drivers | None = None) -> "Outlook":
        """From the end of `history`, which may hold wells that the training did not. `drivers` may reach beyond it."""
        rows = pd.Index(self.network.wells).get_indexer(pd.Index(history.wells))
        levels, spread = self.panel.ask(history, self.settings.horizon)
        weights = self.procedure.weights[:, rows]
        share = weights.mean(axis=-1) * ~np.isnan(levels[..., 0])
        level = combine(levels, weights) + (self._foresight(history, levels, drivers) if drivers else 0)
        return Outlook(self, rows, level, spread, share / np.maximum(share.sum(axis=0), 1e-300))

    def expected_last(self, network: Network) -> Floats:
        """(lower or upper, well): the 95% interval for the network's last step, as issued one step earlier."""
        if network.end <= self.network.end:
            return np.full((2, len(network.wells)), np.nan)
        outlook = self.forecast(clean(network.until(network.end - 1), self.settings.cleaning))
        return outlook.quantiles([BOUNDS["lower_95"], BOUNDS["upper_95"]])[..., 0]

    def _foresight(self, history: History, levels: Floats, drivers: Drivers) -> Floats:
        """(well, lead): how much the drivers that are known ahead move the simulators from what they expected.

        The blend's weights were learnt without that knowledge, so it is added in full.
        """
        informed, moves = replace(history, drivers=drivers), np.full(levels.shape, np.nan)
        rows = np.array(
            [row for row in forecastable(history) if drivers.reach_beyond(history.wells[row], history.end)], int
        )
        for number, member in enumerate(self.panel.members.values()):
            if member.model.needs(history.step).drivers and list(self.panel.members)[number] in self.settings.models:
                moves[number] = member.predict(informed, self.settings.horizon, rows)[0] - levels[number]
        return known_or(known_mean(moves, axis=0), 0)


@dataclass(frozen=True)
class Outlook:
    """A forecast's distribution. Wells that could not be forecast are NaN."""

    forecaster: Forecaster
    rows: Ints  # each well's place in the training network, or -1
    level: Floats  # (well, lead)
    spread: Floats  # (below or above, well, lead)
    shares: Floats  # (model, well): the mean weight over the bands of leads

    def quantiles(self, probabilities: ArrayLike) -> Floats:
        """(probability, well, lead)."""
        return self.forecaster.procedure.errors.quantiles(self.level, self.spread, self.rows, probabilities)

    def paths(self, count: int, seed: int) -> Floats:
        """(path, well, lead)."""
        return np.concatenate([paths for _, paths in self.path_blocks(count, seed)], axis=1)

    def path_blocks(self, count: int, seed: int, leads: slice = slice(None)) -> Iterator[tuple[slice, Floats]]:
        surprises, model = self.forecaster.errors.surprises(self.rows), self.forecaster.procedure.errors

        def quantiles(wells: slice) -> Floats:
            return model.quantiles(
                self.level[wells], self.spread[:, wells], self.rows[wells], path_probabilities(count), leads
            )

        return path_blocks(quantiles, surprises, np.random.default_rng(seed), leads)


class Trained(NamedTuple):
    forecaster: Forecaster
    backtest: Backtest
    replay: Replay
    observed: Floats  # (origin, well, lead)

    @property
    def expected_last(self) -> Floats:
        """As `Forecaster.expected_last`, from the backtest."""
        origins, bounds = self.backtest.origins, self.replay.bounds[2:, -1]
        lead = self.forecaster.network.end - origins[-1]
        return bounds[..., lead - 1] if 0 < lead <= bounds.shape[-1] else np.full(bounds.shape[:2], np.nan)


def train(network: Network, history: History, settings: Settings, workers: Workers) -> Trained:
    """`history` is `network`, cleaned."""
    backtest, panel = run_backtest(
        network, history, settings.members(), settings.cleaning, settings.horizon, settings.seed, workers
    )
    if history.levels.size > _LARGE:
        workers.release()
    return conclude(network, history, settings, backtest, panel)


def conclude(network: Network, history: History, settings: Settings, backtest: Backtest, panel: Panel) -> Trained:
    """Learn from `backtest` how to issue the forecasts of `panel`."""

    def observed_by(step: int) -> Floats:
        return backtest.observed(range_checked(network.until(step), settings.cleaning), network.start)

    trust = np.array([model.trust * (name in settings.models) for name, model in settings.members().items()])
    self_sized = settings.select == "blend" and any(panel.members[name].model.sizes_errors for name in settings.models)
    replayed = replay(backtest, observed_by, network.end, trust, settings.select, settings.criteria, self_sized)
    observed = backtest.observed(history.truth, network.start)
    misses = [
        np.subtract(each, observed, out=np.empty(each.shape, np.float32)) for each in (backtest.levels, replayed.level)
    ]
    errors = Errors(backtest.origins, misses[0], misses[1], expected_size(-misses[1], backtest.spread))
    return Trained(Forecaster(settings, network, panel, replayed.final, errors), backtest, replayed, observed)
