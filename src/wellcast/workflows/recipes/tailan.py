"""The Tailan paper's CNN-LSTM as a forecaster, beside its comparisons. `simulate` runs its sensitivity table."""

from wellcast.ensemble.forecaster import Settings
from wellcast.models.registry import TAILAN_MODELS
from wellcast.workflows.forecasting.plan import Plan

TAILAN = Plan(Settings(0, TAILAN_MODELS[:1], benchmarks=TAILAN_MODELS[1:]), fill="linear")
