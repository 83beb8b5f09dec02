"""How long a map takes, and how kriging compares with PyKrige's on the same work.

    python benchmarks/map_speed.py WELLS.csv

WELLS.csv has the columns lon, lat and level, and 1,500 rows or more. Needs `pip install pykrige psutil`.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from pykrige import OrdinaryKriging
from threadpoolctl import threadpool_limits

import wellcast
from wellcast.mapping.kriging import Kriging
from wellcast.mapping.plane import WGS84, Plane


def made_up(count: int) -> pd.DataFrame:
    """Waves of all lengths on a square of 200 km, with noise."""
    rng = np.random.default_rng(0)
    places, waves = rng.uniform(0, 2e5, (count, 2)), rng.standard_cauchy((2, 200)) / 4e4
    level = np.cos(places @ waves + rng.uniform(0, 2 * np.pi, 200)).sum(axis=1) + rng.normal(size=count)
    return pd.DataFrame({"x": places[:, 0], "y": places[:, 1], "level": level})


def command(wells: pd.DataFrame, *options: str) -> str:
    """Wall time, and the peak of the memory that the command and its workers hold together."""
    with tempfile.TemporaryDirectory() as folder:
        wells.to_csv(path := Path(folder) / "in.csv", index=False)
        began, peak = time.perf_counter(), 0
        line = [sys.executable, "-m", "wellcast", "map", path, "--value", "level", "--out", folder, *options]
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.1)
        assert process.returncode == 0
        return f"{time.perf_counter() - began:.1f} s, {peak / 1e9:.2f} GB"


def against_pykrige(wells: pd.DataFrame) -> str:
    """One thread: fit a covariance, then give level and variance at 40,000 places."""
    degrees, levels = wells[["lon", "lat"]].to_numpy(), wells["level"].to_numpy()
    places = Plane.around(degrees, WGS84).project(degrees)
    sites = np.random.default_rng(0).uniform(places.min(axis=0), places.max(axis=0), (40_000, 2))
    with threadpool_limits(1):
        began = time.perf_counter()
        Kriging(trend=False).fit(places, levels).predict_with_spread(sites)
        between = time.perf_counter()
        OrdinaryKriging(*places.T, levels, "exponential").execute("points", *sites.T)
    ours, theirs = between - began, time.perf_counter() - between
    return f"{ours:.2f} s, PyKrige {theirs:.2f} s ({theirs / ours:.1f}x)"


def main(path: str) -> None:
    wells = pd.read_csv(path).sample(1500, random_state=0)
    for count in (335, 1500):
        print(f"Ordinary kriging, {count} wells:", against_pykrige(wells[:count].drop_duplicates(["lon", "lat"])))
        print(f"The command, {count} wells:", command(wells[:count]))
    began = time.perf_counter()
    wellcast.map(wells, "level")
    print(f"The function, 1500 wells: {time.perf_counter() - began:.1f} s")
    print("The command, 20000 wells onto 500 by 500 cells:", command(made_up(20_000), "--cells", "500"))


if __name__ == "__main__":
    main(sys.argv[1])
