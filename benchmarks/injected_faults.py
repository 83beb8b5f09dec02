"""How many injected spikes and datum shifts the checks find, and how many real readings they remove.

    python benchmarks/injected_faults.py FOLDER

FOLDER holds `levels.csv` or `levels.csv.gz`: well, date, level, one reading a step, with few faults of its own.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import wellcast
from wellcast.records.flags import SET_ASIDE

SPIKES_A_WELL = 5
SPIKE_SIZES, SHIFT_SIZES = (5, 15), (3, 6)  # in local steps, and in seasonal ranges


def injected(well: pd.DataFrame, average: str, rng: np.random.Generator) -> pd.DataFrame:
    """One shift and a few spikes. The local step is the average move over the 27 readings around."""
    level, margin = well["level"], len(well) // 20
    step = level.diff().abs().rolling(27, center=True, min_periods=5).agg(average).clip(lower=0.01).to_numpy()
    seasonal_range = level.groupby(well["date"].dt.year).agg(np.ptp).median()
    shift, *spikes = rng.choice(np.arange(margin, len(well) - margin, 6), 1 + SPIKES_A_WELL, replace=False)
    size, fault, change = np.zeros(len(well)), np.full(len(well), "", object), np.zeros(len(well))
    size[spikes], fault[spikes] = rng.uniform(*SPIKE_SIZES, len(spikes)), "spike"
    change[spikes] = size[spikes] * step[spikes] * rng.choice([-1, 1], len(spikes))
    size[shift], fault[shift] = rng.uniform(*SHIFT_SIZES), "datum-shift"
    change[shift:] += size[shift] * seasonal_range * rng.choice([-1, 1])
    return well.assign(level=(level + change).round(3), fault=fault, size=size)


def main(folder: Path, seed: int = 0) -> None:
    levels = pd.read_csv(next(folder.glob("levels.csv*")), dtype={"well": str}, parse_dates=["date"])
    for average in ("mean", "median"):
        rng = np.random.default_rng(seed)
        table = pd.concat(injected(well, average, rng) for _, well in levels.groupby("well") if len(well) > 60)
        flags = wellcast.check(table[["well", "date", "level"]]).flags.drop_duplicates(["well", "date"])
        table = table.merge(flags[["well", "date", "flag"]], "left", ["well", "date"])
        removed, shifted = table["flag"].isin(SET_ASIDE), table["flag"] == "datum-shift"
        spike, shift = table["fault"] == "spike", table["fault"] == "datum-shift"
        print(
            f"local step as the {average} move: spikes found {removed[spike].mean():.1%} "
            f"({removed[spike & (table['size'] < 6)].mean():.1%} of those under 6 steps), "
            f"shifts found {shifted[shift].mean():.1%}, false shifts {shifted[~shift].sum()}, "
            f"untouched readings removed {removed[table['fault'] == ''].mean():.3%}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
