"""The chronological split that both papers use, and the tables that come from its test period."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints
from wellcast.ensemble.appraisal import common_ground, model_scores
from wellcast.ensemble.backtest import Backtest, ask_panels
from wellcast.ensemble.forecaster import Settings
from wellcast.ensemble.panel import Panel, fit_panels, forecastable
from wellcast.errors import InputError
from wellcast.models.protocol import Needs
from wellcast.parallel import Workers
from wellcast.records.cleaning import History, clean
from wellcast.records.network import Network
from wellcast.scoring.metrics import skill


@dataclass(frozen=True)
class Holdout:
    network: Network
    history: History
    settings: Settings
    workers: Workers

    @property
    def record(self) -> int:
        """Steps to the file's end from the median well's first reading, among wells long enough for the networks."""
        history = self.history
        rows = np.intersect1d(forecastable(history), np.flatnonzero(self._needs.met_by(history)))
        return int(np.median(history.levels.shape[1] - history.first[rows])) if rows.size else 0

    def cutoff(self, test_share: float) -> int:
        """The last step to train on. Refuses if that leaves no well enough for the paper's models."""
        cutoff = self.network.end - max(round(test_share * self.record), 1)
        needs, unit = self._needs, self.history.step.unit
        if not needs.met_by(self._past(cutoff)).any():
            raise InputError(
                f"The recipe {self.settings.recipe} trains on the first {1 - test_share:.0%} of the record, and there "
                f"no well has the {needs.readings} readings over {needs.span} {unit} that its networks need. "
                "Leave out --recipe: the default models work with short records."
            )
        return cutoff

    def fit(self, cutoffs: Sequence[int]) -> list[Panel]:
        settings, pasts = self.settings, [self._past(cutoff) for cutoff in cutoffs]
        return fit_panels(settings.members(), pasts, settings.horizon, settings.seed, self.workers)

    def ask(self, panels: Sequence[Panel], origins: Ints, horizon: int) -> Backtest:
        """From each origin, the latest of the panels that were trained by then."""
        cutoffs = [next(iter(panel.members.values())).cutoff for panel in panels]
        tests = [(panels[np.searchsorted(cutoffs, origin, "right") - 1], int(origin)) for origin in origins]
        return ask_panels(tests, self.network, self.settings.cleaning, horizon, self.workers)

    def scores(self, backtest: Backtest, leads: slice) -> dict[str, Floats]:
        """(well, model) metrics over the leads at those positions, on the readings that all models forecast."""
        levels = backtest.levels[..., leads]
        observed = common_ground(levels, self._observed(backtest)[..., leads])
        errors = np.moveaxis(levels - observed, 2, 0).reshape(observed.shape[1], len(levels), -1)
        counts = np.sum(~np.isnan(errors), axis=-1)
        return {"n": counts, **model_scores(levels, observed), "skill": skill(errors, errors[:, :1])}

    def by_model(self, columns: dict[str, Floats], **labels: object) -> pd.DataFrame:
        """From (well, model) arrays; pairs that were not tested are left out."""
        index = pd.MultiIndex.from_product([self.network.wells, list(self.settings.members())], names=["well", "model"])
        table = pd.DataFrame(labels | {name: values.ravel() for name, values in columns.items()}, index)
        return table[table["n"] > 0].reset_index()

    def forecasts(self, backtest: Backtest) -> pd.DataFrame:
        """One row a well, model, date and lead, with the reading as the model "observed"."""
        levels = np.concatenate([self._observed(backtest)[None], backtest.levels]).transpose(2, 0, 1, 3)
        well, model, origin, lead = np.nonzero(~np.isnan(levels))
        table = {
            "well": np.array(self.network.wells, object)[well],
            "model": np.array(["observed", *self.settings.members()], object)[model],
            "date": self.network.calendar.dates(backtest.origins[origin] + lead + 1).astype("datetime64[s]"),
            "lead": lead + 1,
            "level": levels[well, model, origin, lead].round(4),
        }
        return pd.DataFrame(table)

    @property
    def _needs(self) -> Needs:
        return self.settings.members()[self.settings.models[0]].needs(self.history.step)

    def _observed(self, backtest: Backtest) -> Floats:
        return backtest.observed(self.history.truth, self.network.start)

    def _past(self, cutoff: int) -> History:
        return clean(self.network.until(cutoff), self.settings.cleaning)
