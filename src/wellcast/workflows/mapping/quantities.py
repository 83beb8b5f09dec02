"""What is mapped: a column of the wells' table, or a forecast's level and change at one date."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.ensemble.intervals import BOUNDS
from wellcast.errors import InputError
from wellcast.io.columns import listed
from wellcast.io.names import respelt
from wellcast.io.points import Points, value_column
from wellcast.io.results import RUN_FILE
from wellcast.io.text import tidy_name
from wellcast.io.vocabulary import UNITS, direction_of, mentioned
from wellcast.mapping.screening import Reasons
from wellcast.workflows.mapping.survey import measured
from wellcast.workflows.reading import Convention


@dataclass(frozen=True)
class Quantities:
    """Arrays have a row for each row of the wells' table."""

    values: dict[str, Floats]  # "level", and for a forecast "change"; NaN where a well has none
    reasons: Reasons
    convention: Convention
    heading: str | None = None
    doubt: Floats | None = None  # a forecast's (row, bound) offsets from its level
    period: tuple[pd.Timestamp, pd.Timestamp] | None = None  # the last reading, and the date that is mapped
    unplaced: list[str] = field(default_factory=list)  # wells with a forecast but no row


def from_column(points: Points) -> Quantities:
    heading = value_column(points)
    levels, reasons = measured(points, heading)
    # Depths written as negative numbers rise with the water.
    direction = None if np.nanmedian(levels) < 0 and direction_of(heading) == "depth" else direction_of(heading)
    return Quantities({"level": levels}, reasons, Convention(direction, mentioned(heading, UNITS)), heading)


def from_forecast(points: Points, forecast: Any, date: Any) -> Quantities:
    """`forecast` is a result of `forecast` or `predict`, or the folder it was saved in."""
    future, wells, settings = _tables(forecast)
    if "well" not in points.columns:
        raise points.table.error("has no column of well names to match the forecast's. Name it with --well-column.")
    when = _nearest_date(future["date"], date)
    at_date = future[future["date"] == when].merge(wells[["well", "last_date", "last_level"]]).set_index("well")
    spelling = respelt(points.wells, at_date.index.tolist())
    names = pd.Index([spelling.get(name, name) for name in points.wells])
    if not names.isin(at_date.index).any():
        raise points.table.error(
            f"none of its wells ({listed(points.wells[:3])}) is in the forecast "
            f"({listed(at_date.index[:3].tolist())}). Name the column that holds the same names with --well-column."
        )
    rows, today = at_date.reindex(names), wells["last_date"].max()
    # Wells were last read on different dates. Today's level lies between that reading and the first forecast.
    first = future[future["date"] == future["date"].min()].set_index("well").reindex(names)
    elapsed = (today - rows["last_date"]) / (first["date"] - rows["last_date"])
    change = rows["level"] - (1 - elapsed) * rows["last_level"] - elapsed * first["level"]
    level = rows["level"].to_numpy(float)
    return Quantities(
        {"level": level, "change": change.to_numpy(float)},
        np.where(change.isna(), "it has no forecast", "").astype(object),
        Convention(settings.get("direction"), settings.get("unit")),
        doubt=rows[list(BOUNDS)].to_numpy(float) - level[:, None],
        period=(today, when),
        unplaced=at_date.index.difference(names).tolist(),
    )


def _tables(forecast: Any) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    if hasattr(forecast, "forecast"):
        return forecast.forecast, forecast.wells, forecast._run()["settings"]
    folder = Path(forecast)

    def read(name: str, date: str, numbers: list[str]) -> pd.DataFrame:
        table = pd.read_csv(folder / name, converters={"well": tidy_name}, usecols=["well", date, *numbers])
        return table.astype(dict.fromkeys(numbers, float)).assign(
            **{date: pd.to_datetime(table[date], format="ISO8601")}
        )

    try:
        settings = json.loads((folder / RUN_FILE).read_text("utf-8"))["settings"]
        return (
            read("forecast.csv", "date", ["level", *BOUNDS]),
            read("wells.csv", "last_date", ["last_level"]),
            settings,
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder}: holds no readable forecast ({error}). Give the --out folder of a forecast, as it was written."
        ) from None


def _nearest_date(dates: "pd.Series[pd.Timestamp]", wanted: Any) -> pd.Timestamp:
    first, last = dates.min(), dates.max()
    if wanted is None:
        return last
    asked = pd.to_datetime(str(wanted), format="ISO8601", errors="coerce")
    margin = max((last - first) / max(dates.nunique() - 1, 1), pd.Timedelta(days=31))
    if pd.isna(asked) or not first - margin <= asked.tz_localize(None) <= last + margin:
        raise InputError(f"--date '{wanted}' must be YYYY-MM-DD, from {first:%Y-%m-%d} to {last:%Y-%m-%d}.")
    return dates.iloc[int((dates - asked.tz_localize(None)).abs().argmin())]
