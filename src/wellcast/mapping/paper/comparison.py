"""The paper's tables: every model on the training and test rows of one stratified 80:20 split."""

import json
import time
from dataclasses import dataclass
from functools import partial
from typing import Self

import pandas as pd

from wellcast.arrays import Floats, Mask
from wellcast.mapping.paper.baselines import is_installed
from wellcast.mapping.paper.features import SpatialFeatures
from wellcast.mapping.paper.models import PAPER_MODELS, PaperModel, stratified_folds
from wellcast.mapping.plane import Plane
from wellcast.mapping.validation import criteria
from wellcast.parallel import Workers


@dataclass(frozen=True)
class Comparison:
    scores: pd.DataFrame  # a row a model
    features: pd.DataFrame  # a row a feature: its correlation with the level, and whether it was kept
    tuning: pd.DataFrame  # a row a trial

    @classmethod
    def make(cls, wells: Floats, levels: Floats, plane: Plane, seed: int, workers: Workers) -> Self:
        test = stratified_folds(levels, seed) == 0
        names = filter(is_installed, PAPER_MODELS)
        tasks = [partial(_trial, name, plane, seed, wells, levels, test) for name in names]
        rows, histories = zip(*workers.run("Comparing the paper's models", tasks), strict=True)
        features = SpatialFeatures(plane, seed).fit(wells[~test], levels[~test])
        table = features.correlations.rename_axis("feature").reset_index(name="r")
        table["kept"] = table["feature"].isin(features.kept)
        return cls(pd.DataFrame(rows), table, pd.concat(histories, ignore_index=True))


def _trial(
    name: str, plane: Plane, seed: int, wells: Floats, levels: Floats, test: Mask
) -> tuple[dict[str, object], pd.DataFrame | None]:
    began = time.process_time()
    model = PaperModel(name, plane, seed).fit(wells[~test], levels[~test])
    parts = {"train": criteria(levels[~test], model.fitted), "test": criteria(levels[test], model.predict(wells[test]))}
    row = {
        "model": name,
        **{f"{part}_{criterion}": value for part, values in parts.items() for criterion, value in values.items()},
        "trials": len(model.tuning.trials) if model.tuning else 0,
        "seconds": round(time.process_time() - began, 2),
        "settings": json.dumps(model.settings) if model.settings else "",
    }
    if not model.tuning:
        return row, None
    history = model.tuning.history()
    history.insert(0, "model", name)
    return row, history
