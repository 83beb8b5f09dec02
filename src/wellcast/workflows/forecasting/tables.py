"""The forecast and the state of each well, as tidy tables."""

import numpy as np
import pandas as pd

from wellcast.arrays import Dates, Mask, known_or
from wellcast.ensemble.forecaster import Outlook
from wellcast.ensemble.intervals import BOUNDS
from wellcast.ensemble.panel import FEWEST_READINGS, forecastable
from wellcast.limits import MAX_SILENT_YEARS
from wellcast.models.fitted import Fitted
from wellcast.models.registry import MODELS
from wellcast.records.cleaning import History
from wellcast.records.flags import SET_ASIDE
from wellcast.records.network import Network

DECIMALS = 4


def forecast_table(network: Network, outlook: Outlook) -> pd.DataFrame:
    rows, leads = np.nonzero(~np.isnan(outlook.level))
    bounds = dict(zip(BOUNDS, outlook.quantiles(list(BOUNDS.values())), strict=True))
    return pd.DataFrame(
        {
            "well": np.array(network.wells, object)[rows],
            "date": network.calendar.dates(network.end + 1 + leads).astype("datetime64[s]"),
            "lead": leads + 1,
            **{name: array[rows, leads].round(DECIMALS) for name, array in ({"level": outlook.level} | bounds).items()},
        }
    )


def wells_table(network: Network, history: History, outlook: Outlook, flags: pd.DataFrame) -> pd.DataFrame:
    wells, issued = pd.Index(network.wells, name="well"), ~np.isnan(outlook.level[:, 0])
    used = network.keep(history.measured[network.well, network.index - network.start])
    dates = (
        pd.Series(used.date.astype("datetime64[D]")).groupby(used.well).agg(["min", "max"]).reindex(range(len(wells)))
    )
    counts = pd.crosstab(flags["well"], flags["flag"]).reindex(wells, fill_value=0)

    last_dry = flags[flags["flag"] == "dry"].groupby("well")["date"].max().reindex(wells).to_numpy("datetime64[D]")
    last_dates = dates["max"].to_numpy("datetime64[D]")

    horizon = outlook.level.shape[1]
    same_season = Fitted.fit(MODELS["seasonal-naive"], history, horizon, 0).predict(
        history, horizon, forecastable(history)
    )[0]
    lower, upper = outlook.quantiles([BOUNDS["lower_80"], BOUNDS["upper_80"]])[..., -1]
    models = np.array(list(outlook.forecaster.panel.members), object)
    table = {
        "status": np.where(issued, "forecast", "skipped"),
        "note": _notes(history, outlook, last_dates, last_dry >= last_dates),
        "first_date": dates["min"].to_numpy("datetime64[s]"),
        "last_date": dates["max"].to_numpy("datetime64[s]"),
        "readings": history.readings,
        "removed": counts.filter(SET_ASIDE).sum(axis=1).astype(int),
        "filled": counts.get("filled", 0),
        "last_level": history.last_level,
        "final_level": outlook.level[:, -1],
        "final_lower_80": lower,
        "final_upper_80": upper,
        "change": outlook.level[:, -1] - known_or(same_season[:, -1], history.last_level),
        "dry": last_dry >= last_dates,
        "main_model": np.where(issued, models[outlook.shares.argmax(axis=0)], ""),
    }
    numbers = [name for name in table if name.startswith(("final_", "change"))]
    return pd.DataFrame(table, wells).round(dict.fromkeys(numbers, DECIMALS)).reset_index()


def _notes(history: History, outlook: Outlook, last_dates: Dates, dry: Mask) -> list[str]:
    """Why a well was skipped, or what to bear in mind about its forecast."""
    members = outlook.forecaster.panel.members
    asked = [(name, number) for number, name in enumerate(members) if name in outlook.forecaster.settings.models]
    supported = [member.model.needs(history.step).met_by(history) for member in members.values()]
    notes = []
    for row, readings in enumerate(history.readings):
        if readings < FEWEST_READINGS:
            notes.append("only one usable reading" if readings else "no usable readings")
        elif np.isnan(outlook.level[row, 0]):
            notes.append(f"no reading since {last_dates[row]}, over {MAX_SILENT_YEARS} years before the file ends")
        else:
            short = ", ".join(name for name, number in asked if not supported[number][row])
            unfitted = ", ".join(name for name, n in asked if supported[n][row] and not outlook.shares[n, row])
            parts = (
                dry[row] and "dry, or probably dry, at its last visit: the water may lie deeper than forecast",
                history.silence[row] >= history.step.season and f"no reading since {last_dates[row]}",
                outlook.rows[row] < 0 and "new since the model was trained",
                short and f"record too short for {short}",
                unfitted and f"no forecast from {unfitted}",
            )
            notes.append("; ".join(part for part in parts if isinstance(part, str) and part))
    return notes
