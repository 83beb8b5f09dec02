"""The stored form of a forecaster. docs/model-store.md describes it; a change needs a new format version."""

from dataclasses import asdict, dataclass, is_dataclass, replace
from pathlib import Path
from typing import Any, Self

from wellcast.ensemble.forecaster import Errors, Forecaster, Settings
from wellcast.ensemble.intervals import ErrorModel
from wellcast.ensemble.panel import Panel
from wellcast.ensemble.procedure import Procedure
from wellcast.errors import InputError
from wellcast.io.store import Tree, damaged, read_store, write_store
from wellcast.models.fitted import Fitted
from wellcast.models.registry import model_named
from wellcast.records.cleaning import Cleaning
from wellcast.records.network import Network
from wellcast.workflows.driving import drivers_from, drivers_tree
from wellcast.workflows.reading import Convention
from wellcast.workflows.storing import calendar_from, calendar_tree, fields_of, with_tuples


@dataclass(frozen=True, repr=False)
class StoredModel:
    forecaster: Forecaster
    convention: Convention

    def save(self, folder: Path) -> None:
        forecaster = self.forecaster
        network, procedure = forecaster.network, forecaster.procedure
        members = forecaster.panel.members
        tree = {
            "kind": "forecaster",
            "settings": asdict(forecaster.settings),
            "convention": asdict(self.convention),
            "network": fields_of(network)
            | {
                "calendar": calendar_tree(network.calendar),
                "drivers": network.drivers and drivers_tree(network.drivers),
            },
            "members": {name: fields_of(fitted) | {"model": _model(fitted.model)} for name, fitted in members.items()},
            "weights": procedure.weights,
            "error_model": fields_of(procedure.errors),
            "errors": fields_of(forecaster.errors),
        }
        write_store(folder, tree)

    @classmethod
    def load(cls, folder: Path) -> Self:
        tree = read_store(folder)
        if tree.get("kind") == "simulator":
            raise InputError(f"{folder}: holds a simulator, which `scenario` takes. To predict, run `forecast` first.")
        try:
            settings, network = with_tuples(tree["settings"]), with_tuples(tree["network"])
            calendar, drivers = (
                calendar_from(network["calendar"]),
                network["drivers"] and drivers_from(network["drivers"]),
            )
            forecaster = Forecaster(
                Settings(**settings | {"cleaning": Cleaning(**settings["cleaning"])}),
                Network(**network | {"calendar": calendar, "drivers": drivers}),
                Panel({name: _fitted(name, with_tuples(member)) for name, member in tree["members"].items()}),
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
    return {name: _model(value) if is_dataclass(value) else value for name, value in fields_of(model).items()}


def _restored(model: Any, settings: Tree) -> Any:
    inner = {name: _restored(value, settings[name]) for name, value in fields_of(model).items() if is_dataclass(value)}
    return replace(model, **settings | inner)
