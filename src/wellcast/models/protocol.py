"""What every model is: frozen settings, with a `fit` that returns arrays and a `predict` that uses them."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from wellcast.arrays import Floats, Mask
from wellcast.records.cleaning import History
from wellcast.records.steps import Step
from wellcast.tuning import Space

State = dict[str, Floats]


class Needs(NamedTuple):
    """The shortest record that a model can work with."""

    readings: int
    span: int  # steps from the first reading to the last, both included
    drivers: bool = False  # then only the readings within their dates count

    def met_by(self, history: History) -> Mask:
        history = history.within_drivers() if self.drivers else history
        return (history.readings >= self.readings) & (history.last - history.first + 1 >= self.span)


class Prediction(NamedTuple):
    level: Floats  # (well, lead)
    spread: Floats | None = None  # (below or above, well, lead): the expected miss, from models that can tell


class Model(ABC):
    """Subclasses are frozen dataclasses. They are given only wells that meet their needs."""

    per_well: ClassVar[bool] = False
    """Whether `fit` is called for one well at a time. `predict` then gets the states stacked by well."""

    trust: ClassVar[float] = 1.0
    """The model's share of a blend, relative to the others, before any backtest has spoken."""

    sizes_errors: ClassVar[bool] = False
    """Whether its predictions come with a `spread`."""

    @property
    def space(self) -> Space:
        """The settings that a search may change, by field name."""
        return {}

    @abstractmethod
    def needs(self, step: Step) -> Needs: ...

    def fit(self, history: History, horizon: int, seed: int) -> State:
        return {}

    @abstractmethod
    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        """Leads count from `history.end`, which may lie after a well's last reading: see `History.ahead`."""
