"""What the user has decided about readings, which outranks every check."""

from enum import IntEnum

import numpy as np

from wellcast.arrays import Ints
from wellcast.records.network import Network

# The well, the first and last time as ISO text, the one level that is meant (or None), and the decision's name.
Overrule = tuple[str, str, str, float | None, str]


class Decision(IntEnum):
    NONE = 0
    KEEP = 1
    REMOVE = 2
    SHIFT = 3


def covered(network: Network, overrule: Overrule) -> Ints:
    """The positions of the readings that an overrule is about. A shift is about the first from its date on."""
    well, first, last, level, decision = overrule
    number = network.well_numbers.get(well, -1)
    start, stop = np.searchsorted(network.well, [number, number + 1])
    low = start + np.searchsorted(network.date[start:stop], np.datetime64(first))
    high = start + np.searchsorted(network.date[start:stop], np.datetime64(last), "right")
    if decision == "shift":
        return np.arange(low, min(low + 1, stop))
    rows = np.arange(low, high)
    return rows if level is None else rows[np.isclose(network.level[rows], level, rtol=1e-8)]


def decisions(network: Network, overrules: tuple[Overrule, ...]) -> Ints:
    """A `Decision` for each reading. A later overrule outranks an earlier one."""
    decided = np.zeros(len(network.level), np.int8)
    for overrule in overrules:
        decided[covered(network, overrule)] = Decision[overrule[-1].upper()]
    return decided
