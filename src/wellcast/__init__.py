"""Groundwater level forecasts for whole well networks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wellcast.errors import InputError

if TYPE_CHECKING:
    from wellcast.workflows.forecasting.demo import demo
    from wellcast.workflows.forecasting.forecast import forecast
    from wellcast.workflows.forecasting.result import Forecast
    from wellcast.workflows.predict import predict

__all__ = ["Forecast", "InputError", "demo", "forecast", "predict"]
_WORKFLOWS = {
    "Forecast": "forecasting.result",
    "Check": "checking.result",
    "Classification": "classifying.result",
    "Map": "mapping.result",
    "Scenarios": "simulating.result",
    "Simulation": "simulating.result",
    "scenario": "simulating.scenario",
    "simulate": "simulating.simulate",
    "check": "checking.check",
    "classify": "classifying.classify",
    "demo": "forecasting.demo",
    "map": "mapping.map",
    "forecast": "forecasting.forecast",
    "predict": "predict",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wellcast --help` does not wait for pandas."""
    if name not in _WORKFLOWS:
        raise AttributeError(f"module 'wellcast' has no attribute '{name}'")
    return getattr(import_module(f"wellcast.workflows.{_WORKFLOWS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
