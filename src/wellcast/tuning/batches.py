"""Evaluating a generation of candidates."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from numpy.linalg import LinAlgError

from wellcast.parallel import Workers
from wellcast.tuning.record import Outcome
from wellcast.tuning.space import Settings

Objective: TypeAlias = Callable[[Settings], float | Outcome]
Batch: TypeAlias = Callable[[list[Settings]], Sequence[float | Outcome]]


def each(objective: Objective, workers: Workers | None = None, label: str = "Tuning") -> Batch:
    """Make a batch function of `objective`: on `workers`, or without them one by one in this process."""

    def evaluate(candidates: list[Settings]) -> list[float | Outcome]:
        tasks = [partial(_attempt, objective, settings) for settings in candidates]
        return workers.run(label, tasks) if workers else [task() for task in tasks]

    return evaluate


def _attempt(objective: Objective, settings: Settings) -> float | Outcome:
    try:
        return objective(settings)
    except (ArithmeticError, LinAlgError):  # any other error is a fault that every trial would hide
        return math.inf
