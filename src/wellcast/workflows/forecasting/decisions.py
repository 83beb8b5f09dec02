"""The tables that turn a forecast into decisions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, known_quantile
from wellcast.decisions.crossing import readings_to_cross, reliability
from wellcast.decisions.futures import Futures, sample_futures
from wellcast.decisions.groups import group_table
from wellcast.decisions.seasons import by_season, seasons_of, standardised_index
from wellcast.decisions.trends import TREND_YEARS, seasonal_trends
from wellcast.ensemble.forecaster import Outlook, Trained
from wellcast.errors import InputError
from wellcast.io.attributes import Source
from wellcast.io.columns import Layout
from wellcast.io.sites import Sites, read_sites
from wellcast.records.calendar import Calendar
from wellcast.records.cleaning import History
from wellcast.records.dry import DRIER
from wellcast.records.network import Network
from wellcast.report.risks import RISKS

_LIKELY, _POSSIBLE = 0.5, 0.1
_NEAR_DRIEST = 0.1  # of a well's range


@dataclass(frozen=True)
class Decisions:
    calendar: Calendar
    history: History
    outlook: Outlook
    sites: Sites
    expected: Floats  # (lower or upper, well): the 95% interval that was issued for the file's last step
    states: pd.DataFrame  # as `wells_table` gives them

    @cached_property
    def wells(self) -> pd.DataFrame:
        """The columns that join `states`, in the same rows."""
        record, now = self._record, self._seasons(self.history.start + self.history.last)[:, None]
        last_year = (
            record.shape[1]
            - 1
            - (self._seasons(np.array(self.history.end)) // record.shape[2] - now // record.shape[2])
        )
        window = last_year + np.arange(1 - TREND_YEARS, 1)
        recent = np.where(
            window[..., None] < 0, np.nan, np.take_along_axis(record, np.maximum(window, 0)[..., None], 1)
        )
        columns: dict[str, Any] = dict(
            zip(("trend", "trend_lower_95", "trend_upper_95", "trend_p"), seasonal_trends(recent), strict=True)
        )
        if self._drier:
            latest = record[np.arange(len(record))[:, None], np.maximum(last_year, 0), now % record.shape[2]]
            columns["sgi_now"] = -self._drier * standardised_index(record, latest, now, among=True)[:, 0]
            columns["sgi_final"] = self._index_ahead[:, -1]
        columns |= {"latest_reading": self._surprises()} | (self._crossings() if self._watched else {})
        columns |= {"group": self.sites.group} if self.sites.group.any() else {}
        table = pd.DataFrame(columns)
        table = table.round(dict.fromkeys(table.select_dtypes(float), 4)).assign(**self.sites.positions)
        risk = self._risks(table)
        worse = [-self._drier * self.states["change"]]
        worse += [table["cross_date"], -table["p_cross"].round(1)] if self._watched else []
        order = np.lexsort([*map(np.asarray, worse), np.array([list(RISKS).index(each) for each in risk])])
        return table.assign(risk=risk, watch_rank=np.argsort(order) + 1)

    @cached_property
    def years(self) -> pd.DataFrame:
        level = self.outlook.level
        years, starts = np.unique(self._dates.astype("datetime64[Y]").astype(int) + 1970, return_index=True)
        columns = {"mean_level": np.add.reduceat(level, starts, axis=1) / np.diff([*starts, level.shape[1]])}
        if self._drier:
            columns["lowest_sgi"] = np.fmin.reduceat(self._index_ahead, starts, axis=1)
        if self._watched:
            by_end = np.column_stack(
                [np.mean(self._futures.crossing < end, 0) for end in (*starts[1:], level.shape[1])]
            )
            by_end[np.isnan(self.sites.threshold)] = np.nan
            columns |= {"p_cross_in": np.diff(by_end, axis=1, prepend=0), "p_cross_by": by_end}
        rows, places = np.nonzero(~np.isnan(columns["mean_level"]))
        labels = {"well": np.array(self.history.wells, object)[rows], "year": years[places]}
        return pd.DataFrame(labels | {name: values[rows, places].round(4) for name, values in columns.items()})

    @cached_property
    def groups(self) -> pd.DataFrame:
        states, risk, levels = self.states, self.wells["risk"], self.history.levels
        lowest, highest = known_quantile(levels, [0, 1]).T
        from_driest = np.abs(self.history.last_level - (highest if self._drier > 0 else lowest))
        wells = {
            "group": self.sites.group,
            "issued": states["status"] == "forecast",
            "dry": risk == "dry",
            "silent": risk == "silent",
            "near_driest": risk.isin(["dry", "silent"]) & (from_driest < _NEAR_DRIEST * (highest - lowest)),
            "base": states["final_level"] - states["change"],
            "threshold": self.sites.threshold,
            "trend": self.wells["trend"],
        }
        table = group_table(pd.DataFrame(wells), self._futures, len(self._dates))
        return table if self._drier else table.drop(columns="lost_near_driest")

    def _crossings(self) -> dict[str, Any]:
        crossing, horizon = self._futures.crossing.T, len(self._dates)
        chance = np.where(
            np.isnan(self.sites.threshold + self.outlook.level[:, 0]), np.nan, np.mean(crossing < horizon, 1)
        )
        columns = known_quantile(np.where(crossing < horizon, crossing, np.float32("nan")), [0.5, 0.1, 0.9]).T
        dates = np.where(
            chance >= _POSSIBLE, self._dates[np.nan_to_num(columns).round().astype(int)], np.datetime64("NaT")
        )
        named = zip(("cross_date", "cross_earliest", "cross_latest"), dates.astype("datetime64[s]"), strict=True)
        return {"threshold": self.sites.threshold, "p_cross": chance} | dict(named)

    def _surprises(self) -> np.ndarray:
        reading, (lower, upper) = self.history.truth[:, -1], self.expected
        words = {1: ("wetter", "drier"), -1: ("drier", "wetter"), 0: ("smaller", "larger")}[self._drier]
        cases = [reading < lower, reading > upper, ~np.isnan(reading + lower)]
        return np.select(cases, [*(f"{word} than expected" for word in words), "as expected"], "").astype(object)

    def _risks(self, table: pd.DataFrame) -> np.ndarray:
        states, history = self.states, self.history
        issued = states["status"] == "forecast"
        ends = [
            self._drier * (states[f"final_{s}_80"] - states["final_level"] + states["change"])
            for s in ("lower", "upper")
        ]
        chance = table["p_cross"] if self._watched else np.full(len(table), np.nan)
        cases = {
            "dry": states["dry"],
            "silent": (history.silence >= max(history.step.season, 2)) & (history.readings > 0),
            "beyond threshold": issued & (self._drier * (history.last_level - self.sites.threshold) > 0),
            "likely to cross": chance >= _LIKELY,
            "may cross": chance >= _POSSIBLE,
            "unlikely to cross": chance >= 0,
            "falling": np.min(ends, axis=0) > 0,
            "rising": np.max(ends, axis=0) < 0,
            "no clear change" if self._drier else "direction not given": issued,
        }
        return np.select([np.asarray(case) for case in cases.values()], list(cases), "not forecast").astype(object)

    def _seasons(self, steps: np.ndarray) -> np.ndarray:
        return seasons_of(self.calendar, steps)[0]

    @cached_property
    def _record(self) -> Floats:
        history = self.history
        seasons = seasons_of(self.calendar, np.arange(history.start, history.end + 1))
        return by_season(np.where(history.measured, history.levels, np.nan), *seasons)

    @cached_property
    def _index_ahead(self) -> Floats:
        level = self.outlook.level
        seasons = np.broadcast_to(self._seasons(self.history.end + 1 + np.arange(level.shape[1])), level.shape)
        return -self._drier * standardised_index(self._record, level, seasons, among=False)

    @cached_property
    def _futures(self) -> Futures:
        needed = readings_to_cross(self.history.step, len(self._dates))
        return sample_futures(
            self.outlook, self.sites.threshold, self._drier, needed, self.outlook.forecaster.settings.seed
        )

    @cached_property
    def _dates(self) -> np.ndarray:
        return self.calendar.dates(self.history.end + 1 + np.arange(self.outlook.level.shape[1]))

    @property
    def _drier(self) -> int:
        return DRIER[self.history.direction]

    @property
    def _watched(self) -> bool:
        return not np.isnan(self.sites.threshold).all()


def sites_for(
    sites: Source | None,
    threshold: float | str | None,
    group: str | None,
    network: Network,
    direction: str | None,
    layout: Layout,
) -> Sites:
    if threshold is not None and not direction:
        raise InputError("A threshold needs to know on which side the water fails. Add --direction head or depth.")
    return read_sites(sites, network.wells, threshold, group, layout)


def crossing_record(trained: Trained, history: History, sites: Sites) -> pd.DataFrame | None:
    """How the probabilities of crossing would have fared in the backtest."""
    if np.isnan(sites.threshold).all():
        return None
    known = pd.DataFrame(history.truth).ffill(axis=1).to_numpy().T[trained.backtest.origins - history.start]
    margin, seed = sites.threshold - history.last_level, trained.forecaster.settings.seed
    return reliability(trained, known, margin, DRIER[history.direction], seed)
