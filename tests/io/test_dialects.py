"""A table written in a random dialect gives back the same readings."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellcast.io.columns import Layout
from wellcast.io.levels import read_levels

NAMES = ["007", "7", "NA", "=1+1", "<b>", "../x", "Müller 2", "P-1; deep", "Côte, nord", '2" pipe', "1e3", "#4"]
HEADINGS = [
    ("well", "date", "level"),
    ("WELL_ID", "Reading Date", "Depth to water (m)"),
    ("Messstelle", "Datum", "Wasserstand [m ü. NHN]"),
    ("Station", "Date de la mesure", "Niveau"),
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d-%b-%Y", "%B %d, %Y", "%Y-%m-%dT00:00:00Z", None]
DIGITS = {"latin": 0x30, "bengali": 0x9E6, "persian": 0x6F0}


@st.composite
def tables(draw):
    wells = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    # The 28th settles the order of day and month.
    start = pd.Timestamp(draw(st.integers(1985, 2020)), 1, 28)
    dates = start + pd.to_timedelta(np.cumsum([0, *rng.integers(1, 40, 12)]), "D")
    table = pd.MultiIndex.from_product([wells, dates], names=["well", "date"]).to_frame(index=False)
    return table.assign(level=rng.normal(draw(st.sampled_from([-4, 12, 1500])), 2, len(table)).round(2))


def assert_same(path, table):
    read = read_levels(path, Layout())
    found, wanted = (set(each[["well", "date", "level"]].itertuples(index=False)) for each in (read.table, table))
    assert found == wanted
    assert (len(read.table), len(read.unread)) == (len(table), 0)


@settings(max_examples=60)
@given(table=tables(), data=st.data())
def test_text_in_any_dialect(tmp_path_factory, table, data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    encoding, spelling, decimal = one_of("utf-8", "utf-8-sig", "utf-16", "cp1252"), one_of(*DATES), one_of(".", ",")
    zero = DIGITS[one_of(*DIGITS) if encoding != "cp1252" else "latin"]
    digits = {ord("0") + digit: zero + digit for digit in range(10)}
    dates = table["date"].dt.strftime(spelling) if spelling else (table["date"] - pd.Timestamp("1899-12-30")).dt.days
    well, date, level = one_of(*HEADINGS)
    cells = pd.DataFrame(
        {
            well: table["well"],
            date: [str(each).translate(digits) for each in dates],
            level: [f"{each:.2f}".replace(".", decimal).translate(digits) for each in table["level"]],
            "Remarks": one_of("", "tape"),
        }
    )
    if one_of(False, False, True):
        cells = cells.pivot(index=date, columns=well, values=level).reset_index()
    else:
        cells = cells[data.draw(st.permutations(list(cells)))].sample(frac=1, random_state=0)
    header, body = list(cells), cells.to_numpy().tolist()
    above = one_of([], [["Groundwater monitoring, east district"], []], [["Exported:", "2021-03-04"], ["Page:", "1"]])
    between, below = one_of([], [[]], [header], [[""] * len(header)]), one_of([], [[], ["Source: the water office"]])

    text = io.StringIO()
    dialect = {"delimiter": one_of(*",;\t|"), "lineterminator": one_of("\n", "\r\n")}
    writer = csv.writer(text, quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), **dialect)
    writer.writerows([*above, header, *body[:7], *between, *body[7:], *below])
    path = tmp_path_factory.mktemp("dialect") / "levels.csv"
    path.write_bytes(one_of(bytes, gzip.compress)(text.getvalue().encode(encoding)))
    assert_same(path, table)


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
@settings(max_examples=8)
@given(table=tables(), top=st.integers(0, 3), left=st.integers(0, 2))
def test_typed_files(tmp_path_factory, kind, table, top, left):
    path = tmp_path_factory.mktemp("typed") / f"levels.{kind}"
    if kind == "xlsx":
        table = table.replace({"well": {"=1+1": "1+1"}})  # the writer would store a formula
        table.to_excel(path, index=False, startrow=top, startcol=left)
    else:
        (table.set_index("date") if top else table).to_parquet(path)
    assert_same(path, table)
