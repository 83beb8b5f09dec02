"""What users hand over, as tables: files, folders, pandas objects, and those of Pastas and HydroPandas."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wellcast.errors import InputError
from wellcast.io.cells import read_sheets, several_sheets, with_index_as_columns
from wellcast.io.columns import Layout, tier
from wellcast.io.digests import sha256_of
from wellcast.io.periods import period_in
from wellcast.io.results import written_earlier
from wellcast.io.vocabulary import LEVELS, OTHER_QUANTITIES, means

Single: TypeAlias = "str | PathLike[str] | pd.DataFrame | pd.Series[Any]"
Source: TypeAlias = "Single | Sequence[Single] | Mapping[str, Single]"
_TABLES = ".csv .tsv .txt .tab .dat .rdb .xlsx .xlsm .xls .xlsb .ods .parquet .gz".split()  # noqa: SIM905


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame
    only_well: str  # the well's name, if nothing in the table gives one
    sheet: str = ""


@dataclass(frozen=True)
class Input:
    """One file or one pandas object."""

    content: "Path | pd.DataFrame | pd.Series[Any]"
    well: str | None = None
    in_folder: bool = False  # a folder may hold other tables too

    @property
    def name(self) -> str:
        return self.content.name if isinstance(self.content, Path) else self.well or "table"

    @property
    def sha256(self) -> str:
        return sha256_of(self.content)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts the input's name before any refusal."""
        try:
            yield
        except InputError as error:
            place = self.content if isinstance(self.content, Path) else self.well or "The table"
            raise type(error)(f"{place}: {error}") from None

    def tables(self, layout: Layout) -> list[Table]:
        if not isinstance(self.content, Path):
            return [_from_pandas(self.content, self.well)]
        sheets = read_sheets(self.content, layout.header_score, layout.sheet, layout.encoding)
        if len({tuple(cells.columns) for cells in sheets.values()}) > 1:
            raise several_sheets(list(sheets))
        stem = self.well or Path(self.content.name.removesuffix(".gz")).stem
        # Sheets that are named for periods, or not named at all, continue one record.
        continued = len(sheets) == 1 or all(
            ((period := period_in(name)) and not period.rest) or means(name, LEVELS["sheets"]) for name in sheets
        )
        return [Table(cells, stem if continued else name, name) for name, cells in sheets.items()]


def list_inputs(source: Any, well: str | None = None) -> list[Input]:
    """Pastas and HydroPandas are known by their attributes, so neither has to be installed."""
    if isinstance(source, str | PathLike):
        return _in_folder(Path(source)) if Path(source).is_dir() else [Input(Path(source), well)]
    if isinstance(source, pd.DataFrame) and "obs" in source and all(map(_is_observation, source["obs"])):
        source = dict(source["obs"].items())
    if _is_observation(source):
        # By HydroPandas' convention the first numeric column is the observation.
        column = source.select_dtypes("number").iloc[:, :1].astype(float)
        kind = type(source).__name__.removesuffix("Obs")
        heading = f"{kind} value" if kind in ("Precipitation", "Evaporation", "Meteo") else "level"
        heading += f" ({source.unit})" if source.unit else ""
        return [Input(pd.DataFrame(column.to_numpy(), source.index, [heading][: column.shape[1]]), well or source.name)]
    if isinstance(source, pd.DataFrame | pd.Series):
        return [Input(source, well)]
    if hasattr(series := getattr(source, "oseries", source), "series_original"):
        return [Input(series.series_original.rename("head"), well or str(series.name))]
    if isinstance(source, Mapping) and source:
        return [each for name, part in source.items() for each in list_inputs(part, str(name))]
    if isinstance(source, Sequence) and not isinstance(source, bytes) and source:
        return [each for part in source for each in list_inputs(part)]
    raise InputError(f"Cannot read levels from {source!r:.60}. Give files, a folder, or pandas frames or series.")


def _is_observation(source: Any) -> bool:
    return isinstance(source, pd.DataFrame) and {"name", "unit", "meta"} <= set(getattr(source, "_metadata", ()))


def _in_folder(folder: Path) -> list[Input]:
    try:
        paths = [p for p in sorted(folder.iterdir()) if p.suffix.lower() in _TABLES and p.name[0] not in ".~"]
        results = written_earlier(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be opened ({error.strerror}). Check the path.") from None
    if not (paths := [path for path in paths if path.name not in results]):
        raise InputError(
            f"{folder}: holds no tables, other than any results of wellcast's. Name a file, or end theirs in one of: "
            f"{' '.join(_TABLES)}."
        )
    return [Input(path, in_folder=True) for path in paths]


def _from_pandas(source: "pd.DataFrame | pd.Series[Any]", well: str | None) -> Table:
    """A series is one well. Its name is the well's, unless it says what was measured."""
    if isinstance(source, pd.Series):
        name = "" if source.name is None else str(source.name)
        describes = tier("level", name) is not None or means(name, OTHER_QUANTITIES)
        source, well = source.to_frame(name if describes else "level"), well or name
    if source.index.nlevels == 1 and not source.index.name and source.index.inferred_type == "string":
        source = source.rename_axis("index" if source.shape[1] > 1 else "date")
    return Table(with_index_as_columns(source), well or "well")
