"""Wells whose position or level cannot be right. Each check gives a reason for every well, '' if it passes."""

import numpy as np
from numpy.typing import NDArray

from wellcast.arrays import Floats, Mask
from wellcast.mapping.neighbours import Neighbours
from wellcast.mapping.plane import middle, wrapped

Reasons = NDArray[np.object_]
_DEGREE_KM = 111.2
_NEAR_KM = 25  # a well this close is a background well, however small the site
_SMALLEST_GROUP = 4  # so many remote wells side by side are a second study area
_MOST_MISTYPED = 0.1  # a larger share of remote wells is a regional network around a dense site
# A slip, and the factors that would undo it.
_SLIPS: dict[str, list[tuple[float, float]]] = {
    "a sign seems to be wrong": [(-1, 1), (1, -1), (-1, -1)],
    "a decimal point seems to be misplaced": [
        factors
        for power in (-6, -5, -4, -3, -2, -1, 1, 2)
        for t in [10.0**power]
        for factors in ((t, 1), (1, t), (t, t))
    ],
}


class Extent:
    """Where the bulk of a network lies. `kilometres` is the length of a planar unit, if known."""

    def __init__(self, positions: Floats, in_degrees: bool, kilometres: float | None) -> None:
        self.in_degrees = in_degrees
        positions = np.unique(positions[self.is_possible(positions)], axis=0)
        self._centre = middle(positions) if in_degrees else np.median(positions, axis=0)
        radii = np.sort(self._radius(positions))[len(positions) // 2 :]
        # The network ends where the next well lies several times as far out as all before it.
        unit = 1 if in_degrees else kilometres
        leap = 2 + 20 / len(positions) + 2 * (unit is None)
        gaps = np.flatnonzero((radii[1:] > leap * radii[:-1]) & (radii[1:] > (_NEAR_KM / unit if unit else 0)))
        self._edge = radii[gaps[0] if gaps.size else -1]

    def is_possible(self, positions: Floats) -> Mask:
        return possible(positions, self.in_degrees)

    def holds(self, positions: Floats, margin: float = 1.0) -> Mask:
        inside = self.is_possible(positions)
        inside[inside] = self._radius(positions[inside]) <= margin * self._edge
        return inside

    def slips(self, positions: Floats) -> Reasons:
        """For positions that are missing, impossible, or one slip of the hand away from the network."""
        reasons = np.full(len(positions), "", object)
        reasons[~self.is_possible(positions)] = "the coordinates are impossible"
        outside = ~self.holds(positions, 2)
        for reason, repairs in _SLIPS.items():
            reasons[outside & np.any([self.holds(positions * each, 1.25) for each in repairs], axis=0)] = reason
        reasons[outside & self.holds(positions[:, ::-1], 1.25)] = "the two coordinates seem to be swapped"
        reasons[outside & np.any(positions == 0, axis=1)] = "a coordinate is zero"
        reasons[np.isnan(positions).any(axis=1)] = "the coordinates are missing or unreadable"
        return reasons

    def misplaced(self, positions: Floats) -> Reasons:
        reasons = self.slips(positions)
        remote = np.flatnonzero(~self.holds(positions) & (reasons == ""))
        places, place = np.unique(self._flat(positions[remote]), axis=0, return_inverse=True)
        if len(places) >= max(_SMALLEST_GROUP, _MOST_MISTYPED * len(positions)):
            return reasons
        if len(places) >= _SMALLEST_GROUP:
            company = Neighbours(places).nearest(None, _SMALLEST_GROUP - 1)[0][:, -1]
            remote = remote[(company > np.hypot(*places.T) / 2)[place]]
        reasons[remote] = "it lies far from all other wells, as after a mistyped digit"
        return reasons

    def _flat(self, positions: Floats) -> Floats:
        offset = positions - self._centre
        if not self.in_degrees:
            return offset
        return _DEGREE_KM * np.column_stack([wrapped(offset[:, 0]) * np.cos(np.radians(self._centre[1])), offset[:, 1]])

    def _radius(self, positions: Floats) -> Floats:
        return np.hypot(*self._flat(positions).T)


def possible(positions: Floats, in_degrees: bool) -> Mask:
    x, y = positions.T
    return (x >= -180) & (x <= 360) & (np.abs(y) <= 90) if in_degrees else np.isfinite(x + y)


def impossible_levels(levels: Floats) -> Reasons:
    """Codes such as 9999, and values tens of times the network's span away. A merely odd well stays in."""
    low, high = np.nanquantile(levels, [0.1, 0.9], method="nearest")
    beyond = np.maximum(low - levels, levels - high) if high > low else np.zeros(len(levels))
    is_code = np.isin(np.floor(np.abs(levels)), (999, 9999, 99999, 999999, 8888, 32767))
    reasons = np.full(len(levels), "", object)
    reasons[beyond > np.maximum(25 * (high - low), np.abs(low + high) / 2)] = "the level is far beyond all others"
    reasons[is_code & (beyond > 2 * (high - low))] = "the level is a code for a missing value"
    return reasons
