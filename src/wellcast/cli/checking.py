"""The command `check`."""

from pathlib import Path

from wellcast.cli import options


def check(
    levels: options.LevelsFile,
    out: options.Out = Path("checked"),
    direction: options.Direction = None,
    unit: options.Unit = None,
    step: options.Step = None,
    fill: options.Fill = "pchip",
    valid_range: options.ValidRange = None,
    overrules: options.Overrules = None,
    well_column: options.WellColumn = None,
    date_column: options.DateColumn = None,
    level_column: options.LevelColumn = None,
    sheet: options.Sheet = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Read levels as they were exported, and say which records can be trusted."""
