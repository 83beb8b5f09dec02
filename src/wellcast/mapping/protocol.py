"""What a model of the water table must do: scikit-learn's two verbs, and an honest look at its own wells."""

from typing import Protocol, Self, runtime_checkable

from wellcast.arrays import Floats


class SpatialModel(Protocol):
    left_out: Floats  # set by `fit`: each well's level as predicted without that well

    def fit(self, wells: Floats, levels: Floats) -> Self: ...

    def predict(self, sites: Floats) -> Floats: ...


@runtime_checkable
class Guide(SpatialModel, Protocol):
    """A model that also says how the size of its error varies from place to place."""

    left_out_spread: Floats

    def predict_with_spread(self, sites: Floats) -> tuple[Floats, Floats]: ...
