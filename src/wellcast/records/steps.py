"""The time steps that a network can have, and horizons counted in them."""

import math
import re
from dataclasses import dataclass

from wellcast.errors import InputError
from wellcast.limits import MAX_HORIZON_YEARS

DAYS_A_YEAR = 365.2425


@dataclass(frozen=True)
class Step:
    name: str
    unit: str  # what leads are counted in
    per_year: float

    @property
    def days(self) -> float:
        return DAYS_A_YEAR / self.per_year

    @property
    def season(self) -> int:
        """The whole number of steps nearest to a year."""
        return round(self.per_year)

    @property
    def follows_months(self) -> bool:
        """Whether each year has the same dates; otherwise steps are a fixed number of days."""
        return self.per_year == self.season


STEPS = {
    step.name: step
    for step in (
        Step("daily", "days", DAYS_A_YEAR),
        Step("weekly", "weeks", DAYS_A_YEAR / 7),
        Step("fortnightly", "fortnights", DAYS_A_YEAR / 14),
        Step("twice-monthly", "half-months", 24),
        Step("monthly", "months", 12),
        Step("quarterly", "quarters", 4),
        Step("half-yearly", "half-years", 2),
        Step("yearly", "years", 1),
    )
}
_UNITS_A_YEAR = {"y": 1, "q": 4, "m": 12, "w": DAYS_A_YEAR / 7, "d": DAYS_A_YEAR}
_HORIZON = re.compile(r"(\d{1,9}(?:\.\d+)?) *(y|yrs?|years?|q|quarters?|m|months?|w|weeks?|d|days?)?")


def horizon_in_steps(horizon: int | str, step: Step) -> int:
    """A count of steps, or a duration such as 5y, 18m, 6w or 90d.

    >>> horizon_in_steps("5y", STEPS["twice-monthly"]), horizon_in_steps(8, STEPS["quarterly"])
    (120, 8)
    """
    match = _HORIZON.fullmatch(str(horizon).strip().lower())
    if not match or float(match[1]) == 0 or not (match[2] or float(match[1]).is_integer()):
        raise InputError(
            f"Cannot read the horizon '{horizon}'. Give a whole number of steps, or a time such as 5y or 18m."
        )
    steps = float(match[1]) * (step.per_year / _UNITS_A_YEAR[match[2][0]] if match[2] else 1)
    if steps > math.ceil(MAX_HORIZON_YEARS * step.per_year):
        raise InputError(f"The horizon '{horizon}' is over the limit of {MAX_HORIZON_YEARS} years. Shorten it.")
    return max(math.floor(steps + 0.5), 1)
