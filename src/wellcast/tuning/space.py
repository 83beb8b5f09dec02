"""The kinds of setting. Each maps to and from the unit interval, where the searches work."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Real:
    """A number from `low` to `high`. With `log`, each factor of ten gets the same share of the search.

    >>> round(Real(1e-4, 1e-2, log=True).value(0.5), 6)
    0.001
    """

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not self.low <= self.high or (self.log and self.low <= 0):
            raise ValueError(f"{self} needs low <= high, and low > 0 on a logarithmic scale")

    def value(self, position: float) -> float:
        if self.log:
            return min(self.low * (self.high / self.low) ** position, self.high)
        return min(self.low + (self.high - self.low) * position, self.high)

    def position(self, value: float) -> float:
        if self.low == self.high:
            return 0.5
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Integer:
    """A whole number from `low` to `high`, both included and as likely as their neighbours.

    >>> [Integer(1, 3).value(position) for position in (0, 0.3, 0.5, 0.7, 1)]
    [1, 1, 2, 3, 3]
    """

    low: int
    high: int
    log: bool = False

    def __post_init__(self) -> None:
        Real(self.low, self.high, self.log)

    def value(self, position: float) -> int:
        return min(max(round(self._line.value(position)), self.low), self.high)

    def position(self, value: int) -> float:
        return self._line.position(value)

    @property
    def _line(self) -> Real:
        return Real(self.low - 0.5, self.high + 0.5, self.log)


@dataclass(frozen=True)
class Choice:
    """One of `options`. Searches treat neighbours as alike, so list similar options side by side."""

    options: Sequence[Hashable]

    def __post_init__(self) -> None:
        if not self.options:
            raise ValueError("A Choice needs at least one option")

    def value(self, position: float) -> Any:
        return self.options[Integer(0, len(self.options) - 1).value(position)]

    def position(self, value: Any) -> float:
        return (self.options.index(value) + 0.5) / len(self.options)


Space: TypeAlias = Mapping[str, Real | Integer | Choice]
Settings: TypeAlias = dict[str, Any]
