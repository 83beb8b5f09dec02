"""The learners by name, and several of them fitted to the same rows."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

from wellcast.arrays import Floats
from wellcast.stress.boosting import boosted
from wellcast.stress.encoding import Encoder, TreeInputs
from wellcast.stress.forests import extra_trees, random_forest
from wellcast.stress.sample import Learner, Model, Sample
from wellcast.stress.stack import quick_stack

STACK = "stack"
_ON_TREE_INPUTS: dict[str, Learner] = {
    "forest": random_forest,
    "extra_trees": extra_trees,
    "boosted": boosted,
    "boosted_random": partial(boosted, randomised=True),
}
LEARNERS: dict[str, Learner] = _ON_TREE_INPUTS | {STACK: quick_stack}


@dataclass(frozen=True)
class Panel:
    encoder: Encoder
    tree_inputs: TreeInputs | None
    members: dict[str, Model]

    @classmethod
    def fit(cls, sample: Sample, learners: Mapping[str, Learner], seed: int) -> tuple[Self, dict[str, float]]:
        """Also returns each member's CPU seconds."""
        encoder, plain = Encoder.fit(sample, seed)
        inputs = TreeInputs.fit(plain, seed) if learners.keys() & _ON_TREE_INPUTS else None
        widened = plain.holding(inputs.of(plain.values)) if inputs else plain
        members, seconds = {}, {}
        for name, learner in learners.items():
            began = time.process_time()
            members[name] = learner(widened if name in _ON_TREE_INPUTS else plain, seed)
            seconds[name] = time.process_time() - began
        return cls(encoder, inputs, members), seconds

    def only(self, names: Mapping[str, object]) -> Self:
        return type(self)(self.encoder, self.tree_inputs, {name: self.members[name] for name in names})

    def opinions(self, values: Floats) -> dict[str, Floats]:
        """Each member's (row, class) probabilities."""
        plain = self.encoder.encode(values)
        widened = self.tree_inputs.of(plain) if self.tree_inputs else plain
        return {
            name: member.probabilities(widened if name in _ON_TREE_INPUTS else plain)
            for name, member in self.members.items()
        }
