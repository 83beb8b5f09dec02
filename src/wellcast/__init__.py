"""Groundwater level forecasts for whole well networks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wellcast.errors import InputError

if TYPE_CHECKING:
    from wellcast.workflows.checking.check import check
    from wellcast.workflows.checking.result import Check
    from wellcast.workflows.classifying.classify import classify
    from wellcast.workflows.classifying.result import Classification
    from wellcast.workflows.forecasting.demo import demo
    from wellcast.workflows.forecasting.forecast import forecast
    from wellcast.workflows.forecasting.result import Forecast
    from wellcast.workflows.mapping.map import map
    from wellcast.workflows.mapping.result import Map
    from wellcast.workflows.predict import predict
    from wellcast.workflows.simulating.result import Scenarios, Simulation
    from wellcast.workflows.simulating.scenario import scenario
    from wellcast.workflows.simulating.simulate import simulate

__all__ = [
    "Check",
    "Classification",
    "Forecast",
    "InputError",
    "Map",
    "Scenarios",
    "Simulation",
    "check",
    "classify",
    "demo",
    "forecast",
    "map",
    "predict",
    "scenario",
    "simulate",
]
_WORKFLOWS = {
    "check": "checking.check",
    "Check": "checking.result",
    "forecast": "forecasting.forecast",
    "demo": "forecasting.demo",
    "Forecast": "forecasting.result",
    "predict": "predict",
    "simulate": "simulating.simulate",
    "scenario": "simulating.scenario",
    "Simulation": "simulating.result",
    "Scenarios": "simulating.result",
    "map": "mapping.map",
    "Map": "mapping.result",
    "classify": "classifying.classify",
    "Classification": "classifying.result",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wellcast --help` does not wait for pandas."""
    if name not in _WORKFLOWS:
        raise AttributeError(f"module 'wellcast' has no attribute '{name}'")
    return getattr(import_module(f"wellcast.workflows.{_WORKFLOWS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
