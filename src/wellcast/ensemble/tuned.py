"""Sharing a run's time and cores among its searches, and reading back what they found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from wellcast.models.fitted import Fitted
from wellcast.models.protocol import Model, State
from wellcast.models.states import own_state
from wellcast.models.tuned import Tuned


def allot(models: Mapping[str, Model], wells: Sequence[int], cores: int, local: bool) -> dict[str, Model]:
    """Turn the minutes of all searches into each one's. `wells` has a count for each cutoff.

    Searches run side by side. Where they are fewer than the `local` cores, they share those out for their generations.
    """
    tuned = {name: model for name, model in models.items() if isinstance(model, Tuned)}
    searches = max(sum(sum(wells) if model.per_well else len(wells) for model in tuned.values()), 1)
    share, own_cores = min(cores / searches, 1), max(cores // searches, 1) if local else 1
    return dict(models) | {
        name: replace(model, minutes=model.minutes and model.minutes * share, cores=own_cores)
        for name, model in tuned.items()
    }


def well_fits(fitted: Fitted) -> Iterator[tuple[str, Model, State]]:
    """Each well's name, its model with the settings that any search chose, and its state."""
    for row, well in enumerate(fitted.wells):
        if isinstance(fitted.model, Tuned):
            yield well, fitted.model.chosen(state := own_state(fitted.state, row)), state
        else:
            yield well, fitted.model, {name: array[row] for name, array in fitted.state.items()}


def searches(fitted: Fitted) -> list[tuple[str, pd.DataFrame]]:
    """Each well's name and trials. A search for the whole network has the name ""."""
    if not isinstance(model := fitted.model, Tuned):
        return []
    if not model.per_well:
        return [("", model.trials_of(fitted.state))]
    return [(well, model.trials_of(state)) for well, _, state in well_fits(fitted)]
