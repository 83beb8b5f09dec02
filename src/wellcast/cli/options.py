"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_UNCLEAR = "For unclear files"

LevelsFile = Annotated[Path, Argument(help="A table with one row for each reading: well, date, level.")]
Out = Annotated[Path, Option(help="The folder to write the results into.")]
Seed = Annotated[int, Option(help="Fixes every random choice.")]
Jobs = Annotated[int | None, Option(help="How many cores to use.", show_default="all")]
WellColumn = Annotated[str | None, Option(help="Its heading, or 'none' for one well.", rich_help_panel=_UNCLEAR)]
DateColumn = Annotated[str | None, Option(help="Its heading.", rich_help_panel=_UNCLEAR)]
LevelColumn = Annotated[str | None, Option(help="Its heading.", rich_help_panel=_UNCLEAR)]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.", rich_help_panel=_UNCLEAR)]
DateOrder = Annotated[str | None, Option(help="dmy, mdy or ymd.", rich_help_panel=_UNCLEAR)]
Decimal = Annotated[str | None, Option(help="The decimal mark: '.' or ','.", rich_help_panel=_UNCLEAR)]
