"""Cutting a large network into patches, so that kriging's cost grows in step with the number of wells."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from wellcast.arrays import Floats, Ints
from wellcast.mapping.neighbours import Neighbours

_EXACT_UP_TO = 400  # wells
_CORE, _RIM, _THINNING = 64, 24, 4


@dataclass(frozen=True)
class Patch:
    core: Ints  # the wells whose surroundings it answers for
    rows: Ints  # the wells it is kriged from: the core first


def blocks(wells: Floats, size: int, rows: Ints | None = None) -> list[Ints]:
    """Compact groups of at most `size` rows, made by halving across the longer side."""
    rows = np.arange(len(wells)) if rows is None else rows
    if len(rows) <= size:
        return [rows]
    along = wells[rows, np.ptp(wells[rows, :2], axis=0).argmax()]
    halves = np.array_split(rows[np.argsort(along, kind="stable")], 2)
    return [block for half in halves for block in blocks(wells, size, half)]


def thinned(wells: Floats, stride: int) -> Ints:
    """About one well in `stride`, spread as the network is."""
    return KDTree(wells[:, :2], leafsize=stride).indices[stride // 2 :: stride]


def patches(wells: Floats) -> list[Patch]:
    """Each core takes all its near neighbours, and ever fewer of the far ones, which carry the regional slope."""
    if len(wells) <= _EXACT_UP_TO:
        return [Patch(np.arange(len(wells)), np.arange(len(wells)))]
    layer: Ints = np.arange(len(wells))
    around = [Neighbours(wells).nearest(wells, _RIM)[1]]
    while len(layer) > _RIM:
        layer = layer[thinned(wells[layer], _THINNING)]
        around.append(layer[Neighbours(wells[layer]).nearest(wells, _RIM // 2)[1]])
    linked = np.hstack(around)
    return [Patch(core, np.append(core, np.setdiff1d(linked[core], core))) for core in blocks(wells, _CORE)]
