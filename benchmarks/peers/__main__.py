"""wellcast beside statsforecast, Chronos-2 and Pastas, one after another on one core.

    pip install -e ".[peers]"
    python benchmarks/peers FOLDER [CASE ...]

FOLDER holds the data sets that docs/benchmarks.md lists, each in a folder of its own.
"""

import os
import sys
import time
import warnings
from pathlib import Path

for setting in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[setting] = "1"

import forecasters  # noqa: E402
import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
import simulators  # noqa: E402
from cases import FORECASTS, SIMULATIONS, ForecastCase, SimulationCase  # noqa: E402

from wellcast.scoring.metrics import accuracy, coverage, interval_score  # noqa: E402


def forecast_scores(case: ForecastCase, fans: np.ndarray) -> dict[str, float]:
    """Losses over those of repeating the last reading, as a geometric mean over wells."""
    truth, last = case.outcomes()
    level, lower, upper = fans
    naive, miss = np.abs(truth - last), np.maximum(lower - truth, 0) + np.maximum(truth - upper, 0)

    def relative(loss: np.ndarray, leads: int) -> float:
        ours, theirs = (
            np.sum(part[:, :leads], axis=(0, 1), where=~np.isnan(truth[:, :leads])) for part in (loss, naive)
        )
        return float(np.exp(np.log(ours[theirs > 0] / theirs[theirs > 0]).mean()))

    return {
        "short leads": relative(np.abs(level - truth), case.short),
        "all leads": relative(np.abs(level - truth), case.horizon),
        "80% interval score": relative(upper - lower + 10 * miss, case.horizon),
        "80% coverage": float(coverage(truth.ravel(), lower.ravel(), upper.ravel())),
    }


def simulation_scores(case: SimulationCase, simulated: pd.DataFrame) -> dict[str, float]:
    rows = []
    for _, well in case.hidden.merge(simulated, "left", ["well", "date"], suffixes=("_read", "")).groupby("well"):
        read, level, lower, upper = well.reindex(columns=["level_read", "level", "lower_95", "upper_95"]).to_numpy().T
        rows.append(
            [accuracy(read, level)["nse"], coverage(read, lower, upper), interval_score(read, lower, upper, 0.95)]
        )
    nse, held, score = np.array(rows).T
    return {
        "mean NSE": nse.mean(),
        "median NSE": np.median(nse),
        "95% coverage": held.mean(),
        "95% score": score.mean(),
    }


def main(folder: str, *names: str) -> None:
    warnings.simplefilter("ignore")
    for name in names or (*FORECASTS, *SIMULATIONS):
        rows = {}
        if name in FORECASTS:
            outlook = FORECASTS[name](Path(folder))
            for contender in forecasters.contenders(outlook):
                began = time.perf_counter()
                ask = contender.train(outlook)
                trained = time.perf_counter()
                fans = np.stack([ask(origin) for origin in outlook.origins], axis=1)
                seconds = {"training s": trained - began, "forecasting s": time.perf_counter() - trained}
                rows[contender.name] = forecast_scores(outlook, fans) | seconds
        else:
            case = SIMULATIONS[name](Path(folder))
            for label, simulate in simulators.CONTENDERS.items():
                began = time.perf_counter()
                simulated = simulate(case)
                seconds = {"s": time.perf_counter() - began}
                rows[label] = simulation_scores(case, simulated) | seconds
        print(f"\n{name}\n{pd.DataFrame(rows).T.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
