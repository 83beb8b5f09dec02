"""Sizes past which input is refused before any memory is spent on it."""

MAX_FILE_BYTES = 1_000_000_000
MAX_WELLS = 100_000
MAX_CELLS = 50_000_000  # wells times steps
MAX_FORECAST_ROWS = 10_000_000  # wells times leads
MAX_HORIZON_YEARS = 30
MAX_SILENT_YEARS = 5
FIRST_YEAR, LAST_YEAR = 1800, 2200
