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
    **layout: str | None,
) -> None:
    """Read levels as they were exported, and say which records can be trusted."""
