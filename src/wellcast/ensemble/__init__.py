"""What wraps models: backtests, blends, intervals and sample paths."""
