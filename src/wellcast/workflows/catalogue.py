"""The models and recipes that the commands know."""

import pandas as pd

_RECIPES = {
    "rajshahi": ("forecast", "GRU and LSTM networks, tuned by GA and PSO and ranked by CRITIC-EDAS"),
    "gazipur": ("forecast", "Wavelet packets into a stacked LSTM, one to three steps ahead"),
    "tailan": ("simulate, forecast", "A CNN-LSTM on weather and pumping, with its sensitivity table"),
    "bogura": ("map", "A forest tuned by PSO, GA and annealing, beside five baselines"),
    "india": ("classify", "Forests stacked under a bidirectional LSTM, after VIF and low-rank steps"),
}


def models() -> pd.DataFrame:
    """One row a model or recipe: the command that takes it, its name, whether it runs by default, and what it is."""
    rows = []
    recipes = [(command, "recipe", name, False, about) for name, (command, about) in _RECIPES.items()]
    return pd.DataFrame([*rows, *recipes], columns=["command", "kind", "name", "default", "about"])
