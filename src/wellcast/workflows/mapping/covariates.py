"""What is known besides position: at the wells from their table, and anywhere else from rasters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, known_or
from wellcast.errors import InputError
from wellcast.io.columns import listed
from wellcast.io.points import Points
from wellcast.io.rasters import sample_raster
from wellcast.io.vocabulary import LEVELS, means
from wellcast.workflows.mapping.survey import Survey

Rasters: TypeAlias = Mapping[str, str | PathLike[str]] | Sequence[str]
MAX_COVARIATES = 30
_FEWEST_KNOWN = 0.5  # the share of wells that must have a value


@dataclass(frozen=True)
class Covariates:
    survey: Survey
    at_wells: pd.DataFrame  # the used wells
    rasters: dict[str, Path]

    @classmethod
    def gather(cls, survey: Survey, value: str | None, wanted: Sequence[str] | None, rasters: Rasters) -> Self:
        """By default every other numeric column. A raster fills its column's blanks, or stands in for it."""
        table = survey.points.table
        if wanted is None:
            others = [h for h in survey.points.others if not means(h, LEVELS["counters"])]
            headings = [heading for heading in others if heading != value and table.is_numeric(heading)]
        else:
            headings = [table.heading(name, "--covariates") for name in wanted]
        paths = {table.find(name) or name: path for name, path in _named(rasters).items()}
        if value in (*headings, *paths):
            raise table.error(f"'{value}' is the column to map, and cannot also be a covariate.")
        columns = {heading: table.numbers(heading)[survey.used] for heading in headings}
        for name, path in paths.items():
            sampled = sample_raster(path, survey.places, survey.plane.crs, survey.plane.given)
            _refuse_mismatch(path, name, sampled, columns.get(name))
            columns[name] = known_or(columns.get(name, sampled), sampled)
        at_wells = pd.DataFrame(columns, range(survey.used.sum()))
        useful = (at_wells.notna().mean() >= _FEWEST_KNOWN) & (at_wells.nunique() > 1)
        if wanted and not useful[headings].all():
            raise table.error(f"covariate '{useful.idxmin()}' is constant, or has no number at most wells. Drop it.")
        return cls(survey, at_wells.loc[:, useful], {name: path for name, path in paths.items() if useful[name]})

    def at(self, places: Floats, sites: Points | None = None, rows: slice | np.ndarray = slice(None)) -> pd.DataFrame:
        """Those that can be had at `places`, which are the `rows` of `sites` if they have a table."""
        plane, columns = self.survey.plane, {}
        for name in self.at_wells:
            column: Floats = np.full(len(places), np.nan)
            if sites and (heading := sites.table.find(str(name))):
                column = sites.table.numbers(heading)[rows]
            if name in self.rasters:
                column = known_or(column, sample_raster(self.rasters[str(name)], places, plane.crs, plane.given))
            if not np.isnan(column).all():
                columns[name] = column
        if len(columns) > MAX_COVARIATES:
            raise InputError(
                f"{len(columns)} covariates are over the limit of {MAX_COVARIATES}. "
                f"Choose with --covariates among: {listed(list(map(str, columns)))}."
            )
        return pd.DataFrame(columns, range(len(places)))


def _named(rasters: Rasters) -> dict[str, Path]:
    if isinstance(rasters, Mapping):
        return {name: Path(path) for name, path in rasters.items()}
    parts = [text.rpartition("=") for text in ([rasters] if isinstance(rasters, str) else rasters)]
    return {name or Path(path).stem: Path(path) for name, _, path in parts}


def _refuse_mismatch(path: Path, name: str, sampled: Floats, listed_values: Floats | None) -> None:
    if np.mean(~np.isnan(sampled)) < _FEWEST_KNOWN:
        raise InputError(f"{path}: has no values at most of the wells. Check its extent and coordinate system.")
    pairs = pd.DataFrame({"raster": sampled, "table": listed_values}, dtype=float).dropna()
    # A model fitted to the wells' metres would be wrong all over a grid in feet.
    if len(pairs) > 2 and abs((pairs["raster"] - pairs["table"]).median()) > pairs.std().min() > 0:
        raise InputError(
            f"{path}: reads about {pairs['raster'].median():.4g} at the wells, but their column '{name}' about "
            f"{pairs['table'].median():.4g}. Bring both to one unit and datum, or give the raster another name."
        )
