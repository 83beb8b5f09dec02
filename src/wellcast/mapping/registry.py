"""The models that can make a map, by name."""

from wellcast.mapping.forest import NeighbourForest
from wellcast.mapping.kriging import Kriging
from wellcast.mapping.paper.models import PAPER_MODELS, KrigedModel
from wellcast.mapping.plane import Plane
from wellcast.mapping.protocol import SpatialModel

YARDSTICK = "ordinary"
DEFAULT_MODELS = ("universal", "forest")
COVARIATE_MODELS = ("universal", "forest")
STANDING = {"forest": 0.6}  # a model's weight at equal error, if not 1; out-of-bag errors flatter the forest
MODELS = (YARDSTICK, *DEFAULT_MODELS, *PAPER_MODELS)


def build(name: str, plane: Plane, seed: int) -> SpatialModel:
    if name in PAPER_MODELS:
        return KrigedModel(name, plane, seed)
    return NeighbourForest(seed) if name == "forest" else Kriging(trend=name == "universal")
