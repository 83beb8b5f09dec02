"""The stored form of a simulation's models. docs/model-store.md describes it; a change needs a new format version."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from wellcast.errors import InputError
from wellcast.hydrology.aquifer import Aquifer
from wellcast.io.store import Tree, damaged, read_store, write_store
from wellcast.models.registry import MODELS
from wellcast.records.drivers import Drivers
from wellcast.records.observed import Observed
from wellcast.simulation.errors import Errors
from wellcast.simulation.well import Member, WellModel
from wellcast.workflows.driving import drivers_from, drivers_tree
from wellcast.workflows.reading import Convention
from wellcast.workflows.storing import fields_of


@dataclass(frozen=True, repr=False)
class StoredSimulator:
    wells: dict[str, WellModel]
    drivers: Drivers
    convention: Convention

    def save(self, folder: Path) -> None:
        wells = [{"name": name, **_well_tree(model)} for name, model in self.wells.items()]
        tree = {"convention": asdict(self.convention), "drivers": drivers_tree(self.drivers), "wells": wells}
        write_store(folder, {"kind": "simulator", **tree})

    @classmethod
    def load(cls, folder: Path) -> Self:
        tree = read_store(folder)
        if (kind := tree.get("kind")) != "simulator":
            raise InputError(f"{folder}: holds a {kind}. A scenario needs the 'model' folder that `simulate` writes.")
        try:
            wells = {well.pop("name"): _well_from(well) for well in tree["wells"]}
            return cls(wells, drivers_from(tree["drivers"]), Convention(**tree["convention"]))
        except (KeyError, TypeError) as error:
            raise damaged(folder, error) from None


def _well_tree(model: WellModel) -> Tree:
    members = {name: each._asdict() | {"model": fields_of(each.model)} for name, each in model.members.items()}
    parts = {name: fields_of(getattr(model, name)) for name in ("observed", "aquifer", "errors")}
    return fields_of(model) | parts | {"members": members}


def _well_from(tree: Tree) -> WellModel:
    registered: dict[str, Any] = MODELS
    members = {
        name: Member(**each | {"model": replace(registered[name], **each["model"])})
        for name, each in tree["members"].items()
    }
    observed, aquifer, errors = Observed(**tree["observed"]), Aquifer(**tree["aquifer"]), Errors(**tree["errors"])
    return WellModel(tree["start"], tuple(tree["columns"]), observed, aquifer, tree["covariance"], members, errors)
