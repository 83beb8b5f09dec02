"""Whether the probabilities of crossing a threshold, and the ranges of groups, hold, five years ahead.

    python benchmarks/crossings.py FILE SITES ORIGIN

FILE holds monthly depths in metres (well, date, level). Each well's threshold lies 5 m below its reading in the month
ORIGIN, such as 2014-02, and two readings beyond it are a crossing. Wells read in under half the 60 months are left out.
SITES gives each well's aquifer. Its mean is over the wells that were read in the last month, if there are five.
"""

import sys

import numpy as np
import pandas as pd

import wellcast


def main(file: str, sites: str, origin: str) -> None:
    levels = pd.read_csv(file, dtype={"well": str}, parse_dates=["date"])
    months = (levels["date"].dt.to_period("M").astype(int) - pd.Period(origin, "M").ordinal).rename("months")
    grid = levels[levels["level"].between(0.01, 400)].pivot_table("level", months, "well")
    threshold, later = grid.loc[0].dropna().rename("threshold") + 5, grid.loc[1:60]
    found = wellcast.forecast(
        levels[months <= 0], "5y", direction="depth", sites=threshold.reset_index(), threshold="threshold"
    )
    chance = found.wells.set_index("well")["p_cross"][later.count() >= 30].dropna()
    crossed = later[chance.index].gt(threshold[chance.index]).sum() >= 2
    brier, plain = ((chance - crossed) ** 2).mean(), crossed.var(ddof=0)
    print(f"{len(chance)} wells; {crossed.mean():.0%} crossed, and {chance.mean():.0%} were expected to.")
    print(f"Brier score {brier:.3f}, against {plain:.3f} for the observed share: {1 - brier / plain:.1%} better.")

    final = pd.DataFrame(found.paths(400)[..., -1].T, found.wells["well"]).sub(later.loc[60], axis=0).dropna()
    groups = final.groupby(pd.read_csv(sites, dtype=str, index_col="well")["aquifer"])
    for name, errors in (("aquifers", groups.mean()[groups.size() >= 5]), ("network", final.mean().to_frame().T)):
        lower, upper = np.quantile(errors, [0.1, 0.9], axis=1)
        print(f"{name}: the 80% range held {np.sum((lower <= 0) & (upper >= 0))} of {len(errors)} means.")


if __name__ == "__main__":
    main(*sys.argv[1:])
