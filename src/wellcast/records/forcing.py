"""One well's drivers without gaps, on one calendar."""

from dataclasses import dataclass

import numpy as np

from wellcast.arrays import Dates, Floats, Ints
from wellcast.records.calendar import Calendar

WEATHER = ("rain", "evaporation", "temperature")
ROLES = (*WEATHER, "pumping", "stage", "other")


@dataclass(frozen=True)
class Forcing:
    """Rain and evaporation are mm a day, temperature is Celsius, and pumping is a positive rate."""

    calendar: Calendar
    start: int
    names: tuple[str, ...]
    roles: tuple[str, ...]
    values: Floats  # (time, column)
    guessed: Floats  # (time,): from 0 to 1, how much of what moves the level had to be made up
    latitude: float | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def steps(self) -> Ints:
        return self.start + np.arange(len(self))

    @property
    def dates(self) -> Dates:
        return self.calendar.dates(self.steps)

    @property
    def per_year(self) -> float:
        return self.calendar.step.per_year

    @property
    def year_share(self) -> Floats:
        """How far through its year the middle of each step lies."""
        return (self.steps + self.calendar.phase - 0.5) / self.per_year % 1

    def of(self, role: str) -> Floats:
        """(time, column), perhaps with no column."""
        return self.values[:, np.array(self.roles) == role]

    def mean_of(self, role: str) -> Floats | None:
        return self.of(role).mean(axis=1) if role in self.roles else None
