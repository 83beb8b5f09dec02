"""A way to forecast: the usual one, or a paper's recipe."""

from collections.abc import Callable
from dataclasses import dataclass

from wellcast.ensemble.forecaster import Settings, Trained, train
from wellcast.models.tuned import Tuned
from wellcast.parallel import Workers
from wellcast.records.cleaning import History
from wellcast.records.network import Network
from wellcast.workflows.forecasting.supplement import Supplement, training_record
from wellcast.workflows.reading import Convention

Run = Callable[[Network, History, Settings, Convention, Workers], tuple[Trained, Supplement]]


def is_tuned(settings: Settings) -> bool:
    return any(isinstance(model, Tuned) for model in settings.members().values())


def _as_usual(
    network: Network, history: History, settings: Settings, convention: Convention, workers: Workers
) -> tuple[Trained, Supplement]:
    trained = train(network, history, settings, workers)
    return trained, training_record(trained.forecaster.panel) if is_tuned(settings) else Supplement()


@dataclass(frozen=True)
class Plan:
    settings: Settings  # but for the horizon, cleaning and seed, which wait for the readings
    horizon: int | str = "1y"
    fill: str = "pchip"
    tables: tuple[str, ...] = ()  # that `run` adds
    run: Run = _as_usual
