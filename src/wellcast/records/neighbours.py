"""The readings on either side of a reading, however far away in time they are."""

import numpy as np

from wellcast.arrays import Floats, Ints


def nearest_readings(well: Ints, level: Floats, of_well: Ints, before: Ints, after: Ints, reach: int) -> Floats:
    """(query, 2 * reach): the `reach` readings up to position `before` and those from `after` on.

    `well` is sorted. Near the end of a record the other side makes up the number; NaN pads what is left.
    """
    first, stop = np.searchsorted(well, of_well), np.searchsorted(well, of_well, side="right")
    earlier = np.minimum(before - first + 1, np.maximum(reach, 2 * reach - (stop - after)))
    offset = np.arange(2 * reach) - earlier[:, None]
    position = np.where(offset < 0, before[:, None] + 1, after[:, None]) + offset
    return np.append(level, np.nan)[np.where(position < stop[:, None], position, -1)]
