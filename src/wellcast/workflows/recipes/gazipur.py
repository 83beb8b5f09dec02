"""Wavelet packets into a stacked LSTM for each lead, beside the same network without them.

After "A maximal overlap discrete wavelet packet transform coupled with an LSTM deep learning model for improving
multilevel groundwater level forecasts".
"""

import numpy as np
import pandas as pd

from wellcast.ensemble.backtest import Backtest
from wellcast.ensemble.forecaster import Settings, Trained, conclude
from wellcast.ensemble.tuned import well_fits
from wellcast.features.pacf import significance
from wellcast.features.wavelets import causal_packets
from wellcast.models.fitted import Fitted
from wellcast.models.packet_lstm import PacketLstm
from wellcast.models.protocol import State
from wellcast.parallel import Workers
from wellcast.records.cleaning import History
from wellcast.records.network import Network
from wellcast.report.gazipur_blocks import gazipur_blocks
from wellcast.scoring.splits import spread_origins
from wellcast.workflows.forecasting.plan import Plan
from wellcast.workflows.forecasting.supplement import Supplement, training_record
from wellcast.workflows.reading import Convention, counted
from wellcast.workflows.recipes.holdout import Holdout

_TABLES = ("criteria", "test_forecasts", "pacf", "packets", "importances", "training")
_COLUMNS = {
    "pacf": ["well", "lag", "pacf", "significance", "chosen"],
    "packets": ["well", "packet", "date", "coefficient"],
    "importances": ["well", "lead", "input", "importance", "rank", "chosen"],
}
_PLAIN = "lag-lstm"
_TEST_SHARE, _TEST_FORECASTS = 0.2, 2400


def _run(
    network: Network, history: History, settings: Settings, convention: Convention, workers: Workers
) -> tuple[Trained, Supplement]:
    holdout, end = Holdout(network, history, settings, workers), network.end
    cutoff = holdout.cutoff(_TEST_SHARE)
    tested, final = holdout.fit([cutoff, end])
    origins = spread_origins(end, end - cutoff, history.step, max(_TEST_FORECASTS // settings.horizon, 20))
    backtest = holdout.ask([tested], origins, settings.horizon)

    criteria, model = _criteria(holdout, backtest), settings.models[0]
    tables = {"criteria": criteria, "test_forecasts": holdout.forecasts(backtest)}
    tables |= _inputs(final.members[model], network, history)
    blocks = gazipur_blocks(tables, convention.label, convention.direction == "depth")
    study = Supplement(tables, blocks, _findings(criteria, model)) | training_record(final)
    return conclude(network, history, settings, backtest, final), study


def _criteria(holdout: Holdout, backtest: Backtest) -> pd.DataFrame:
    tables = []
    for lead in range(1, holdout.settings.horizon + 1):
        scores = holdout.scores(backtest, slice(lead - 1, lead))
        scores["scatter_index"] = scores["nrmse"]
        names = ("n", "rmse", "scatter_index", "max_error", "mad", "a20", "mae", "skill")
        tables.append(holdout.by_model({name: scores[name] for name in names}, lead=lead))
    table = pd.concat(tables, ignore_index=True)
    grades = pd.cut(
        table["scatter_index"], [0, 0.1, 0.2, 0.3, np.inf], right=False, labels=["excellent", "good", "fair", "poor"]
    )
    return table.assign(grade=grades.astype(object))


def _inputs(fitted: Fitted, network: Network, history: History) -> dict[str, pd.DataFrame]:
    """How each well's inputs came about, for the networks that make its forecast."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in _COLUMNS}
    for well, model, state in well_fits(fitted):
        assert isinstance(model, PacketLstm)
        row, lags = history.wells.index(well), np.arange(1, len(state["pacf"]) + 1)
        partial = {"lag": lags, "pacf": state["pacf"], "significance": significance(history.readings[row])}
        parts["pacf"].append(pd.DataFrame({"well": well, **partial, "chosen": np.isin(lags, state["lags"])}))
        packets = causal_packets(history.record(row)[0] - state["centre"], model.wavelet, model.level)
        packet, time = np.nonzero(~np.isnan(packets))
        dates = network.calendar.dates(history.start + history.first[row] + time).astype("datetime64[s]")
        values = {"packet": packet, "date": dates, "coefficient": packets[packet, time].round(5)}
        parts["packets"].append(pd.DataFrame({"well": well, **values}))
        parts["importances"].append(_importances(model, state).assign(well=well))
    return {
        name: pd.concat(parts[name] or [pd.DataFrame(columns=columns)], ignore_index=True)[columns]
        for name, columns in _COLUMNS.items()
    }


def _importances(model: PacketLstm, state: State) -> pd.DataFrame:
    """Ranked for each lead. An input is named by what it is, and by how long before the origin t."""
    lead, lag, channel = np.nonzero(~np.isnan(state["importance"]))
    names = [
        f"{f'packet {number - 1}' if number else 'level'}, t{f'-{back}' if back else ''}"
        for number, back in zip(channel, state["lags"][lag].astype(int) - 1, strict=True)
    ]
    table = pd.DataFrame({"lead": lead + 1, "input": names, "importance": state["importance"][lead, lag, channel]})
    table = table.sort_values(["lead", "importance"], ascending=[True, False], kind="stable")
    rank = table.groupby("lead").cumcount() + 1
    return table.assign(rank=rank, chosen=rank <= model.inputs)


def _findings(criteria: pd.DataFrame, model: str) -> tuple[str, ...]:
    errors = criteria.pivot_table("rmse", "well", "model").reindex(columns=[model, _PLAIN]).dropna()
    if errors.empty:
        return ()
    helped, change = int((errors[model] < errors[_PLAIN]).sum()), (errors[model] / errors[_PLAIN]).median() - 1
    return (
        f"Gazipur recipe: wavelet packets lowered the test RMSE in {helped} of {counted(len(errors), 'well')}. "
        f"The median change from the same network without them is {change:+z.0%}.",
    )


GAZIPUR = Plan(Settings(0, ("packet-lstm",), "best", benchmarks=(_PLAIN,)), 3, "moving-median", _TABLES, _run)
