"""The stored form of a forecaster. docs/model-store.md describes it; a change needs a new format version."""

from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Self

from wellcast.ensemble.forecaster import Errors, Forecaster, Settings
from wellcast.ensemble.intervals import ErrorModel
from wellcast.ensemble.panel import Panel
from wellcast.ensemble.procedure import Procedure
from wellcast.io.store import Tree, damaged, read_store, write_store
from wellcast.models.fitted import Fitted
from wellcast.models.registry import model_named
from wellcast.records.calendar import Calendar
from wellcast.records.cleaning import Cleaning
from wellcast.records.network import Network
from wellcast.records.steps import STEPS
from wellcast.workflows.reading import Convention


@dataclass(frozen=True, repr=False)
class StoredModel:
    forecaster: Forecaster
    convention: Convention

    def save(self, folder: Path) -> None:
        forecaster = self.forecaster
        calendar, procedure = forecaster.network.calendar, forecaster.procedure
        members = forecaster.panel.members
        tree = {
            "kind": "forecaster",
            "settings": asdict(forecaster.settings),
            "convention": asdict(self.convention),
            "network": _fields(forecaster.network) | {"calendar": _fields(calendar) | {"step": calendar.step.name}},
            "members": {name: _fields(fitted) | {"model": _model(fitted.model)} for name, fitted in members.items()},
            "weights": procedure.weights,
            "error_model": _fields(procedure.errors),
            "errors": _fields(forecaster.errors),
        }
        write_store(folder, tree)

    @classmethod
    def load(cls, folder: Path) -> Self:
        tree = read_store(folder)
        try:
            settings, network = _tuples(tree["settings"]), _tuples(tree["network"])
            calendar = Calendar(**network["calendar"] | {"step": STEPS[network["calendar"]["step"]]})
            forecaster = Forecaster(
                Settings(**settings | {"cleaning": Cleaning(**settings["cleaning"])}),
                Network(**network | {"calendar": calendar}),
                Panel({name: _fitted(name, _tuples(member)) for name, member in tree["members"].items()}),
                Procedure(tree["weights"], ErrorModel(**tree["error_model"])),
                Errors(**tree["errors"]),
            )
            return cls(forecaster, Convention(**tree["convention"]))
        except (KeyError, TypeError) as error:
            raise damaged(folder, error) from None


def _fitted(name: str, member: Tree) -> Fitted:
    return Fitted(**member | {"model": _restored(model_named(name), member["model"])})


def _model(model: Any) -> Tree:
    """A tuned model holds another."""
    return {name: _model(value) if is_dataclass(value) else value for name, value in _fields(model).items()}


def _restored(model: Any, settings: Tree) -> Any:
    inner = {name: _restored(value, settings[name]) for name, value in _fields(model).items() if is_dataclass(value)}
    return replace(model, **settings | inner)


def _fields(instance: Any) -> Tree:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def _tuples(node: Any) -> Any:
    """JSON turned every tuple into a list."""
    if isinstance(node, dict):
        return {key: _tuples(value) for key, value in node.items()}
    return tuple(map(_tuples, node)) if isinstance(node, list) else node
