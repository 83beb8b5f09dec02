"""The models and recipes that the commands know."""

import pandas as pd

from wellcast.mapping import registry as maps
from wellcast.mapping.paper.models import PAPER_MODELS
from wellcast.models import registry
from wellcast.stress.panel import LEARNERS

_LEVELS = {
    "persistence": "The last reading, repeated",
    "seasonal-naive": "The last year, repeated",
    "climatology": "The usual season, towards which today's departure fades",
    "trend-season": "Likewise, with a robust trend",
    "arima": "Automatic ARIMA around the season",
    "lstm": "An LSTM for each well, in closed loop",
    "gru": "A GRU for each well, in closed loop",
    "lstm-gru": "An LSTM that feeds a GRU",
    "packet-lstm": "A stacked LSTM on wavelet packets of the lags",
    "lag-lstm": "The same network on the lags alone",
    "pooled": "One small network for all wells and leads",
    "physical": "Snow, soil and aquifer; a default with --drivers",
    "trees": "Boosted trees on the physical model's states",
    "sequence-lstm": "An LSTM that corrects the physical model",
    "cnn-lstm": "Convolutions and LSTM layers on windows of the drivers",
    "window-lstm": "The same without convolutions",
    "window-rnn": "The same with plain recurrent layers",
    "arimax": "A regression on the drivers, with ARMA errors",
}
_MAPS = {
    "ordinary": "Kriging with a covariance fitted by likelihood",
    "universal": "Kriging with a trend in the coordinates and covariates",
    "skewed": "Kriging of transformed levels",
    "forest": "A forest that sees its neighbours' levels",
    "kriging-forest": "Kriging, corrected by a forest",
} | dict.fromkeys(PAPER_MODELS, "From the bogura recipe")
_CLASSES = {
    "forest": "A random forest",
    "extra_trees": "Extremely randomised trees",
    "boosted": "Gradient-boosted trees",
    "boosted_random": "Boosted trees with random splits",
    "stack": "Forests under a bidirectional LSTM",
}
_RECIPES = {
    "rajshahi": ("forecast", "GRU and LSTM networks, tuned by GA and PSO and ranked by CRITIC-EDAS"),
    "gazipur": ("forecast", "Wavelet packets into a stacked LSTM, one to three steps ahead"),
    "tailan": ("simulate, forecast", "A CNN-LSTM on weather and pumping, with its sensitivity table"),
    "bogura": ("map", "A forest tuned by PSO, GA and annealing, beside five baselines"),
    "india": ("classify", "Forests stacked under a bidirectional LSTM, after VIF and low-rank steps"),
}


def models() -> pd.DataFrame:
    """One row a model or recipe: the command that takes it, its name, whether it runs by default, and what it is."""
    commands = {
        "forecast": (list(registry.MODELS), registry.DEFAULT_MODELS, _LEVELS),
        "simulate": (list(registry.SIMULATORS), registry.DEFAULT_SIMULATORS, _LEVELS),
        "map": (list(maps.MODELS), maps.DEFAULT_MODELS, _MAPS),
        "classify": (list(LEARNERS), tuple(LEARNERS), _CLASSES),
    }
    rows = [
        (command, "model", name, name in defaults, about.get(name, ""))
        for command, (names, defaults, about) in commands.items()
        for name in names
    ]
    recipes = [(command, "recipe", name, False, about) for name, (command, about) in _RECIPES.items()]
    return pd.DataFrame([*rows, *recipes], columns=["command", "kind", "name", "default", "about"])
