"""How much sooner the recipe's PSO reaches the error of the same swarm around scikit-learn's forest.

    python benchmarks/map_pso.py WELLS.csv COLUMN [MINUTES [SEED]]

WELLS.csv has the columns lon, lat and COLUMN. Both run on one thread, the plain loop for at most MINUTES.
Each search's own fitness flatters its winner, so winners are scored again on forests with fresh seeds.
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits

from wellcast.mapping.paper.features import SpatialFeatures
from wellcast.mapping.paper.models import FOREST_SEARCHES, tune_forest
from wellcast.mapping.paper.nested_forest import forest_space
from wellcast.mapping.plane import WGS84, Plane
from wellcast.tuning import Settings, Trial, Tuning, each, tune


def leaders(tuning: Tuning) -> list[Trial]:
    """The best trial at the end of each generation that improved on it."""
    history = tuning.history()
    rows = history.groupby("generation")["error"].idxmin()
    return [tuning.trials[row] for row in rows if history["error"][row] <= history["best_error"][row]]


def main(path: str, column: str, minutes: str = "60", seed: str = "42") -> None:
    wells = pd.read_csv(path)
    degrees, levels = wells[["lon", "lat"]].to_numpy(), wells[column].to_numpy()
    plane = Plane.around(degrees, WGS84)
    inputs = SpatialFeatures(plane, int(seed)).fit(plane.project(degrees), levels).transform(None)

    def out_of_bag(settings: Settings, seed: int = int(seed)) -> float:
        forest = RandomForestRegressor(**settings, oob_score=True, random_state=seed).fit(inputs, levels)
        return float(np.mean((forest.oob_prediction_ - levels) ** 2))

    @cache
    def rescored(*settings: tuple[str, int]) -> float:
        return float(np.sqrt(np.mean([out_of_bag(dict(settings), fresh) for fresh in (1001, 1002, 1003)])))

    population, budget = FOREST_SEARCHES["pso"]
    budget, space = replace(budget, minutes=float(minutes)), forest_space(inputs.shape[1])
    ours = tune_forest(inputs, levels, "pso", int(seed))
    plain = tune(each(out_of_bag), space, "pso", budget, seed=int(seed), population=population)
    for name, tuning in (("wellcast", ours), ("plain", plain)):
        print(
            f"{name}: {len(tuning.trials)} trials in {tuning.seconds:.1f} s, stopped by {tuning.stopped_by}; best at "
            f"{tuning.best.seconds:.1f} s, RMSE {rescored(*tuning.best.settings.items()):.3f}, {tuning.best.settings}"
        )
    goal = rescored(*plain.best.settings.items())
    if first := next((trial for trial in leaders(ours) if rescored(*trial.settings.items()) <= goal), None):
        print(
            f"Reached the plain loop's error at {first.seconds:.1f} s: {plain.best.seconds / first.seconds:.0f}x sooner"
        )
    else:
        print("Did not reach the plain loop's error")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
