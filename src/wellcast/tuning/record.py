"""What a search tried and found."""

import math
from dataclasses import dataclass, field

import pandas as pd

from wellcast.tuning.space import Settings


@dataclass(frozen=True)
class Outcome:
    """An error, with the settings that the trial found for itself, such as its best epoch or number of trees."""

    error: float
    found: Settings = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    settings: Settings
    error: float  # inf if it diverged
    generation: int
    seconds: float  # from the start of the search to the end of this generation


@dataclass(frozen=True)
class Tuning:
    method: str
    trials: tuple[Trial, ...]
    stopped_by: str  # trials, minutes, generations, stall or exhaustion

    @property
    def best(self) -> Trial:
        return min(self.trials, key=lambda trial: trial.error)

    @property
    def seconds(self) -> float:
        return self.trials[-1].seconds

    def history(self) -> pd.DataFrame:
        """A row a trial: trial, generation, seconds, error (empty if diverged), best_error so far, the settings."""
        errors = pd.Series([trial.error for trial in self.trials], dtype=float)
        course = {
            "trial": range(1, len(errors) + 1),
            "generation": [trial.generation for trial in self.trials],
            "seconds": [trial.seconds for trial in self.trials],
            "error": errors.replace(math.inf, math.nan),
            "best_error": errors.cummin().replace(math.inf, math.nan),
        }
        return pd.concat([pd.DataFrame(course), pd.DataFrame([trial.settings for trial in self.trials])], axis=1)
