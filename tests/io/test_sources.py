import gzip
from types import SimpleNamespace
from typing import ClassVar

import pandas as pd
import pytest
from examples import readings

from wellcast.errors import InputError
from wellcast.io.columns import Layout
from wellcast.io.levels import read_levels

TABLE = readings(wells=2, steps=6)
SERIES = {name: well.set_index("date")["level"].rename(name).rename_axis(None) for name, well in TABLE.groupby("well")}


class GroundwaterObs(pd.DataFrame):
    """As much of HydroPandas' class as the reader relies on."""

    _metadata: ClassVar = ["name", "unit", "meta"]

    def __init__(self, series):
        super().__init__({"values": series, "flag": 0})
        self.name, self.unit = series.name, "m NAP"


def assert_is_the_table(levels):
    found = levels.table.sort_values(["well", "date"])[list(TABLE)]
    assert found.to_numpy().tolist() == TABLE.to_numpy().tolist()


@pytest.mark.parametrize(
    "source",
    [
        TABLE,
        TABLE.set_index(["well", "date"])["level"],
        TABLE.assign(date=TABLE["date"].dt.tz_localize("Asia/Dhaka"), well=TABLE["well"].astype("category")),
        TABLE.assign(date=TABLE["date"].dt.to_period("M")),
        pd.DataFrame(SERIES),
        SERIES,
        list(SERIES.values()),
        [GroundwaterObs(series) for series in SERIES.values()],
        [SimpleNamespace(oseries=SimpleNamespace(series_original=s, name=name)) for name, s in SERIES.items()],
    ],
)
def test_python_objects(source):
    assert_is_the_table(read_levels(source, Layout()))


def test_a_folder_has_a_well_in_each_file_and_may_hold_other_tables(tmp_path):
    for name, series in SERIES.items():
        series.to_csv(tmp_path / f"{name}.csv", header=["level"], index_label="date")
    (tmp_path / "sites.csv").write_text("well,lat,lon\nA,24.1,88.2\n")
    levels = read_levels(tmp_path, Layout())
    assert_is_the_table(levels)
    assert "sites.csv" in levels.notes[0]


def test_overlapping_exports_count_once(tmp_path):
    TABLE[:9].to_csv(tmp_path / "old.csv", index=False)
    TABLE[4:].to_excel(tmp_path / "new.xlsx", index=False)
    assert_is_the_table(read_levels([tmp_path / "old.csv", tmp_path / "new.xlsx"], Layout()))


def test_files_in_different_units_are_refused():
    with pytest.raises(InputError, match=r"The unit is 'm' .* but 'ft'"):
        read_levels([TABLE.rename(columns={"level": f"level ({unit})"}) for unit in ("m", "ft")], Layout())


def test_a_workbook_may_have_a_sheet_for_each_well(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, well in TABLE.groupby("well"):
            well[["date", "level"]].to_excel(book, sheet_name=name, index=False)
    assert_is_the_table(read_levels(tmp_path / "book.xlsx", Layout()))


@pytest.mark.parametrize("name", ["levels.csv", "levels.csv.gz", "levels.xlsx", "levels.parquet"])
def test_a_file_that_unpacks_to_more_than_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr("wellcast.io.cells.MAX_FILE_BYTES", 20_000)
    table, path = TABLE.iloc[[0] * 2000], tmp_path / name
    {".xlsx": table.to_excel, ".parquet": table.to_parquet}.get(path.suffix, table.to_csv)(path, index=False)
    with pytest.raises(InputError, match="over the limit"):
        read_levels(path, Layout())


@pytest.mark.parametrize("content", [gzip.compress(b"well,date,level\n" * 99)[:30], b"PK\x03\x04 torn", b"PAR1 torn"])
def test_a_damaged_file_is_refused(tmp_path, content):
    (tmp_path / "levels").write_bytes(content)
    with pytest.raises(InputError, match=r"levels: (cannot be opened|is not a readable)"):
        read_levels(tmp_path / "levels", Layout())
