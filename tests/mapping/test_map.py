import json

import numpy as np
import pandas as pd
import pytest
import rasterio
from pyproj import Transformer
from surveys import head, survey
from typer.testing import CliRunner

import wellcast
from wellcast.cli.main import app

QUICK = {"models": "ordinary", "cells": 40}
SITES = pd.DataFrame({"well": ["near", "far", "blank"], "lon": [89.25, 90.3, None], "lat": [24.75, 24.75, 24.75]})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """What the command writes for a table with a swapped well, a dry one, and markup in a name."""
    folder, wells = tmp_path_factory.mktemp("map"), survey(80).astype({"head_m": object})
    wells.loc[0, ["well", "lon", "lat"]] = "<img src=x onerror=fail()>", 24.7, 89.2
    wells.loc[1, "head_m"] = "dry"
    wells.loc[2, "well"] = "=1+1"
    wells.to_csv(folder / "in.csv", index=False)
    SITES.to_csv(folder / "sites.csv", index=False)
    words = ["map", folder / "in.csv", "--at", folder / "sites.csv", "--cell-size", 500, "--out", folder]
    done = CliRunner().invoke(app, list(map(str, words)))
    assert done.exit_code == 0, done.output
    return folder


def sampled(path, lon, lat):
    with rasterio.open(path) as raster:
        x, y = Transformer.from_crs(4326, raster.crs, always_xy=True).transform(lon, lat)
        return np.array(list(raster.sample(zip(x, y, strict=True)))).T


def test_the_geotiff_lies_in_the_right_place_and_is_blank_far_from_wells(folder):
    with rasterio.open(folder / "map.tif") as raster:
        assert (raster.crs.to_epsg(), raster.res) == (32645, (500, 500))
        assert raster.descriptions == ("level", "lower_95", "upper_95")
        assert raster.read(1, masked=True).mask[0, 0]
    places = survey(100, seed=5).query("89.05 < lon < 89.45 and 24.55 < lat < 24.95")
    level, lower, upper = sampled(folder / "map.tif", places["lon"], places["lat"])
    assert np.abs(level - head(places["lon"], places["lat"])).mean() < 0.3
    assert ((lower < level) & (level < upper)).all()


def test_contours_are_in_degrees_and_follow_the_true_surface(folder):
    features = json.loads((folder / "contours.geojson").read_text())["features"]
    (line,) = (feature["geometry"]["coordinates"] for feature in features if feature["properties"]["level"] == 48)
    assert np.median(np.abs(head(*np.vstack(line).T) - 48)) < 0.3


def test_every_site_has_a_row_in_order(folder):
    said = pd.read_csv(folder / "predictions.csv")
    assert said["well"].tolist() == SITES["well"].tolist()
    assert said["level"][0] == pytest.approx(head(89.25, 24.75), abs=0.5)
    assert said["masked"].tolist() == [False, True, True]
    assert said["level"].isna().tolist() == [False, False, True]


def test_wells_that_are_left_out_are_listed_and_the_rest_are_scored(folder):
    wells, scores = pd.read_csv(folder / "wells.csv", dtype={"well": str}), pd.read_csv(folder / "scores.csv")
    assert wells["reason"].dropna().tolist() == ["the two coordinates seem to be swapped", "'dry' is not a level"]
    assert wells["well"][2:4].tolist() == ["'=1+1", "003"]
    rmse = scores.query("model == 'map'").set_index("validation")["rmse"]
    assert rmse["blocks"] > rmse["random"] == pytest.approx(np.sqrt(np.mean(wells["residual"] ** 2)))


def test_the_report_draws_and_shows_names_as_text(folder, open_report):
    page = open_report(folder / "report.html")
    for figure in ("surface .hm image", "width .hm image", "residuals .point", "scatter .point"):
        page.wait_for_selector(f"#level-{figure}")
    assert "<img src=x" in page.inner_text("#left-out")


