import numpy as np
import pytest

from wellcast import InputError
from wellcast.io.columns import Layout
from wellcast.io.points import read_points, value_column


def read(tmp_path, text):
    (tmp_path / "wells.csv").write_text(text, "utf-8")
    return read_points(tmp_path / "wells.csv", Layout())


@pytest.mark.parametrize(
    "text",
    [
        "well,lon,lat,depth\n007,-89.25,24.5,3.5\n008,-89.5,24.75,4\n",
        "Survey of 2020\n\nWELL;Latitude;Longitude;Depth (m)\n007;24,5;-89,25;3,5\n\n008;24,75;-89,5;4\n",
        "well\tLongitude (W)\tLatitude (N)\tdepth\n007\t89.25\t24.5\t3.5\n008\t89.5\t24.75\t4\n",
        "well,lat_dd,long_dd,depth\n007,24°30'N,89°15'W,3.5\n008,N 24 45 0,W 89 30 0,4\n",
    ],
)
def test_files_as_people_save_them_give_the_same_points(tmp_path, text):
    points = read(tmp_path, text)
    assert (points.wells, points.in_degrees) == (["007", "008"], True)
    np.testing.assert_array_equal(points.positions, [[-89.25, 24.5], [-89.5, 24.75]])
    assert points.table.numbers(value_column(points)).tolist() == [3.5, 4]


def test_eastings_and_northings_are_planar(tmp_path):
    points = read(tmp_path, "Northing (m),Easting (m),head\n2700000,700000,3\n")
    assert (points.positions.tolist(), points.in_degrees) == ([[700000, 2700000]], False)


def test_an_unclear_column_to_map_is_asked_for(tmp_path):
    with pytest.raises(InputError, match="--value"):
        value_column(read(tmp_path, "x,y,spring,autumn\n1,2,3,4\n"))


def test_the_column_to_map_may_be_named_without_its_unit(tmp_path):
    (tmp_path / "wells.csv").write_text("x,y,Spring (m),Autumn (m)\n1,2,3,4\n")
    assert value_column(read_points(tmp_path / "wells.csv", Layout(level_column="autumn"))) == "Autumn (m)"
