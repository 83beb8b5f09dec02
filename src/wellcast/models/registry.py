"""Every model by name."""

from wellcast.models.arima import Arima
from wellcast.models.persistence import Persistence
from wellcast.models.pooled import Pooled
from wellcast.models.protocol import Model
from wellcast.models.recurrent import Recurrent
from wellcast.models.seasonal_naive import SeasonalNaive
from wellcast.models.trend_season import TrendSeason

MODELS: dict[str, Model] = {
    "persistence": Persistence(),
    "seasonal-naive": SeasonalNaive(),
    "climatology": TrendSeason(trend=False, half_life=6.0),
    "trend-season": TrendSeason(),
    "arima": Arima(),
    "lstm": Recurrent(lstm_units=128),
    "gru": Recurrent(gru_units=128),
    "lstm-gru": Recurrent(lstm_units=128, gru_units=64),
    "pooled": Pooled(),
}
DEFAULT_MODELS = ("persistence", "seasonal-naive", "climatology", "trend-season", "pooled")
REFERENCE = "persistence"  # always run: skill is measured against it, and any record supports it
