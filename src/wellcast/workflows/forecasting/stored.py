"""The stored form of a forecaster. docs/model-store.md describes it; a change needs a new format version."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar

from wellcast.ensemble.forecaster import Errors, Forecaster, Settings
from wellcast.ensemble.intervals import ErrorModel
from wellcast.ensemble.panel import Panel
from wellcast.ensemble.procedure import Procedure
from wellcast.io.store import Tree, write_store
from wellcast.models.fitted import Fitted
from wellcast.models.registry import model_named
from wellcast.records.cleaning import Cleaning
from wellcast.records.network import Network
from wellcast.workflows.driving import drivers_from, drivers_tree
from wellcast.workflows.reading import Convention
from wellcast.workflows.storing import (
    calendar_from,
    calendar_tree,
    fields_of,
    settings_tree,
    with_settings,
    with_tuples,
)


@dataclass(frozen=True, repr=False)
class StoredModel:
    kind: ClassVar[str] = "forecaster"

    forecaster: Forecaster
    convention: Convention

    def save(self, folder: Path) -> None:
        forecaster = self.forecaster
        network, procedure = forecaster.network, forecaster.procedure
        members = forecaster.panel.members
        tree = {
            "kind": self.kind,
            "settings": asdict(forecaster.settings),
            "convention": asdict(self.convention),
            "network": fields_of(network)
            | {
                "calendar": calendar_tree(network.calendar),
                "drivers": network.drivers and drivers_tree(network.drivers),
            },
            "members": {
                name: fields_of(fitted) | {"model": settings_tree(fitted.model)} for name, fitted in members.items()
            },
            "weights": procedure.weights,
            "error_model": fields_of(procedure.errors),
            "errors": fields_of(forecaster.errors),
        }
        write_store(folder, tree)


def restore(tree: Tree) -> StoredModel:
    settings, network = with_tuples(tree["settings"]), with_tuples(tree["network"])
    calendar, drivers = calendar_from(network["calendar"]), network["drivers"] and drivers_from(network["drivers"])
    members = {
        name: Fitted(**with_tuples(member) | {"model": with_settings(model_named(name), member["model"])})
        for name, member in tree["members"].items()
    }
    forecaster = Forecaster(
        Settings(**settings | {"cleaning": Cleaning(**settings["cleaning"])}),
        Network(**network | {"calendar": calendar, "drivers": drivers}),
        Panel(members),
        Procedure(tree["weights"], ErrorModel(**tree["error_model"])),
        Errors(**tree["errors"]),
    )
    return StoredModel(forecaster, Convention(**tree["convention"]))
