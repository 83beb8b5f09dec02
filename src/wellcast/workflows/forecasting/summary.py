"""The result in plain sentences."""

import numpy as np
import pandas as pd

from wellcast.records.steps import Step
from wellcast.report.forecast_view import ISSUED
from wellcast.workflows.reading import Convention, counted


def summarise(
    forecast: pd.DataFrame,
    wells: pd.DataFrame,
    by_lead: pd.DataFrame | None,
    convention: Convention,
    step: Step,
) -> list[str]:
    issued, horizon = wells[wells["status"] == "forecast"], int(forecast["lead"].max())
    sentences = [f"{len(issued):,} of {counted(len(wells), 'well')} forecast to {forecast['date'].max():%d %B %Y}."]
    if skipped := len(wells) - len(issued):
        sentences[0] += f" {skipped:,} skipped, with too few readings or none in recent years; wells.csv says which."
    sentences.append(_outcome(issued, convention))
    if by_lead is not None:
        sentences += _track_record(by_lead[by_lead["model"] == ISSUED], issued, horizon, step)
    return sentences


def _outcome(wells: pd.DataFrame, convention: Convention) -> str:
    unit = convention.unit or "in the file's unit"
    median = f"{wells['change'].median() * (-1 if convention.direction == 'depth' else 1):+.2f} {unit}"
    if convention.direction is None:
        return f"The median change in the level is {median}. Whether that is a rise or a fall depends on --direction."
    lower, upper = (wells[f"final_{side}_80"] - wells["final_level"] + wells["change"] for side in ("lower", "upper"))
    falling, rising = (upper < 0).sum(), (lower > 0).sum()
    if convention.direction == "depth":
        falling, rising = rising, falling
    return (
        f"By then the water is likely to have fallen in {counted(falling, 'well')} and risen in {rising:,}; in "
        f"{len(wells) - falling - rising:,} the 80% interval allows either. The median change in the water's height, "
        f"from the same season of a well's last year of readings, is {median}."
    )


def _track_record(by_lead: pd.DataFrame, wells: pd.DataFrame, horizon: int, step: Step) -> list[str]:
    tested = by_lead[by_lead["n"] > 0]
    if tested.empty:
        return ["The records are too short for a backtest, so neither the forecast nor its intervals are verified."]
    covered = [np.average(tested[f"coverage_{percent}"], weights=tested["n"]) for percent in (80, 95)]
    sentences = [f"In backtests, the 80% and 95% intervals held {covered[0]:.0%} and {covered[1]:.0%} of the readings."]
    if wells["skill"].notna().any():
        gain = wells["skill"].median()
        sentences[0] += (
            f" The median well's error was {abs(gain):.0%} {'smaller' if gain >= 0 else 'larger'} than that of "
            "repeating its last reading."
        )
    if (verified := int(wells["verified_leads"].median())) < horizon:
        sentences.append(
            f"The median well's record tests the forecast only {verified} of the {horizon} {step.unit} ahead; "
            "beyond that, the forecast and its intervals are extrapolated."
        )
    return sentences
