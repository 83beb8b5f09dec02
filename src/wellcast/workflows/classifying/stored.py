"""A trained classifier with all that it needs to read new rows. docs/classify.md describes its stored form."""

from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.io.attributes import Table
from wellcast.io.columns import listed
from wellcast.io.store import Tree, write_store
from wellcast.stress.boosting import Boosted, Booster
from wellcast.stress.encoding import Encoder, TextCode, TreeInputs
from wellcast.stress.forests import Forest
from wellcast.stress.labels import Classes
from wellcast.stress.panel import Panel
from wellcast.stress.reduction import Reduction, Standardiser
from wellcast.stress.schema import Attribute
from wellcast.stress.stack import Network, Stack, Team
from wellcast.stress.survey import LAST_CLASS
from wellcast.stress.units import History, unit_keys
from wellcast.stress.verdict import Classifier, Verdict


@dataclass(frozen=True, repr=False)
class StoredClassifier:
    kind: ClassVar[str] = "classifier"

    classes: Classes
    attributes: list[Attribute]
    naming: list[str]  # columns that are copied beside the predictions
    classifier: Classifier
    withheld: list[int]  # the attributes that give the label away
    telling_gaps: list[int]  # those of them whose empty cells mark a class
    fallback: Classifier | None  # trained without the withheld, for rows that lack them
    unit: list[str]
    time: str | None
    history: History | None  # only if the last assessment's class is an attribute

    @property
    def headings(self) -> list[str]:
        return [*self.naming, *(attribute.name for attribute in self.attributes)]

    def predictions(self, table: Table) -> pd.DataFrame:
        """One row for each of the table's: its names, `predicted`, the probabilities, and a note on any doubts."""
        values, doubts = self._read(table)
        (probabilities, said), blind = self.classified(values), self._lacks_giveaways(values)
        remarks = {
            "more cells than the header, so none was read": table.spilled,
            "no attribute is known": np.isnan(values).all(axis=1) & ~table.spilled,
            f"classified without {', '.join(self.attributes[n].name for n in self.withheld)}": blind,
        }
        notes = [*(pd.Series(text, table.cells.index[rows], object) for text, rows in remarks.items()), doubts]
        said_of = pd.DataFrame(probabilities, columns=self.classes.probability_columns)
        said_of.insert(0, "predicted", self.classes.named(said))
        return named_rows(table, self.naming, said_of.assign(note=joined_notes(table, pd.concat(notes))))

    def classified(self, values: Floats) -> tuple[Floats, Ints]:
        """Each row's probabilities and class."""
        blind = self._lacks_giveaways(values)
        probabilities, said = np.zeros((len(values), len(self.classes.names))), np.zeros(len(values), int)
        for classifier, rows in ((self.classifier, ~blind), (self.fallback, blind)):
            if classifier and rows.any():
                probabilities[rows] = classifier.probabilities(values[rows])
                said[rows] = classifier.verdict.decide(probabilities[rows])
        return probabilities, said

    def _read(self, table: Table) -> tuple[Floats, "pd.Series[str]"]:
        require_columns(table, self.attributes, self.unit if self.history else [], self.withheld)
        values, doubts = np.full((len(table), len(self.attributes)), np.nan), [pd.Series(dtype=object)]
        for number, attribute in enumerate(self.attributes):
            if self.history and attribute.name == LAST_CLASS:
                time = table.find(self.time or "")
                times = table.times(time) if time else np.full(len(table), np.nan)
                keys = unit_keys(table, [table.find(name) or name for name in self.unit])
                values[:, number] = self.history.class_before(keys, times)
            elif heading := table.find(attribute.name):
                values[:, number] = attribute.values(table, heading)
                doubts.append(attribute.doubts(table, heading, values[:, number]))
        values[table.spilled] = np.nan
        return values, pd.concat(doubts)

    def _lacks_giveaways(self, values: Floats) -> Mask:
        """An empty cell may be the clue itself, as an empty stage is for saline; a wholly empty column is not."""
        empty = np.isnan(values[:, self.withheld])
        unexpected = ~np.isin(self.withheld, self.telling_gaps)
        return np.asarray((empty & (unexpected | empty.all(axis=0))).any(axis=1))

    def save(self, folder: Path) -> None:
        write_store(folder, {"kind": self.kind, "model": _as_tree(self)})


def restore(tree: Tree) -> StoredClassifier:
    stored: StoredClassifier = _from_tree(tree["model"])
    for classifier in filter(None, (stored.classifier, stored.fallback)):
        classifier.probabilities(np.zeros((1, len(stored.attributes))))  # so that damage shows now
    return stored


def require_columns(table: Table, attributes: list[Attribute], unit: list[str], optional: list[int]) -> None:
    needed = [each.name for number, each in enumerate(attributes) if number not in optional and each.name != LAST_CLASS]
    if missing := [name for name in dict.fromkeys([*needed, *unit]) if not table.find(name)]:
        raise table.error(
            f"lacks {listed(missing)}, which the classifier reads. Its columns are: {listed(table.headings)}. "
            "Add what is missing, with empty cells if need be, or train with --exclude."
        )


def named_rows(table: Table, naming: list[str], results: pd.DataFrame) -> pd.DataFrame:
    """`results`, which has a row for each of the table's, after the columns that say which row it is."""
    headings = [heading for name in naming if (heading := table.find(name)) and heading not in results]
    names = pd.DataFrame({heading: table.spelt(heading).to_numpy() for heading in headings}, results.index)
    return pd.concat([names, results], axis=1)


def joined_notes(table: Table, notes: "pd.Series[str]") -> np.ndarray:
    return notes.groupby(level=0).agg("; ".join).reindex(table.cells.index, fill_value="").to_numpy(object)


_PARTS = (
    *(StoredClassifier, Classes, Attribute, History, Classifier, Verdict, Panel, Encoder, TextCode, TreeInputs),
    *(Forest, Boosted, Booster, Stack, Team, Network, Reduction, Standardiser),
)


def _as_tree(node: Any) -> Any:
    if is_dataclass(node):
        return {"part": type(node).__name__} | {each.name: _as_tree(getattr(node, each.name)) for each in fields(node)}
    if isinstance(node, dict):
        return {key: _as_tree(value) for key, value in node.items()}
    return list(map(_as_tree, node)) if isinstance(node, list) else node


def _from_tree(node: Any) -> Any:
    if not isinstance(node, dict):
        return list(map(_from_tree, node)) if isinstance(node, list) else node
    values = {key: _from_tree(value) for key, value in node.items() if key != "part"}
    return {part.__name__: part for part in _PARTS}[node["part"]](**values) if "part" in node else values
