"""The command `check`."""

from pathlib import Path

from wellcast.cli import options
from wellcast.cli.running import run


def check(levels: options.LevelsFile, out: options.Out = Path("checked")) -> None:
    """Read a file of levels, and say which records can be trusted."""
    run("check", locals())