def test_degrees_a_named_system_and_plain_coordinates_give_one_map():
    wells = survey()
    x, y = Transformer.from_crs(4326, 32645, always_xy=True).transform(wells["lon"], wells["lat"])
    planar = wells.drop(columns=["lon", "lat"]).assign(x=x, y=y)
    degrees, named, plain = (
        wellcast.map(t, crs=c, **QUICK) for t, c in ((wells, None), (planar, 32645), (planar, None))
    )
    np.testing.assert_allclose(named.grid["level"], degrees.grid["level"])
    pd.testing.assert_frame_equal(plain.grid, named.grid)
    assert degrees.plot().data[0].type == "heatmap"


def test_a_boundary_clips_the_map_and_keeps_its_hole(tmp_path):
    rings = [[[89.25 + r * x, 24.75 + r * y] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))] for r in (0.2, 0.05)]
    (tmp_path / "area.json").write_text(json.dumps({"type": "Polygon", "coordinates": rings}))
    grid = wellcast.map(survey(), boundary=tmp_path / "area.json", **QUICK).grid
    offset = (grid[["lon", "lat"]] - [89.25, 24.75]).abs().max(axis=1)
    assert [offset.min(), offset.max()] == pytest.approx([0.05, 0.2], abs=0.005)


def test_the_grid_takes_a_covariate_from_a_raster_and_says_when_it_has_none(tmp_path):
    ground = np.random.default_rng(0).normal(100, 5, (100, 100))
    shape = {"count": 1, "height": 100, "width": 100, "dtype": "float64", "crs": "EPSG:4326"}
    with rasterio.open(
        tmp_path / "dem.tif", "w", transform=rasterio.Affine(0.01, 0, 88.75, 0, -0.01, 25.25), **shape
    ) as dem:
        dem.write(ground, 1)
    wells, options = survey(), QUICK | {"models": "universal"}
    wells["ground"] = sampled(tmp_path / "dem.tif", wells["lon"], wells["lat"])[0]
    wells["head_m"] += wells["ground"]
    grid = wellcast.map(wells, "head_m", rasters={"ground": tmp_path / "dem.tif"}, **options).grid
    truth = head(grid["lon"], grid["lat"]) + sampled(tmp_path / "dem.tif", grid["lon"], grid["lat"])[0]
    assert (grid["level"] - truth).abs().median() < 0.6
    assert "The grid uses coordinates alone" in repr(wellcast.map(wells, "head_m", **options))
    with pytest.raises(wellcast.InputError, match="one unit and datum"):
        wellcast.map(wells.assign(ground=wells["ground"] * 3.28), "head_m", rasters={"ground": tmp_path / "dem.tif"})


def test_depths_stay_below_the_ground():
    wells = survey().assign(head_m=lambda table: (table["head_m"] - 50).clip(0)).rename(columns={"head_m": "depth_m"})
    assert wellcast.map(wells, **QUICK).grid["lower_95"].min() == 0


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t.head(4), {}, "a map needs 6"),
        (lambda t: t.drop(columns="lat"), {}, "--x-column"),
        (lambda t: t.assign(lon=t["lat"], lat=t["lon"]), {}, "swap their headings"),
        (lambda t: t.assign(lon=t["lon"] * 1e4, lat=t["lat"] * 1e5), {}, "--crs"),
        (lambda t: pd.concat([t.assign(year=2020), t.assign(year=2021)]), {}, "several dates"),
        (lambda t: t, {"value": "depth"}, "no column named 'depth'"),
        (lambda t: t, {"crs": "moon"}, "not a known system"),
        (lambda t: t, {"cell_size": 0.01}, "over the limit"),
        (lambda t: t, {"models": "univeral"}, "Did you mean 'universal'"),
        (lambda t: t, {"boundary": __file__}, "is not GeoJSON"),
        (lambda t: t, {"rasters": {"ground": __file__}}, "is not a raster"),
        (lambda t: t, {"forecast": "nowhere"}, "no readable forecast"),
    ],
)
def test_bad_input_is_refused_with_its_remedy(change, options, message):
    with pytest.raises(wellcast.InputError, match=message):
        wellcast.map(change(survey()), **options)
