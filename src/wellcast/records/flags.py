"""Every change that cleaning made, with its reason."""

import numpy as np
import pandas as pd

from wellcast.records.cleaning import Cleaning, History
from wellcast.records.network import Network
from wellcast.records.ranges import Verdict, check_ranges

_REJECTIONS = {
    Verdict.MISSING_CODE: ("missing-code", "a code for a missing value, far from the readings around it"),
    Verdict.IMPOSSIBLE: ("impossible", "far outside anything this well has shown"),
    Verdict.OUT_OF_RANGE: ("out-of-range", "outside the valid range that was given"),
}


def list_flags(network: Network, history: History, cleaning: Cleaning) -> pd.DataFrame:
    """Columns well, date, level, flag and reason. The level of a filled step is the one that was put in."""
    verdict = check_ranges(network, cleaning.valid_range)
    parts = [network.keep(verdict == key).table().assign(flag=f, reason=r) for key, (f, r) in _REJECTIONS.items()]

    valid = network.keep(verdict == Verdict.VALID)
    spike = ~history.measured[valid.well, valid.index - valid.start]
    reason = "an outlier after trend and season are removed (generalized ESD), and clear of its neighbours"
    parts.append(valid.keep(spike).table().assign(flag="spike", reason=reason))

    as_next = (np.diff(valid.well) == 0) & (valid.date[1:] == valid.date[:-1])
    conflict = (np.append(as_next, False) | np.append(False, as_next))[: len(spike)]
    reason = "one of several different readings at the same time; the step takes their median"
    parts.append(valid.keep(conflict & ~spike).table().assign(flag="conflict", reason=reason))

    rows, columns = np.nonzero(~np.isnan(history.levels) & ~history.measured)
    filled = {
        "well": np.array(network.wells, object)[rows],
        "date": network.calendar.dates(network.start + columns).astype("datetime64[s]"),
        "level": history.levels[rows, columns].round(4),
    }
    reason = f"no usable reading; filled along the season ({cleaning.fill}) and never scored"
    return pd.concat([*parts, pd.DataFrame(filled).assign(flag="filled", reason=reason)], ignore_index=True)
