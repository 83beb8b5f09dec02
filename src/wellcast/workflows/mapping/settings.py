"""The options of a map, checked before any work is done."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from wellcast.errors import InputError, choose, items
from wellcast.mapping.paper.baselines import XGBOOST_REMEDY, is_installed
from wellcast.mapping.paper.models import PAPER_MODELS
from wellcast.mapping.registry import DEFAULT_MODELS, MODELS

_RECIPE_MODELS = {"bogura": ("pso-forest",)}
_RECIPE_SEED = 42
MAX_PAPER_WELLS = 3000  # each of the paper's searches is repeated in every fold


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...]
    recipe: str | None
    seed: int
    classes: tuple[float, ...]  # the levels at which one class ends and the next begins

    @classmethod
    def parse(cls, models: str | Sequence[str] | None, recipe: str | None, seed: int | None, classes: Any) -> Self:
        recipe = recipe and choose("recipe", recipe, _RECIPE_MODELS)
        asked = {choose("model", name, MODELS) for name in items(models)}
        if not all(map(is_installed, asked)):
            raise InputError(XGBOOST_REMEDY)
        names = tuple(name for name in MODELS if name in asked) or _RECIPE_MODELS.get(recipe or "", DEFAULT_MODELS)
        try:
            cuts = sorted({float(cut) for cut in items(classes)})
        except ValueError:
            cuts = [math.nan]
        if not all(map(math.isfinite, cuts)):
            raise InputError(f"--classes takes the levels between classes, such as 2,5,10; not '{classes}'.")
        return cls(names, recipe, int(_RECIPE_SEED * bool(recipe) if seed is None else seed) % 2**32, tuple(cuts))

    def refuse_size(self, wells: int) -> None:
        if wells > MAX_PAPER_WELLS and (self.recipe or set(self.models) & set(PAPER_MODELS)):
            raise InputError(
                f"The bogura recipe and its models take up to {MAX_PAPER_WELLS:,} wells, not {wells:,}. "
                "Map one district at a time, or use the default models."
            )


def require_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 1e-9 < value < 1e12:
            raise InputError(f"--{name.replace('_', '-')} must be a number above 0, not {value}.")
