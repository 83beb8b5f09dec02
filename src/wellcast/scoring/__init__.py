"""Metrics, backtest splits and CRITIC-EDAS ranking."""
