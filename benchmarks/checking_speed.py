"""The time to look for spikes, offsets and flat lines, beside traval's three rules for them.

    python benchmarks/checking_speed.py FOLDER

FOLDER holds `levels.csv` or `levels.csv.gz`. traval is given each well's series and a threshold, both made beforehand.
wellcast's time includes its calendar, its thresholds and all its other checks but that for copies.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from traval import rulelib

from wellcast.records.cleaning import Cleaning, examine
from wellcast.records.network import Network


def main(folder: Path) -> None:
    table = pd.read_csv(next(folder.glob("levels.csv*")), dtype={"well": str}, parse_dates=["date"])
    wells = [well.set_index("date")["level"].sort_index() for _, well in table.groupby("well") if len(well) >= 12]
    steps = [max(series.diff().abs().mean(), 0.01) for series in wells]

    start = time.perf_counter()
    examine(Network.from_table(table), Cleaning())
    middle = time.perf_counter()
    for series, step in zip(wells, steps, strict=True):
        rulelib.rule_spike_detection(series, 5 * step, 2 * step, max_gap="100D")
        rulelib.rule_offset_detection(series, 10 * step, 3 * step, max_gap="100D")
        rulelib.rule_flat_signal(series, window=10, min_obs=10)
    print(f"{folder.name}: wellcast {middle - start:.2f} s, traval {time.perf_counter() - middle:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
