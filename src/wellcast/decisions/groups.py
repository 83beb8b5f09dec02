"""Summaries by aquifer or district. They count the wells that were lost, since the survivors flatter an aquifer."""

import numpy as np
import pandas as pd

from wellcast.decisions.futures import Futures

EVERY_GROUP = "(all)"
_COUNTS = {
    "wells": "counted",
    "forecast": "issued",
    "dry": "dry",
    "silent": "silent",
    "lost_near_driest": "near_driest",
}


def group_table(wells: pd.DataFrame, futures: Futures, horizon: int) -> pd.DataFrame:
    """`wells` has the columns group, base (what a change is measured from), threshold, trend and those of `_COUNTS`.

    Ranges come from the joint paths, so they do not shrink as if the wells were independent.
    """
    wells = wells.assign(counted=True)
    named = wells.groupby("group").indices if wells["group"].ne("").any() else {}
    rows = []
    for name, places in ({EVERY_GROUP: np.arange(len(wells))} | named).items():
        own = wells.iloc[places]
        row = {"group": name or "(none)"} | {key: int(own[c].astype(bool).sum()) for key, c in _COUNTS.items()}
        row["trend"] = own["trend"].dropna().median()
        if (issued := np.compress(own["issued"], places)).size:
            change = np.mean(futures.final[:, issued] - wells["base"].to_numpy()[issued], axis=1)
            row |= dict(
                zip(("change", "change_lower_80", "change_upper_80"), np.quantile(change, [0.5, 0.1, 0.9]), strict=True)
            )
        if (watched := np.compress(own["issued"] & own["threshold"].notna(), places)).size:
            crossings = np.sum(futures.crossing[:, watched] < horizon, axis=1)
            lower, upper = np.quantile(crossings, [0.1, 0.9], method="nearest")
            row |= {"crossings": crossings.mean(), "crossings_lower_80": lower, "crossings_upper_80": upper}
        rows.append(row)
    return pd.DataFrame(rows).round(4)
