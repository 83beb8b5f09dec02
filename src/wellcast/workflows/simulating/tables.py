"""Simulations and scenarios as tidy tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, ratio
from wellcast.ensemble.intervals import BOUNDS
from wellcast.simulation.errors import bounds_around
from wellcast.simulation.well import WellModel
from wellcast.workflows.simulating.runs import Run

DECIMALS = 4
CAUSES = ("weather", "pumping", "river")


def simulation_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    return _stacked(
        [({"well": well}, run, _fan(run.course.level, run.course.half_widths)) for well, run in runs.items()]
    )


def contributions_table(runs: Mapping[str, Run], models: Mapping[str, WellModel]) -> pd.DataFrame:
    return _stacked([({"well": well}, run, contributions(run, models[well])) for well, run in runs.items()])


def contributions(run: Run, model: WellModel) -> dict[str, Floats]:
    """They sum to the simulated level, less the well's mean reading."""
    parts = run.course.parts
    physical = {"weather": parts.weather - model.aquifer.centre, "pumping": parts.pumping, "river": parts.river}
    return physical | {"drift": parts.drift, "learnt": run.course.level - parts.level}


def scenarios_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    blocks = []
    for name in next(iter(runs.values())).outcomes:
        for well, run in runs.items():
            change, bounds, half_widths, _ = run.outcomes[name]
            series = _fan(run.course.level + change, np.hypot(run.course.half_widths, half_widths)) | {"change": change}
            series |= {f"change_{bound}": values for bound, values in zip(BOUNDS, bounds, strict=True)}
            blocks.append(({"scenario": name, "well": well}, run, series))
    return _stacked(blocks)


def effects_table(runs: Mapping[str, Run], season: int) -> pd.DataFrame:
    """Each scenario's mean change over its last year, by well."""
    rows = [
        {"scenario": name, "well": well, "change": each.change[-season:].mean()}
        | {f"change_{bound}": values[-season:].mean() for bound, values in zip(BOUNDS, each.bounds, strict=True)}
        | {"note": "; ".join(each.notes)}
        for well, run in runs.items()
        for name, each in run.outcomes.items()
    ]
    return pd.DataFrame(rows, columns=["scenario", "well", "change", *(f"change_{b}" for b in BOUNDS), "note"]).round(
        DECIMALS
    )


def variation_shares(run: Run, model: WellModel) -> dict[str, float]:
    """Each cause's variance over the well's readings, as a share of their sum with what the physical model leaves."""
    observed, parts = model.observed, run.course.parts
    causes = np.array([getattr(parts, cause)[observed.at] for cause in CAUSES])
    series = np.vstack([causes, observed.level - causes.sum(axis=0)])
    variances = np.diag(np.cov(series, aweights=observed.years))
    shares = ratio(variances, variances.sum()).round(DECIMALS)
    return {f"share_{cause}": float(share) for cause, share in zip((*CAUSES, "unexplained"), shares, strict=True)}


def _fan(level: Floats, half_widths: Floats) -> dict[str, Floats]:
    return {"level": level} | dict(zip(BOUNDS, bounds_around(level, half_widths), strict=True))


def _stacked(blocks: list[tuple[dict[str, str], Run, dict[str, Floats]]]) -> pd.DataFrame:
    labels, runs, series = zip(*blocks, strict=True)
    lengths = [len(run.dates) for run in runs]
    table: dict[str, Any] = {
        name: np.repeat(np.array([each[name] for each in labels], object), lengths) for name in labels[0]
    }
    table["date"] = np.concatenate([run.dates for run in runs]).astype("datetime64[s]")
    # Adding zero turns a negative zero into a plain one.
    return pd.DataFrame(
        table | {name: np.concatenate([each[name] for each in series]).round(DECIMALS) + 0.0 for name in series[0]}
    )
