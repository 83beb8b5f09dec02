"""The models that can make a map, by name."""

from collections.abc import Callable

from wellcast.mapping.forest import KrigingForest, PlaceForest
from wellcast.mapping.kriging import Kriging
from wellcast.mapping.paper.models import PAPER_MODELS, KrigedModel
from wellcast.mapping.plane import Plane
from wellcast.mapping.protocol import SpatialModel
from wellcast.mapping.skewed import SkewedKriging

YARDSTICK = "ordinary"
DEFAULT_MODELS = ("skewed", "forest", "kriging-forest")
COVARIATE_MODELS = ("universal", *DEFAULT_MODELS)
_FROM_SEED: dict[str, Callable[[int], SpatialModel]] = {
    "ordinary": lambda _: Kriging(trend=False),
    "universal": lambda _: Kriging(trend=True),
    "skewed": lambda _: SkewedKriging(),
    "forest": PlaceForest,
    "kriging-forest": KrigingForest,
}
MODELS = (*_FROM_SEED, *PAPER_MODELS)


def build(name: str, plane: Plane, seed: int) -> SpatialModel:
    return KrigedModel(name, plane, seed) if name in PAPER_MODELS else _FROM_SEED[name](seed)
