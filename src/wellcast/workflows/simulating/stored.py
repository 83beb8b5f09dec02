"""The stored form of a simulation's models. docs/model-store.md describes it; a change needs a new format version."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar

from wellcast.hydrology.aquifer import Aquifer
from wellcast.io.store import Tree, write_store
from wellcast.models.registry import MODELS
from wellcast.records.drivers import Drivers
from wellcast.records.observed import Observed
from wellcast.simulation.errors import Errors
from wellcast.simulation.well import Member, WellModel
from wellcast.workflows.driving import drivers_from, drivers_tree
from wellcast.workflows.reading import Convention
from wellcast.workflows.storing import fields_of, settings_tree, with_settings


@dataclass(frozen=True, repr=False)
class StoredSimulator:
    kind: ClassVar[str] = "simulator"

    wells: dict[str, WellModel]
    drivers: Drivers
    convention: Convention

    def save(self, folder: Path) -> None:
        wells = [{"name": name, **_well_tree(model)} for name, model in self.wells.items()]
        tree = {"convention": asdict(self.convention), "drivers": drivers_tree(self.drivers), "wells": wells}
        write_store(folder, {"kind": self.kind, **tree})


def restore(tree: Tree) -> StoredSimulator:
    wells = {well["name"]: _well_from(well) for well in tree["wells"]}
    return StoredSimulator(wells, drivers_from(tree["drivers"]), Convention(**tree["convention"]))


def _well_tree(model: WellModel) -> Tree:
    members = {name: each._asdict() | {"model": settings_tree(each.model)} for name, each in model.members.items()}
    parts = {name: fields_of(getattr(model, name)) for name in ("observed", "aquifer", "errors")}
    return fields_of(model) | parts | {"members": members}


def _well_from(tree: Tree) -> WellModel:
    members = {
        name: Member(**each | {"model": with_settings(MODELS[name], each["model"])})
        for name, each in tree["members"].items()
    }
    observed, aquifer, errors = Observed(**tree["observed"]), Aquifer(**tree["aquifer"]), Errors(**tree["errors"])
    return WellModel(tree["start"], tuple(tree["columns"]), observed, aquifer, tree["covariance"], members, errors)
