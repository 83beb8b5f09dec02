"""Every model by name."""

from wellcast.errors import InputError, choose
from wellcast.models.arima import Arima
from wellcast.models.arimax import Arimax
from wellcast.models.packet_lstm import PacketLstm
from wellcast.models.persistence import Persistence
from wellcast.models.physical import Physical
from wellcast.models.pooled import Pooled
from wellcast.models.protocol import Model
from wellcast.models.recurrent import Recurrent
from wellcast.models.seasonal_naive import SeasonalNaive
from wellcast.models.sequence_lstm import SequenceLstm
from wellcast.models.simulator import Simulator
from wellcast.models.trees import Trees
from wellcast.models.trend_season import TrendSeason
from wellcast.models.tuned import Tuned
from wellcast.models.windowed import Windowed
from wellcast.tuning import METHODS

SIMULATORS: dict[str, Simulator] = {
    "physical": Physical(),
    "trees": Trees(),
    "sequence-lstm": SequenceLstm(),
    "cnn-lstm": Windowed("cnn-lstm"),
    "window-lstm": Windowed("lstm"),
    "window-rnn": Windowed("rnn"),
    "arimax": Arimax(),
}
MODELS: dict[str, Model] = {
    "persistence": Persistence(),
    "seasonal-naive": SeasonalNaive(),
    "climatology": TrendSeason(trend=False, half_life=6.0),
    "trend-season": TrendSeason(),
    "arima": Arima(),
    "lstm": Recurrent(lstm_units=128),
    "gru": Recurrent(gru_units=128),
    "lstm-gru": Recurrent(lstm_units=128, gru_units=64),
    "packet-lstm": PacketLstm(),
    "lag-lstm": PacketLstm(packets=False),
    "pooled": Pooled(),
    **SIMULATORS,
}
DEFAULT_MODELS = ("persistence", "seasonal-naive", "climatology", "trend-season", "pooled")
DEFAULT_WITH_DRIVERS = (*DEFAULT_MODELS, "physical")
DEFAULT_SIMULATORS = ("physical", "trees", "sequence-lstm")
TAILAN_MODELS = ("cnn-lstm", "window-lstm", "window-rnn", "arimax")  # the paper's own, then its comparisons
REFERENCE = "persistence"  # always run: skill is measured against it, and any record supports it


def model_name(text: str) -> str:
    """A registered name, or one with a tuning method before it, as the registry spells it.

    >>> model_name(" PSO-GRU")
    'pso-gru'
    """
    method, _, rest = text.strip().lower().partition("-")
    if method not in METHODS or not rest:
        return choose("model", text, MODELS)
    if not MODELS[name := choose("model", rest, MODELS)].space:
        raise InputError(f"The model '{name}' has no settings to tune. Ask for it without '{method}-'.")
    return f"{method}-{name}"


def model_named(name: str, trials: int | None = None, minutes: float | None = None) -> Model:
    """The budget is for a tuned model's search."""
    method, _, rest = name.partition("-")
    return Tuned(MODELS[rest], method, trials, minutes) if method in METHODS else MODELS[name]
