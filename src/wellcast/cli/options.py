"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_UNCLEAR = "For unclear files"

LevelsFile = Annotated[list[Path], Argument(help="Water levels as they were exported: a file, several, or a folder.")]
Direction = Annotated[str | None, Option(help="head (up is wetter) or depth (down is drier).")]
Unit = Annotated[str | None, Option(help="The levels' unit, as a label.")]
Step = Annotated[
    str | None, Option(help="daily, weekly, fortnightly, twice-monthly, monthly, quarterly, half-yearly or yearly.")
]
Fill = Annotated[str, Option(help="pchip, linear or moving-median.")]
ValidRange = Annotated[tuple[float, float] | None, Option(metavar="LOW HIGH", help="Levels outside it are set aside.")]
Overrules = Annotated[
    Path | None, Option(help="Your decisions on readings: well, date, decision (keep, remove, shift).")
]
DRIVERS_HELP = "Weather, pumping or river levels: a date, perhaps a well, and a column for each."
Drivers = Annotated[list[Path] | None, Option(help=DRIVERS_HELP)]
Role = Annotated[list[str] | None, Option(help="What a column of the drivers is, as in rain=rr.")]
Latitude = Annotated[float | None, Option(help="In degrees; it helps to estimate evaporation from temperature.")]
Sites = Annotated[Path | None, Option(help="A row for each well: its position, aquifer or district, and threshold.")]
Threshold = Annotated[str | None, Option(help="The level at which a well fails, or its column in --sites.")]
Group = Annotated[str | None, Option(help="The column of --sites to summarise by.", show_default="aquifer or district")]
Out = Annotated[Path, Option(help="The folder to write the results into.")]
Seed = Annotated[int, Option(help="Fixes every random choice.")]
Jobs = Annotated[int | None, Option(help="How many cores to use.", show_default="all")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler whose workers do the work.")]
WellColumn = Annotated[
    str | None,
    Option(help="Its heading; 'none' for one well; 'header' if each column is a well.", rich_help_panel=_UNCLEAR),
]
DateColumn = Annotated[str | None, Option(help="Its heading.", rich_help_panel=_UNCLEAR)]
LevelColumn = Annotated[str | None, Option(help="Its heading.", rich_help_panel=_UNCLEAR)]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.", rich_help_panel=_UNCLEAR)]
DateOrder = Annotated[str | None, Option(help="dmy, mdy or ymd.", rich_help_panel=_UNCLEAR)]
Decimal = Annotated[str | None, Option(help="The decimal mark: '.' or ','.", rich_help_panel=_UNCLEAR)]
Encoding = Annotated[str | None, Option(help="Such as cp1256, if not UTF or Western.", rich_help_panel=_UNCLEAR)]
LAYOUT = {  # what `**layout` stands for in a command's declaration
    "well_column": WellColumn,
    "date_column": DateColumn,
    "level_column": LevelColumn,
    "sheet": Sheet,
    "date_order": DateOrder,
    "decimal": Decimal,
    "encoding": Encoding,
}
