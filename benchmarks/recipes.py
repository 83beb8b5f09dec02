"""A recipe's time on one well, and its errors beside those of persistence and the default forecast.

    python benchmarks/recipes.py FOLDER RECIPE OUT [--twice-monthly] [--quantile 0.5]

FOLDER holds `levels.csv` or `levels.csv.gz`: well, date, level. The well is the one at that quantile of record
length. `--twice-monthly` keeps its readings nearest to the 1st and 15th, the last 620 of them, as depths below its
highest level plus 2 m. A result that OUT already holds is scored without being run again.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import wellcast
from wellcast.ensemble.forecaster import Settings, conclude
from wellcast.models.registry import DEFAULT_MODELS
from wellcast.parallel import Workers
from wellcast.records.cleaning import clean
from wellcast.workflows.opening import opened
from wellcast.workflows.recipes.holdout import Holdout


def one_well(folder: Path, quantile: float, twice_monthly: bool) -> pd.DataFrame:
    levels = pd.read_csv(next(folder.glob("levels.csv*")), dtype={"well": str}, parse_dates=["date"])
    lengths = levels.groupby("well").size().sort_values(kind="stable")
    well = levels[levels["well"] == lengths.index[int(quantile * (len(lengths) - 1))]]
    if not twice_monthly:
        return well
    dates = pd.date_range(well["date"].min(), well["date"].max(), freq="SMS", name="date")[-620:]
    well = well.set_index("date").reindex(dates, method="nearest").reset_index()
    return well.assign(level=(well["level"].max() + 2 - well["level"]).round(3))


def compared(model: Path) -> pd.DataFrame:
    """Mean absolute errors from the recipe's origins. The default is trained once, at the first of them."""
    recipe = opened(model, "predict").forecaster
    network, origins, horizon = recipe.network, recipe.errors.origins, recipe.settings.horizon
    settings = replace(Settings(horizon, DEFAULT_MODELS), seed=recipe.settings.seed)
    holdout = Holdout(network, clean(network, settings.cleaning), settings, Workers())
    panels = holdout.fit([origins[0]])
    default = conclude(network, holdout.history, settings, holdout.ask(panels, origins, horizon), panels[0]).forecaster
    errors = dict(zip(recipe.panel.members, recipe.errors.by_model, strict=True))
    errors |= {"recipe": recipe.errors.issued, "default": default.errors.issued}
    season = network.calendar.step.season
    spans = {f"lead {lead + 1}": [lead] for lead in range(min(horizon, 3))} | {"all leads": slice(None)}
    spans |= {"final year": slice(-season, None)} if horizon > season else {}
    means = {name: [np.nanmean(np.abs(e[..., leads])) for leads in spans.values()] for name, e in errors.items()}
    return pd.DataFrame(means, list(spans)).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in (("folder", Path), ("recipe", str), ("out", Path)):
        parser.add_argument(name, type=kind)
    parser.add_argument("--twice-monthly", action="store_true")
    parser.add_argument("--quantile", type=float, default=0.5)
    options = parser.parse_args()
    well = one_well(options.folder, options.quantile, options.twice_monthly)
    print(f"{options.recipe}: well {well['well'].iloc[0]}, {len(well)} readings", flush=True)
    if not (options.out / "model").exists():
        began = time.perf_counter()
        print(wellcast.forecast(well, recipe=options.recipe, out=options.out))
        print(f"{time.perf_counter() - began:.0f} s", flush=True)
    print(compared(options.out / "model").astype(float).round(3))


if __name__ == "__main__":
    main()
