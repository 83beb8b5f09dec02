"""Fitting, validating and drawing one quantity."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.ensemble.intervals import BOUNDS
from wellcast.mapping import validation
from wellcast.mapping.blend import COLUMNS, Blend
from wellcast.mapping.neighbours import Neighbours
from wellcast.parallel import Workers


@dataclass(frozen=True)
class Places:
    positions: Floats
    covariates: pd.DataFrame

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.covariates.columns)

    def inputs(self, names: tuple[str, ...]) -> Floats:
        return np.column_stack([self.positions, self.covariates[list(names)].to_numpy(float)])


@dataclass(frozen=True)
class Layer:
    predictions: dict[str, pd.DataFrame]  # by target, such as "grid": a row a place, with the `COLUMNS`
    scores: pd.DataFrame  # a row for each set of covariates, kind of validation and model
    held_out: dict[str, pd.DataFrame]  # by kind of validation, a row a well, for the first target's model

    @classmethod
    def make(
        cls, blend: Blend, wells: Places, values: Floats, targets: dict[str, Places], workers: Workers, label: str
    ) -> Self:
        """Each target is served, and validated, with just the covariates that it has."""
        sets = list(dict.fromkeys(target.names for target in targets.values()))
        folds = validation.folds(wells.positions, blend.seed)
        tasks: dict[Any, Callable[[], Any]] = {}
        for names in sets:
            served = {key: target for key, target in targets.items() if target.names == names}
            tasks[names] = partial(_serve, blend, wells, values, served, names)
        for names in sets:
            for kind, fold in folds.items():
                for number in np.unique(fold):
                    hide = partial(validation.held_out, blend, wells.inputs(names), values, fold == number)
                    tasks[names, kind, number] = hide
        done = dict(zip(tasks, workers.run(label, list(tasks.values())), strict=True))

        held_out = {
            (names, kind): pd.concat([done[names, kind, number] for number in np.unique(fold)]).sort_index()
            for names in sets
            for kind, fold in folds.items()
        }
        scores = {
            (", ".join(names), kind): validation.scores(values, said).assign(
                weight=lambda table, names=names: table["model"].map(done[names][1])  # type: ignore[misc]
            )
            for (names, kind), said in held_out.items()
        }
        return cls(
            {key: done[target.names][0][key] for key, target in targets.items()},
            pd.concat(scores, names=["covariates", "validation", None]).reset_index([0, 1]).reset_index(drop=True),
            {kind: held_out[sets[0], kind] for kind in folds},
        )


def _serve(
    blend: Blend, wells: Places, values: Floats, targets: dict[str, Places], names: tuple[str, ...]
) -> tuple[dict[str, pd.DataFrame], dict[str, float]]:
    """The predictions by target, and the models' weights. A place with a blank covariate gets a model without any."""
    models = {names: copy(blend).fit(wells.inputs(names), values)}
    predictions = {}
    for key, target in targets.items():
        complete, said = (
            target.covariates.notna().all(axis=1).to_numpy(),
            np.empty((len(target.positions), len(COLUMNS))),
        )
        for rows, usable in ((complete, names), (~complete, ())):
            if rows.any():
                if usable not in models:
                    models[usable] = copy(blend).fit(wells.inputs(usable), values)
                said[rows] = models[usable].predict(target.inputs(usable)[rows])
        predictions[key] = pd.DataFrame(said, columns=COLUMNS)
    return predictions, dict(zip(models[names].members, models[names].weights.tolist(), strict=True))


def with_doubt(said: pd.DataFrame, places: Floats, wells: Floats, doubt: Floats, floor: float) -> pd.DataFrame:
    """Widen the bounds by the forecast's own, which are `doubt` from the level at the wells.

    Neighbouring wells share their weather and pumping, so their errors are not taken to cancel. They are
    independent of the error of interpolation, so the two add as squares.
    """
    level, carried = said[["level"]].to_numpy(), Neighbours(wells).average(doubt, places)
    side = np.sign(np.array(list(BOUNDS.values())) - 0.5)
    bounds = level + side * np.hypot(said[list(BOUNDS)].to_numpy() - level, carried)
    return pd.DataFrame(np.hstack([level, bounds]), columns=COLUMNS).clip(lower=floor)
