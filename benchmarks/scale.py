"""The time and peak memory of the whole `forecast` and `predict` commands.

    python benchmarks/scale.py HORIZON SOURCE [SOURCE ...] [--arima]

A source is a file of depths, or a number of synthetic monthly wells. Memory is that of all the command's processes
together, with shared libraries counted once. `--arima` adds one fit and forecast of statsforecast's AutoARIMA on all
cores, timed on 40 of the wells and scaled to their number.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from wellcast.synthetic.district import synthetic_district

_SAMPLE = 40


def measured(*words: object) -> str:
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "wellcast", *map(str, words)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in (process, *process.children(True))))
        time.sleep(0.25)
    return f"{time.perf_counter() - began:.1f} s, {peak / 1e9:.2f} GB" + " (failed)" * bool(process.returncode)


def arima_seconds(levels: pd.DataFrame, horizon: int) -> float:
    from statsforecast import StatsForecast
    from statsforecast.models import AutoARIMA

    grid = levels.pivot(index="date", columns="well", values="depth_m")
    sample = grid.iloc[:, :_SAMPLE].where(lambda depth: (depth > 0) & (depth < 100)).interpolate(limit_direction="both")
    table = sample.stack().rename_axis(["ds", "unique_id"]).rename("y").reset_index()
    began = time.perf_counter()
    StatsForecast([AutoARIMA(season_length=12)], freq="ME", n_jobs=-1).forecast(df=table, h=horizon, level=[80, 95])
    return (time.perf_counter() - began) * grid.shape[1] / sample.shape[1]


def main(horizon: str, *sources: str) -> None:
    for source in (each for each in sources if each != "--arima"):
        with tempfile.TemporaryDirectory() as scratch:
            file, out = Path(scratch, "levels.csv") if source.isdigit() else Path(source), Path(scratch, "out")
            if source.isdigit():
                levels = synthetic_district(max(int(source), 3)).levels
                levels = levels[levels["well"].isin(levels["well"].unique()[: int(source)])]
                levels.to_csv(file, index=False)
            print(
                source,
                "forecast:",
                measured("forecast", file, "--horizon", horizon, "--direction", "depth", "--out", out),
            )
            print(source, "predict:", measured("predict", out / "model", file, "--out", out / "later"))
            print(source, f"report: {(out / 'report.html').stat().st_size / 1e6:.0f} MB", flush=True)
            if "--arima" in sources and source.isdigit():
                print(
                    source, f"AutoARIMA: {arima_seconds(levels, pd.read_csv(out / 'forecast.csv')['lead'].max()):.0f} s"
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
