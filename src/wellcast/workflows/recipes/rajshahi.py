"""Seven recurrent networks, ranked by CRITIC-EDAS, with each well's winner projected in closed loop.

After "Standalone and Hybrid Deep Learning Approaches for Groundwater Level Projection in a Drought-Affected Region
of Bangladesh".
"""

import numpy as np
import pandas as pd

from wellcast.ensemble.backtest import Backtest
from wellcast.ensemble.forecaster import Settings, Trained, conclude
from wellcast.parallel import Workers
from wellcast.records.cleaning import History
from wellcast.records.network import Network
from wellcast.report.rajshahi_blocks import rajshahi_blocks
from wellcast.scoring.ranking import RAJSHAHI_CRITERIA, ranks, weigh_as_rajshahi
from wellcast.scoring.splits import spread_origins
from wellcast.workflows.forecasting.plan import Plan
from wellcast.workflows.forecasting.supplement import Supplement, training_record
from wellcast.workflows.reading import Convention, counted
from wellcast.workflows.recipes.holdout import Holdout

NETWORKS = ("gru", "lstm", "lstm-gru", "ga-gru", "ga-lstm", "pso-gru", "pso-lstm")
_TABLES = ("statistics", "criteria", "critic_weights", "test_forecasts", "projections")
_TEST_SHARE, _ORIGINS, _ONE_STEP_ORIGINS = 0.1, 40, 400


def _run(
    network: Network, history: History, settings: Settings, convention: Convention, workers: Workers
) -> tuple[Trained, Supplement]:
    holdout, end, step, horizon = (
        Holdout(network, history, settings, workers),
        network.end,
        history.step,
        settings.horizon,
    )
    cutoff = holdout.cutoff(_TEST_SHARE)
    # A test period shorter than the horizon cannot score it, so then the networks are also trained to an earlier date.
    early = end - min(horizon + step.season, holdout.record // 2)
    cutoffs = [early, cutoff] if end - cutoff < horizon and early < cutoff else [cutoff]
    panels = holdout.fit(cutoffs)
    one_step = holdout.ask(panels, spread_origins(end, end - cutoff, step, _ONE_STEP_ORIGINS), 1)
    closed_loop = holdout.ask(panels, spread_origins(end, end - cutoffs[0], step, _ORIGINS), horizon)
    projections = holdout.ask(panels, np.array([end]), horizon)

    criteria, weights = _ranked(holdout, one_step, closed_loop)
    frames = _statistics(history), criteria, weights, holdout.forecasts(one_step), holdout.forecasts(projections)
    tables = dict(zip(_TABLES, frames, strict=True))
    blocks = rajshahi_blocks(tables, convention.label, convention.direction == "depth")
    study = Supplement(tables, blocks, _findings(criteria)) | training_record(panels[-1])
    return conclude(network, history, settings, closed_loop, panels[-1]), study


def _statistics(history: History) -> pd.DataFrame:
    """Of the readings that cleaning kept. The kurtosis is the excess over a normal distribution's."""
    readings = pd.DataFrame(np.where(history.measured, history.levels, np.nan), pd.Index(history.wells, name="well"))
    moments = {"mean": "mean", "std": "std", "skewness": "skew", "kurtosis": "kurt", "min": "min", "max": "max"}
    columns = {name: getattr(readings, method)(axis=1) for name, method in moments.items()}
    return pd.DataFrame({"readings": readings.count(axis=1), **columns}).reset_index()


def _ranked(holdout: Holdout, one_step: Backtest, closed_loop: Backtest) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The criteria, EDAS score and rank of each well's models, and its CRITIC weights, for each span of leads."""
    settings, season = holdout.settings, holdout.history.step.season
    spans = {"one step": (one_step, slice(None)), "all leads": (closed_loop, slice(None))}
    if settings.horizon > season:
        spans["final year"] = closed_loop, slice(-season, None)
    contends, criteria, weights = np.isin(list(settings.members()), settings.models), [], []
    for span, tested in spans.items():
        scores = holdout.scores(*tested)
        shares, edas = weigh_as_rajshahi({name: np.where(contends, values, np.nan) for name, values in scores.items()})
        columns = {name: scores[name] for name in ("n", *RAJSHAHI_CRITERIA, "skill")}
        criteria.append(holdout.by_model(columns | {"edas": edas, "rank": ranks(edas)}, leads=span))
        by_well = {"well": holdout.network.wells, "leads": span, **dict(zip(RAJSHAHI_CRITERIA, shares.T, strict=True))}
        weights.append(pd.DataFrame(by_well).iloc[np.flatnonzero(~np.isnan(edas).all(axis=1))])
    return pd.concat(criteria, ignore_index=True).astype({"rank": "Int64"}), pd.concat(weights, ignore_index=True)


def _findings(criteria: pd.DataFrame) -> tuple[str, ...]:
    best = criteria[criteria["rank"] == 1].drop_duplicates(["well", "leads"])
    short, long = (best[best["leads"] == span].set_index("well")["model"] for span in ("one step", "all leads"))
    if long.empty:
        return ()
    wins = ", ".join(f"{model} in {count}" for model, count in long.value_counts().items())
    same = int((short.reindex(long.index) == long).sum())
    return (
        f"Rajshahi recipe: of {counted(len(long), 'well')} ranked over all leads, the best network was {wins}. "
        f"One-step scores would have chosen the same in {same}.",
    )


RAJSHAHI = Plan(Settings(0, NETWORKS, "best", benchmarks=("arima",), criteria="rajshahi"), "5y", "pchip", _TABLES, _run)
