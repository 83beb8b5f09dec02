"""Simulations and scenarios in plain sentences."""

import numpy as np
import pandas as pd

from wellcast.workflows.reading import Convention, counted
from wellcast.workflows.simulating.tables import CAUSES


def summarise_simulation(wells: pd.DataFrame, guessed_direction: str | None) -> list[str]:
    done = wells[wells["status"] == "simulated"]
    sentences = [f"{len(done):,} of {counted(len(wells), 'well')} simulated from their drivers alone."]
    if skipped := len(wells) - len(done):
        sentences[0] += f" {skipped:,} skipped; wells.csv says why."
    if guessed_direction:
        sentences[0] += f" The levels answer to the drivers as {guessed_direction}s do; --direction overrides that."
    held = done["coverage_95"].mean()
    sentences.append(
        f"On years that it had not seen, the median well's simulation had an NSE of {done['nse'].median():.2f} "
        "(1 is perfect, 0 is no better than the mean)"
        + (f", and the 95% intervals held {held:.0%} of the readings." if np.isfinite(held) else ".")
    )
    return [*sentences, causes(done)]


def causes(wells: pd.DataFrame) -> str:
    shares = {cause: wells[f"share_{cause}"].mean() for cause in CAUSES}
    named = ", ".join(
        f"{share:.0%} to {'the river' if c == 'river' else c}" for c, share in shares.items() if share > 0
    )
    return (
        f"Of the average well's variation, the physical model puts down {named or 'nothing to its drivers'}; "
        f"{wells['share_unexplained'].mean():.0%} is unexplained."
    )


def summarise_effects(
    effects: pd.DataFrame, convention: Convention, since: np.datetime64, end: np.datetime64
) -> list[str]:
    sentences, rising = [], -1 if convention.direction == "depth" else 1
    for name, rows in effects.groupby("scenario", sort=False):
        rise, unit = rising * rows["change"], convention.unit or "in the file's unit"
        sentence = (
            f"With {name} from {since}, the water in the median well stands "
            f"{'higher' if rise.median() >= 0 else 'lower'} in the year to {end} by {abs(rise.median()):.2f} {unit}."
        )
        if len(rows) > 1:
            sentence += f" The wells range from {rise.min():+.2f} to {rise.max():+.2f}."
        if unclear := rows["note"].str.contains("told apart").sum():
            sentence += f" In {counted(unclear, 'well')} the record cannot tell this effect apart."
        if far := rows["note"].str.contains("far outside").sum():
            sentence += f" For {counted(far, 'well')} the scenario lies far outside the record."
        sentences.append(sentence)
    return sentences
