"""Range checks: readings that cannot be water levels. Only these are taken from the truth in a score."""

from enum import IntEnum

import numpy as np
import pandas as pd

from wellcast.arrays import Ints, Mask, known_quantile
from wellcast.records.neighbours import nearest_readings
from wellcast.records.network import Network

_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 99999, 999999, 9999999)
_CODES = (0, -8888, -32767, -32768, *_NINES, *(-nines for nines in _NINES))
_LARGEST_LEVEL = 1e7  # no height on Earth reaches this, even in millimetres


class Verdict(IntEnum):
    VALID = 0
    MISSING_CODE = 1
    IMPOSSIBLE = 2
    OUT_OF_RANGE = 3


def check_ranges(network: Network, valid_range: tuple[float, float] | None = None) -> Ints:
    """A `Verdict` for each reading."""
    verdict = np.zeros(len(network.level), np.int8)
    verdict[np.abs(network.level) > _LARGEST_LEVEL] = Verdict.IMPOSSIBLE
    if valid_range:
        verdict[(network.level < valid_range[0]) | (network.level > valid_range[1])] = Verdict.OUT_OF_RANGE
    suspect = np.isin(network.level, _CODES) & (verdict == Verdict.VALID)
    plain = ~suspect & (verdict == Verdict.VALID)
    verdict[plain] = Verdict.IMPOSSIBLE * _impossible(network.keep(plain))
    verdict[suspect] = Verdict.MISSING_CODE * _out_of_place(network, suspect, plain & (verdict == Verdict.VALID))
    return verdict


def _impossible(network: Network) -> Mask:
    """Off by ten times the well's range and by half its level, as after a slipped decimal point."""
    well, level = network.well, network.level
    by_well, wells = pd.Series(level).groupby(well), range(len(network.wells))
    low, middle, high = (
        by_well.quantile(share, "nearest").reindex(wells).to_numpy()[well] for share in (0.1, 0.5, 0.9)
    )
    range_is_known = np.bincount(well)[well] >= 20
    limit = np.maximum(10 * (high - low), np.abs(middle) * np.where(range_is_known, 0.5, 5))
    far = np.flatnonzero((np.abs(level - middle) > limit) & (high > low))
    # A level that stays out there is a new datum or a real change.
    around = known_quantile(nearest_readings(well, level, well[far], far - 1, far + 1, reach=3), 0.5)
    impossible = np.zeros(len(level), bool)
    impossible[far] = np.abs(level[far] - around) > limit[far]
    return impossible


def _out_of_place(network: Network, suspect: Mask, trusted: Mask) -> Mask:
    """Zero or 999 is a level only if the readings around it come close to that value."""
    after = np.cumsum(trusted.astype(int))[suspect]
    reach = int(np.clip(network.calendar.step.season, 6, 26))
    around = nearest_readings(
        network.well[trusted], network.level[trusted], network.well[suspect], after - 1, after, reach
    )
    low, high = known_quantile(around, [0.05, 0.95]).T
    level, slack = network.level[suspect], (high - low) / 4
    closest = np.fmin.reduce(np.abs(around - level[:, None]), axis=1, initial=np.inf)
    return ~((closest <= slack) | ((low <= level) & (level <= high)))
