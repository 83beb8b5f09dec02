"""What `map` returns."""

from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.errors import choose
from wellcast.io.digests import sha256_of
from wellcast.io.geojson import write_lines
from wellcast.io.rasters import write_geotiff
from wellcast.mapping.blend import COLUMNS
from wellcast.mapping.paper.comparison import Comparison
from wellcast.mapping.plane import WGS84, transform
from wellcast.report.charts import as_figure
from wellcast.report.map_figures import surface_figure
from wellcast.report.map_page import write_map_page
from wellcast.report.map_view import Sheet, View
from wellcast.workflows.mapping.covariates import Covariates
from wellcast.workflows.mapping.layers import Layer, Places
from wellcast.workflows.mapping.quantities import Quantities
from wellcast.workflows.mapping.scene import Scene, Sites
from wellcast.workflows.mapping.settings import Settings
from wellcast.workflows.mapping.summary import summarise, understood
from wellcast.workflows.result import Content, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_LAYER_FILES = {"level": ("map.tif", "contours.geojson"), "change": ("change.tif", "change_contours.geojson")}
_RECIPE_TABLES = ("comparison", "features", "tuning")


def map_files(settings: Settings, sites: bool, change: bool) -> list[str]:
    return [
        *("report.html", "scores.csv", "wells.csv", *_LAYER_FILES["level"]),
        *_LAYER_FILES["change"] * change,
        *("predictions.csv",) * sites,
        *("classes.tif", "classes.csv") * bool(settings.classes or settings.recipe),
        *[f"{name}.csv" for name in _RECIPE_TABLES] * bool(settings.recipe),
    ]


