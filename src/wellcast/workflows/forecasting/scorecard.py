"""A backtest as tables, and as the few numbers that the report draws."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, in_blocks, known_mean, known_quantile
from wellcast.ensemble.appraisal import by_well, common_ground, model_scores
from wellcast.ensemble.forecaster import Trained
from wellcast.ensemble.leads import Sampling
from wellcast.report.forecast_view import ISSUED, Diagnostics
from wellcast.scoring.metrics import coverage, interval_score, skill
from wellcast.scoring.ranking import APPRAISALS, ranks

_SCATTER_POINTS = 200
_BLOCK = 200_000  # forecasts of one model
_TO_VERIFY = 3  # readings that a lead must have been tested on


@dataclass(frozen=True)
class Scorecard:
    by_well: pd.DataFrame  # one row a well: how the issued forecast did
    diagnostics: Diagnostics
    crossings: pd.DataFrame | None = None  # how the probabilities of crossing a threshold fared


def score(trained: Trained) -> Scorecard:
    """In blocks of wells and of leads, so that a large network's errors are never copied whole."""
    forecaster, backtest, replay, observed = trained
    models, (origins, wells, horizon) = (*forecaster.panel.members, ISSUED), observed.shape
    leads = Sampling(horizon, 1).leads
    blocks = [_score_wells(trained, rows, models, leads) for rows in in_blocks(wells, _BLOCK // (origins * horizon))]
    summaries, tables, *drawn = zip(*blocks, strict=True)
    by_lead = pd.concat(
        _by_lead(
            models,
            np.concatenate([backtest.levels[..., some], replay.level[None, ..., some]]),
            observed[..., some],
            replay.bounds[..., some],
            some.start + 1,
        )
        for some in in_blocks(horizon, _BLOCK // (origins * wells))
    )
    by_lead = by_lead.sort_values("model", key=lambda names: names.map(models.index), kind="stable", ignore_index=True)
    table = pd.concat(tables, ignore_index=True)
    return Scorecard(pd.concat(summaries), Diagnostics(table, by_lead, models, leads, *map(np.concatenate, drawn)))


def _score_wells(
    trained: Trained, rows: slice, models: tuple[str, ...], leads: Ints
) -> tuple[pd.DataFrame, pd.DataFrame, Floats, Floats, Floats]:
    forecaster, backtest, replay, observed = trained
    wells, observed = np.array(forecaster.network.wells[rows], object), observed[:, rows]
    levels = np.concatenate([backtest.levels[:, :, rows], replay.level[None, :, rows]])
    common = common_ground(levels[:-1], observed)
    errors = by_well(levels - common)

    scores = {"n": np.sum(~np.isnan(errors), axis=-1).T, **model_scores(levels, common)}
    ranked = np.isin(models, forecaster.settings.models)
    appraise = APPRAISALS[forecaster.settings.criteria]
    edas = appraise({name: np.where(ranked, values, np.nan) for name, values in scores.items()})
    scores |= {"skill": skill(errors, errors[0]).T}
    for name, values in _interval_scores(by_well(common), by_well(replay.bounds[:, :, rows])).items():
        scores[name] = np.where(np.array(models) == ISSUED, values[:, None], np.nan)
    table = _long({"well": wells, "model": np.array(models, object)}, scores | {"edas": edas, "rank": ranks(edas)})
    table = table[table["n"] > 0].astype({"rank": "Int64"}).reset_index(drop=True)

    tested = np.sum(~np.isnan(levels[-1] + observed), axis=0) >= _TO_VERIFY
    best = table[table["rank"] == 1].drop_duplicates("well").set_index("well")["model"]
    issued = table[table["model"] == ISSUED].set_index("well")[["mae", "skill", "coverage_80", "coverage_95"]]
    summary = issued.reindex(wells).assign(
        best_model=best, verified_leads=np.max(tested * np.arange(1, tested.shape[1] + 1), axis=1)
    )

    return (
        summary,
        table,
        known_mean(np.abs(levels[..., leads - 1] - common[..., leads - 1]), axis=1).swapaxes(0, 1),
        known_quantile(errors, [0.05, 0.25, 0.5, 0.75, 0.95]).swapaxes(0, 1),
        _scatter(observed, levels[-1]).astype(np.float32),
    )


def _interval_scores(observed: Floats, bounds: Floats) -> dict[str, Floats]:
    scores = {}
    for percent, (lower, upper) in ((80, bounds[:2]), (95, bounds[2:])):
        scores[f"coverage_{percent}"] = coverage(observed, lower, upper)
        scores[f"interval_score_{percent}"] = interval_score(observed, lower, upper, percent / 100)
    return scores


def _by_lead(models: tuple[str, ...], levels: Floats, observed: Floats, bounds: Floats, first: int) -> pd.DataFrame:
    def pooled(array: Floats) -> Floats:
        return np.swapaxes(array.reshape(*array.shape[:-3], -1, array.shape[-1]), -1, -2)

    errors = pooled(levels - observed)
    scores = {
        "n": np.sum(~np.isnan(errors), axis=-1),
        "mae": known_mean(np.abs(errors)),
        "rmse": np.sqrt(known_mean(errors**2)),
        "bias": known_mean(errors),
        "skill": skill(errors, errors[0]),
    }
    for name, values in _interval_scores(pooled(observed), pooled(bounds)).items():
        scores[name] = np.where(np.array(models)[:, None] == ISSUED, values, np.nan)
    return _long({"model": np.array(models, object), "lead": first + np.arange(levels.shape[-1])}, scores)


def _long(axes: dict[str, np.ndarray], arrays: dict[str, np.ndarray]) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([pd.Index(values) for values in axes.values()], names=list(axes))
    return pd.DataFrame({name: array.ravel() for name, array in arrays.items()}, index).reset_index()


def _scatter(observed: Floats, issued: Floats) -> Floats:
    lead = np.broadcast_to(np.arange(1, observed.shape[-1] + 1), observed.shape)
    points = by_well(np.where(np.isnan(observed + issued), np.nan, np.stack([observed, issued, lead])))
    luck = np.random.default_rng(0).random(points.shape[-1])
    kept = np.argsort(np.isnan(points[0]) + luck, axis=-1)[:, :_SCATTER_POINTS]
    return np.take_along_axis(points, kept[None], axis=-1).swapaxes(0, 1)
