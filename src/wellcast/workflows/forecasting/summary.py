"""The result in plain sentences."""

from typing import Any

import numpy as np
import pandas as pd

from wellcast.records.steps import Step
from wellcast.report.forecast_view import ISSUED
from wellcast.workflows.reading import Convention, counted


def summarise(forecast: pd.DataFrame, wells: pd.DataFrame, groups: pd.DataFrame, convention: Convention) -> list[str]:
    issued, end = wells[wells["status"] == "forecast"], forecast["date"].max()
    opening = f"{len(issued):,} of {counted(len(wells), 'well')} forecast to {end.day} {end:%B %Y}."
    if skipped := len(wells) - len(issued):
        opening += f" {skipped:,} skipped, with too few readings or none in recent years; wells.csv says which."
    network = groups.iloc[0]
    return list(
        filter(None, [opening, _crossings(issued, network), _outcome(issued, convention), _losses(wells, network)])
    )


def _crossings(wells: pd.DataFrame, network: "pd.Series[Any]") -> str:
    if pd.isna(network.get("crossings")):
        return ""
    sentence = (
        f"About {network['crossings']:,.0f} of the {counted(wells['p_cross'].count(), 'well')} with a threshold "
        f"will pass it by then (80% range: {network['crossings_lower_80']:,.0f} "
        f"to {network['crossings_upper_80']:,.0f})."
    )
    if already := (wells["risk"] == "beyond threshold").sum():
        sentence += f" That includes {already:,} beyond it at the last reading."
    if len(likely := wells[wells["risk"] == "likely to cross"].sort_values("cross_date")):
        first = likely.iloc[0]
        sentence += f" The next is likely to be {first['well']}, around {first['cross_date']:%B %Y}."
    return sentence


def _losses(wells: pd.DataFrame, network: "pd.Series[Any]") -> str:
    sentences = []
    states = {"dry": "dry", "silent": "unread for a year or more"}
    if lost := [f"{counted(network[key], 'well')} {state}" for key, state in states.items() if network[key]]:
        sentences.append(f"Lost: {', and '.join(lost)}.")
    if ended := network.get("lost_near_driest"):
        sentences.append(f"Of those, {ended:,} ended near their lowest water, so the others may flatter the aquifer.")
    if odd := wells["latest_reading"].str.contains("than").sum():
        checked = (wells["latest_reading"] != "").sum()
        sentences.append(f"The latest reading fell outside its 95% interval in {odd:,} of {counted(checked, 'well')}.")
    return " ".join(sentences)


def _outcome(wells: pd.DataFrame, convention: Convention) -> str:
    unit = convention.unit or "in the file's unit"
    median = f"{wells['change'].median() * (-1 if convention.direction == 'depth' else 1):+.2f} {unit}"
    if convention.direction is None:
        return f"The median change in the level is {median}. Whether that is a rise or a fall depends on --direction."
    lower, upper = (wells[f"final_{side}_80"] - wells["final_level"] + wells["change"] for side in ("lower", "upper"))
    falling, rising = (upper < 0).sum(), (lower > 0).sum()
    if convention.direction == "depth":
        falling, rising = rising, falling
    moves = [f"{verb} in {counted(count, 'well')}" for verb, count in (("fallen", falling), ("risen", rising)) if count]
    sentence = "In every well the 80% interval allows either a rise or a fall."
    if moves:
        unclear = len(wells) - falling - rising
        rest = f"; in {unclear:,} the 80% interval allows a rise or a fall" * bool(unclear)
        sentence = f"By then the water is likely to have {' and '.join(moves)}{rest}."
    return (
        f"{sentence} The median change in the water's height, from the same season of a well's last year of "
        f"readings, is {median}."
    )


def track_record(by_lead: pd.DataFrame, crossings: pd.DataFrame | None, wells: pd.DataFrame, step: Step) -> list[str]:
    tested, horizon = by_lead[(by_lead["model"] == ISSUED) & (by_lead["n"] > 0)], by_lead["lead"].max()
    wells = wells[wells["status"] == "forecast"]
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
    if crossings is not None and len(crossings):
        stated, happened = (np.average(crossings[column], weights=crossings["n"]) for column in ("stated", "happened"))
        sentences[0] += f" Crossings were given a chance of {stated:.0%} on average, and {happened:.0%} happened."
    if (verified := int(wells["verified_leads"].median())) < horizon:
        sentences.append(
            f"The median well's record tests the forecast only {verified} of the {horizon} {step.unit} ahead; "
            "beyond that, the forecast and its intervals are extrapolated."
        )
    return sentences