@dataclass(frozen=True, repr=False)
class Map(Result):
    """A surface with its intervals and scores. Each table but `grid` is also a file of the same name in `save`."""

    _covariates: Covariates
    _quantities: Quantities
    _scene: Scene
    _sites: Sites | None
    _targets: dict[str, Places]
    _layers: dict[str, Layer]
    _cuts: tuple[float, ...]
    _contour_interval: float | None
    _comparison: Comparison | None
    _settings: dict[str, Any]

    @cached_property
    def grid(self) -> pd.DataFrame:
        """One row a shown cell: its centre in the wells' own coordinates, the level and its bounds."""
        survey = self._covariates.survey
        centres = pd.DataFrame(survey.plane.as_given(self._scene.places), columns=survey.axes)
        return centres.join(self._predicted("grid"))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One row a site of `at`, in order. `masked` says that the map is blank there."""
        if not (sites := self._sites):
            raise AttributeError("No sites were given. Pass them as `at`.")
        table = self._covariates.survey.listing(sites.points)
        said = self._predicted("sites").assign(distance=self._scene.footprint.distance(sites.places))
        masked = np.ones(len(table), bool)
        masked[sites.reasons == ""] = ~self._scene.grid.at(self._scene.shown, sites.places)
        notes = sites.reasons.copy()
        blank = self._targets["sites"].covariates.isna().any(axis=1)
        notes[sites.reasons == ""] = np.where(blank, "a covariate is blank, so only coordinates were used", "")
        return table.join(said.set_axis(table.index[sites.reasons == ""])).assign(masked=masked, note=notes)

    @cached_property
    def wells(self) -> pd.DataFrame:
        """One row an input row: used or left out and why, and what the map said while the well was hidden."""
        survey, unplaced = self._covariates.survey, self._quantities.unplaced
        table = survey.listing(survey.points)
        table.insert(1, "line", survey.points.table.cells.index.astype("Int64"))
        for name, values in self._quantities.values.items():
            table[name] = values
            said = self._layers[name].held_out["random"]["level"].set_axis(table.index[survey.used])
            table[f"{_prefix(name)}predicted"], table[f"{_prefix(name)}residual"] = said, table[name] - said
        table["status"], table["reason"] = np.where(survey.used, "used", "left out"), survey.reasons
        missing = pd.DataFrame({"well": unplaced, "status": "left out", "reason": "it has a forecast but no position"})
        return pd.concat([table, missing], ignore_index=True) if unplaced else table

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row for each quantity, set of covariates, kind of validation and model; `map` is what was issued."""
        scores = pd.concat({name: layer.scores for name, layer in self._layers.items()}, names=["quantity", None])
        return scores.reset_index(0).reset_index(drop=True)

    @cached_property
    def classes(self) -> pd.DataFrame:
        """One row a class: its number in classes.tif, its limits, and its share of the map."""
        if not self._cuts:
            raise AttributeError("No classes were asked for. Pass their limits as `classes`.")
        table = pd.DataFrame({"above": [np.nan, *self._cuts], "up_to": [*self._cuts, np.nan]})
        table.insert(0, "class", table.index + 1)
        return table.assign(share=np.bincount(self._classes - 1, minlength=len(table)) / len(self._classes))

    @property
    def comparison(self) -> pd.DataFrame:
        """The recipe's models on the training and test rows of one split, with their settings."""
        return self._recipe().scores

    @property
    def features(self) -> pd.DataFrame:
        """The recipe's features: the correlation of each with the level, and whether it was kept."""
        return self._recipe().features

    @property
    def tuning(self) -> pd.DataFrame:
        """Every trial of the recipe's searches."""
        return self._recipe().tuning

    @cached_property
    def summary(self) -> list[str]:
        return summarise(self._covariates, self._quantities, self._scene, self._targets, self._layers, self.wells)

    def plot(self, quantity: str = "level") -> "Figure":
        """The surface with its contours and wells: of the "level", or of a forecast's "change"."""
        name = choose("quantity", quantity, self._layers)
        return as_figure(surface_figure(self._view, name), self._view.series, self._view.sheets[name].title)

    def _predicted(self, target: str) -> pd.DataFrame:
        parts = [
            layer.predictions[target].set_axis([name, *(_prefix(name) + bound for bound in COLUMNS[1:])], axis=1)
            for name, layer in self._layers.items()
        ]
        return pd.concat(parts, axis=1)

    def _recipe(self) -> Comparison:
        if not self._comparison:
            raise AttributeError("This table belongs to the recipe. Pass recipe='bogura'.")
        return self._comparison

    @cached_property
    def _classes(self) -> np.ndarray:
        return np.searchsorted(self._cuts, self._layers["level"].predictions["grid"]["level"]) + 1

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        sheets, quantities = {}, self._quantities
        for name, layer in self._layers.items():
            title = quantities.convention.label
            if quantities.period:
                today, when = (f"{date:%Y-%m-%d}" for date in quantities.period)
                title = f"{title} on {when}" if name == "level" else f"{title}: change from {today} to {when}"
            said = layer.predictions["grid"]
            surface, lower, upper = (self._scene.spread(said[c].to_numpy()) for c in ("level", "lower_95", "upper_95"))
            contours = self._scene.grid.contours(surface, self._contour_interval if name == "level" else None)
            sheets[name] = Sheet(title, _prefix(name), surface, lower, upper, contours)
        return sheets

    def _files(self) -> dict[str, Content]:
        crs = self._covariates.survey.plane.crs

        def raster(bands: dict[str, Floats], unit: str | None = self._quantities.convention.unit) -> Content:
            return partial(write_geotiff, bands, self._scene.grid.transform, crs, unit)

        tables = ["scores", "wells", *["predictions"] * bool(self._sites), *["classes"] * bool(self._cuts)]
        files = {f"{name}.csv": getattr(self, name) for name in (*tables, *_RECIPE_TABLES * bool(self._comparison))}
        for name, sheet in self._sheets.items():
            tif, geojson = _LAYER_FILES[name]
            files[tif] = raster({name: sheet.surface, "lower_95": sheet.lower, "upper_95": sheet.upper})
            lines = {value: [transform(line, crs, WGS84) for line in parts] for value, parts in sheet.contours.items()}
            files[geojson] = partial(write_lines, lines, name)
        if self._cuts:
            files["classes.tif"] = raster({"class": self._scene.spread(self._classes)}, None)
        return files | {"report.html": partial(write_map_page, self._view)}

    def _run(self) -> dict[str, Any]:
        survey, quantities = self._covariates.survey, self._quantities
        tables = [survey.points, *([self._sites.points] if self._sites else [])]
        inputs = [{"name": p.table.name, "sha256": p.table.sha256, "columns": p.columns} for p in tables]
        paths = [*self._covariates.rasters.values(), *filter(None, [self._settings["boundary"]])]
        found = {
            "value": quantities.heading,
            "date": quantities.period and f"{quantities.period[1]:%Y-%m-%d}",
            "crs": survey.plane.crs and survey.plane.crs.to_string(),
            "cell_size": self._scene.grid.size,
            "contour_interval": self._contour_interval,
            "covariates": {name: target.names for name, target in self._targets.items()},
        }
        return {
            "command": "map",
            "settings": self._settings | found | asdict(quantities.convention),
            "inputs": inputs + [{"name": path.name, "sha256": sha256_of(path)} for path in map(Path, paths)],
        }

    @cached_property
    def _view(self) -> View:
        survey, convention = self._covariates.survey, self._quantities.convention
        return View(
            title="Groundwater forecast map" if self._quantities.period else "Water table map",
            source=understood(survey, self._quantities),
            summary=self.summary,
            unit=convention.unit_label,
            direction=convention.direction,
            plane=survey.plane,
            grid=self._scene.grid,
            boundary=self._scene.footprint.boundary,
            sheets=self._sheets,
            places=survey.places,
            wells=self.wells,
            scores=self.scores,
            classes=(self.classes, self._scene.spread(self._classes)) if self._cuts else None,
            comparison=self._comparison,
        )


def _prefix(quantity: str) -> str:
    return "" if quantity == "level" else f"{quantity}_"
