"""Searching a model's settings for the lowest validation error."""

from wellcast.tuning.batches import each
from wellcast.tuning.budget import Budget
from wellcast.tuning.record import Outcome, Trial, Tuning
from wellcast.tuning.space import Choice, Integer, Real, Settings, Space
from wellcast.tuning.study import METHODS, Study, tune

__all__ = [
    "METHODS",
    "Budget",
    "Choice",
    "Integer",
    "Outcome",
    "Real",
    "Settings",
    "Space",
    "Study",
    "Trial",
    "Tuning",
    "each",
    "tune",
]
