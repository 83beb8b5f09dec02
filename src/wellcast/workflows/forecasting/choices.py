"""From the options that choose models to a plan. A combination that would be ignored is refused."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wellcast.ensemble.forecaster import Settings
from wellcast.ensemble.procedure import SELECTIONS
from wellcast.errors import InputError, choose, items
from wellcast.models.registry import DEFAULT_MODELS, DEFAULT_WITH_DRIVERS, MODELS, REFERENCE, SIMULATORS, model_name
from wellcast.tuning import METHODS
from wellcast.workflows.forecasting.plan import Plan, is_tuned
from wellcast.workflows.forecasting.supplement import TRAINING_TABLES
from wellcast.workflows.recipes import RECIPES

MOST_TRIALS = 100_000


def choose_plan(
    recipe: str | None,
    models: str | Sequence[str] | None,
    select: str | None,
    tune: str | None,
    trials: int | None,
    minutes: float | None,
    driven: bool,
) -> Plan:
    names, tune = _model_names(models), tune and choose("tuning method", tune, METHODS)
    if recipe:
        plan = _recipe(choose("recipe", recipe, RECIPES), names, select, tune)
    else:
        plan = Plan(
            Settings(
                0,
                _tuned(names or (DEFAULT_WITH_DRIVERS if driven else DEFAULT_MODELS), tune),
                choose("selection", select or "blend", SELECTIONS),
            )
        )
    simulators = [name for name in plan.settings.members() if name in SIMULATORS]
    if simulators and not driven:
        raise InputError(f"The model '{simulators[0]}' needs weather, pumping or river levels. Add --drivers.")
    if driven and not simulators:
        raise InputError(f"None of the models would use --drivers. These do: {', '.join(SIMULATORS)}.")
    if not is_tuned(plan.settings):
        if tune:
            tunable = ", ".join(name for name, model in MODELS.items() if model.space)
            raise InputError(f"--tune: none of the models has settings to search. These have: {tunable}.")
        if trials is not None or minutes is not None:
            raise InputError("--trials and --minutes limit a search. Add --tune pso, or a model such as pso-gru.")
        return plan
    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise InputError(f"--trials must be from 1 to {MOST_TRIALS:,}.")
    if minutes is not None and not 0 < minutes < math.inf:
        raise InputError("--minutes must be a number above 0.")
    settings = replace(plan.settings, trials=trials and int(trials), minutes=minutes and float(minutes))
    return replace(plan, settings=settings, tables=(*plan.tables, *TRAINING_TABLES))


def _recipe(name: str, extra: tuple[str, ...], select: str | None, tune: str | None) -> Plan:
    """Models that are asked for, and the untuned form of those that `tune` searches, are scored beside its own."""
    plan = RECIPES[name]
    if select:
        raise InputError(f"The recipe {name} chooses among its models as its paper does. Leave out --select.")
    if tune and is_tuned(plan.settings):
        raise InputError(f"The recipe {name} runs its own searches. Leave out --tune; --trials sets their budget.")
    models = _tuned(plan.settings.models, tune)
    others = dict.fromkeys((*plan.settings.models, *plan.settings.benchmarks, *extra))
    benchmarks = tuple(other for other in others if other not in (REFERENCE, *models))
    return replace(plan, settings=replace(plan.settings, models=models, benchmarks=benchmarks, recipe=name))


def _model_names(models: str | Sequence[str] | None) -> tuple[str, ...]:
    """In the registry's order, and tuned ones last, so that the order they are typed in changes nothing."""
    names = {model_name(name) for name in items(models)}
    return (*(name for name in MODELS if name in names), *sorted(names - set(MODELS)))


def _tuned(names: tuple[str, ...], method: str | None) -> tuple[str, ...]:
    tunable = {name for name, model in MODELS.items() if method and model.space}
    return tuple(dict.fromkeys(f"{method}-{name}" if name in tunable else name for name in names))
