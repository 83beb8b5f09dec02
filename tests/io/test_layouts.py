# ruff: noqa: RUF001
"""Made-up files in the manner of agencies' and loggers' exports."""

import pandas as pd
import pytest

from wellcast.errors import InputError
from wellcast.io.columns import Layout
from wellcast.io.levels import read_levels


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="file.csv", saved_as="utf-8", **layout):
        (tmp_path / name).write_text(text, saved_as)
        return read_levels(tmp_path / name, Layout(**layout))

    return from_text


def rows(levels):
    table = levels.table.dropna(subset="level").sort_values(["well", "date"])
    return [(well, date, level) for well, date, level, _ in table.itertuples(index=False)]


# Each has the levels 12.5 and then 12.75. Text, well, first date, unit, direction.
LAYOUTS = {
    "california": (
        "site_code,msmt_date,wlm_rpe,wlm_gse,gwe,wlm_qa_desc\n"
        "3201N,2020-01-15T00:00:00,40.1,39.0,12.5,Good\n3201N,2020-02-15T00:00:00,40.1,39.0,12.75,Good\n",
        ("3201N", "2020-01-15", None, "head"),
    ),
    "texas": (
        "StateWellNumber|County|Status|MeasurementMonth|MeasurementDay|MeasurementYear|DepthFromLSD|LandElevation\n"
        "0101|Hale|Publishable|1|15|2020|12.5|900\n0101|Hale|Publishable|2|15|2020|12.75|900\n",
        ("0101", "2020-01-15", None, "depth"),
    ),
    "usgs daily values": (
        "# Data provided for site 4001\n#    TS   parameter     statistic     Description\n"
        "#   1234       72019     00003     Depth to water level, feet below land surface (Mean)\n#\n"
        "agency_cd\tsite_no\tdatetime\t1234_72019_00003\t1234_72019_00003_cd\n5s\t15s\t20d\t14n\t10s\n"
        "USGS\t4001\t2020-01-15\t12.5\tA\nUSGS\t4001\t2020-01-16\t12.75\tA\n",
        ("4001", "2020-01-15", "ft", "depth"),
    ),
    "england": (
        '"measure","dateTime","date","value","completeness","quality","qcode"\n'
        '"ab12-gw-dipped-i-mAOD-qualified","2020-01-15T09:00:00","2020-01-15","12.5","","Good",""\n'
        '"ab12-gw-dipped-i-mAOD-qualified","2020-02-15T09:00:00","2020-02-15","12.75","","Good",""\n',
        ("ab12-gw-dipped-i-mAOD-qualified", "2020-01-15 09:00", None, None),
    ),
    "hubeau": (
        "code_bss;urn_bss;date_mesure;timestamp_mesure;niveau_nappe_eau;mode_obtention;statut;qualification\n"
        "07X/F1;urn:1;2020-01-15;1579046400000;12.5;Valeur mesurée;Donnée brute;Correcte\n"
        "07X/F1;urn:1;2020-02-15;1581724800000;12.75;Valeur mesurée;Donnée brute;Correcte\n",
        ("07X/F1", "2020-01-15", None, None),
    ),
    "bavaria": (
        'Quelle:;"Landesamt"\nZeitbezug:;MEZ\nMessstellen-Name:;"Au 3"\nMessstellen-Nr.:;16005\n\n'
        'Datum;"Grundwasserstand [m ü. NN]";Prüfstatus\n2020-01-15;12,50;Geprueft\n2020-01-16;12,75;Geprueft\n',
        ("16005", "2020-01-15", "m", "head"),
    ),
    "austria": (
        "Messstelle:;Aue, Br 1\nHZB-Nummer:;300111\nExportzeitreihe:;Grundwasserstand,I,Mit,1,O,Z,0,,,\n"
        "Einheit:;[m ü.A.]\nWerte:\n01.01.2020 00:00:00;  12,50   ;\n15.01.2020 00:00:00;  12,75   ;\n"
        "01.02.2020 00:00:00;  Lücke   ;\n",
        ("Aue, Br 1", "2020-01-01", "m", "head"),
    ),
    "australia": (
        "#Station Name,Creek Bore\n#Station Number,GW0361\n#Parameter Type Name,Ground Water Level\n#Unit,m\n"
        "#Timestamp,Value,Quality Code,Interpolation Type\n"
        "2020-01-15T00:00:00.000+10:00,12.5,10,603\n2020-01-16T00:00:00.000+10:00,12.75,10,603\n",
        ("GW0361", "2020-01-15", "m", None),
    ),
    "spain": (
        "Cod. Piezómetro;Fecha;Profundidad del agua (m);Cota terreno (msnm)\n"
        "08.21;15/01/2020;12,5;300\n08.21;15/02/2020;12,75;300\n",
        ("08.21", "2020-01-15", "m", "depth"),
    ),
    "sweden": (
        "Område- och stationsnummer;Datum för mätning;Grundvattennivå (m ö.h.);Mätmetod\n"
        "4_7;2020-01-15;12.5;lod\n4_7;2020-02-15;12.75;lod\n",
        ("4_7", "2020-01-15", "m", "head"),
    ),
    "india": (
        "SlNo,Station,Agency,State,Latitude,Longitude,RL_MSL,Data Acquisition Time,Groundwater Level (meter)\n"
        "1,Rampur,CGWB,UP,28.1,79,180,15-01-2020 06:00,12.5\n2,Rampur,CGWB,UP,28.1,79,180,20-05-2020 06:00,12.75\n",
        ("Rampur", "2020-01-15 06:00", "m", None),
    ),
    "in-situ logger": (
        "Report Date:,3/20/2020\nSite,North Field\nDevice,Level TROLL 500\n\nLog Data:\nRecord Count,2\n\n"
        "Date and Time,Seconds,Pressure (PSI),Temperature (C),Level Depth To Water (ft)\n"
        "1/15/2020 1:00:00 PM,0,5.1,11.2,12.5\n1/15/2020 2:00:00 PM,3600,5.0,11.2,12.75\n",
        ("North Field", "2020-01-15 13:00", "ft", "depth"),
    ),
    "campbell logger": (
        '"TOA5","MW4","CR300","1234","CR300.Std.10","CPU:gw.CR300","5678","Hourly"\n'
        '"TIMESTAMP","RECORD","BattV_Min","Lvl_m_Avg","Temp_C_Avg"\n"TS","RN","Volts","m","Deg C"\n'
        '"","","Min","Avg","Avg"\n"2020-01-15 01:00:00",0,12.9,12.5,9.1\n"2020-01-15 02:00:00",1,12.8,12.75,9.1\n',
        ("file", "2020-01-15 01:00", "m", None),
    ),
    "lined up with spaces": (
        "Well     Date         Head (m)\nBH 1     2020-01-15   12.5\nBH 1     2020-02-15   12.75\n",
        ("BH 1", "2020-01-15", "m", "head"),
    ),
    "markdown": (
        "| well | date | level |\n|---|---|---|\n| A | 2020-01-15 | 12.5 |\n| A | 2020-02-15 | 12.75 |\n",
        ("A", "2020-01-15", None, None),
    ),
    "ds and y": ("unique_id,ds,y\nA,2020-01-15,12.5\nA,2020-02-15,12.75\n", ("A", "2020-01-15", None, None)),
    "full-width digits": (
        "date,level\n2020-01-15,１２．５\n2020-02-15,12.75\0\0\n",
        ("file", "2020-01-15", None, None),
    ),
    "wells in groups": (
        "Visit,Values,,\ndate,007,P 2,Mill\n2020-01-15,12.5,3,4\n2020-02-15,12.75,3.1,4.1\n",
        ("007", "2020-01-15", None, None),
    ),
    "time first": (
        "Date,Bore Level (m)\n09:00:00 15/01/2020,12.5\n09:00:00 16/01/2020,12.75\n",
        ("file", "2020-01-15 09:00", "m", None),
    ),
    "water years": ("Well,2009-10,2010-11\nA,12.5,12.75\n", ("A", "2009-01-01", None, None)),
    "days as columns": (
        f"Year,Month,{','.join(map(str, range(1, 32)))}\n2020,2,,12.5,12.75{',' * 28}\n2020,3{',13' * 31}\n",
        ("file", "2020-02-02", None, None),
    ),
    "an unknown language": (
        "Pvm;Putki;Pinta (m)\n15.1.2020;1;12,5\n15.2.2020;1;12,75\n",
        ("file", "2020-01-15", "m", None),
    ),
    "no header": ("2020-01-15,12.5\n2020-02-15,12.75\n", ("file", "2020-01-15", None, None)),
    "years by months": ("Year,Jan,Feb,Mar,Mean\n2020,12.5,12.75,,12.6\n", ("file", "2020-01-01", None, None)),
    "months as columns": ("Well,Lat,Jan-20,Feb-20\nA,24.1,12.5,12.75\n", ("A", "2020-01-01", None, None)),
    "seasons as columns": (
        "Well No,Pre-monsoon 2020 (m bgl),Post-monsoon 2020 (m bgl)\nW1,12.5,12.75\n",
        ("W1", "2020-05-01", "m", "depth"),
    ),
    "wells as columns": ("Date,P1 (m),P2 (m)\n2020-01-15,12.5,\n2020-02-15,12.75,3\n", ("P1", "2020-01-15", "m", None)),
    "a row for each quantity": (
        "site,date,parameter,value,unit\nA,2020-01-15,Water level,12.5,m\nA,2020-01-15,Temperature,9,deg C\n"
        "A,2020-02-15,Water level,12.75,m\n",
        ("A", "2020-01-15", "m", None),
    ),
    "merged cells": ("well,date,level\nA,2020-01-15,12.5\n,2020-02-15,12.75\n", ("A", "2020-01-15", None, None)),
    "serial dates": ("well,date,level\nA,43845,12.5\nA,43876,12.75\n", ("A", "2020-01-15", None, None)),
    "two-digit years": ("well,date,level\nA,15-Jan-68,12.5\nA,15-Jan-03,12.75\n", ("A", "1968-01-15", None, None)),
    "bengali": ("কূপ,তারিখ,গভীরতা (মিটার)\nক,১৫/০১/২০২০,১২.৫\nক,১৫/০২/২০২০,১২.৭৫\n", ("ক", "2020-01-15", "m", "depth")),
    "persian": (
        "نام چاه,تاریخ,عمق\nب,۱۳۹۸/۱۰/۲۵,۱۲٫۵\nب,۱۳۹۸/۱۱/۲۶,۱۲٫۷۵\n",
        ("ب", "2020-01-15", None, "depth"),
    ),
    "chinese": (
        "井号,日期,水位埋深(m)\n甲,2020年1月15日,12.5\n甲,2020年2月15日,12.75\n",
        ("甲", "2020-01-15", "m", "depth"),
    ),
    "russian": (
        "Скважина;Дата;Уровень, м\n5;15.01.2020;12,5\n5;15.02.2020;12,75\n",
        ("5", "2020-01-15", "m", None),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read_without_options(read, name):
    text, (well, first, unit, direction) = LAYOUTS[name]
    levels = read(text)
    found = rows(levels)
    assert found[0] == (well, pd.Timestamp(first), 12.5)
    assert found[1][::2] == (well, 12.75)
    assert (levels.unit, levels.direction) == (unit, direction)
    assert levels.unread.empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("well,date,level\nA,01/02/2020,1\nA,03/04/2020,2\n", "line 2.*--date-order"),
        ("well,date,level\nA,13/02/2020,1\nA,03/14/2020,2\n", "has the day first"),
        ("well,date,depth,head\nA,2020-01-01,1,9\nA,2020-02-01,2,8\n", "--level-column with one of: 'depth', 'head'"),
        ("date,rainfall (mm)\n2020-01-01,1\n2020-01-02,2\n", "cannot be a water level"),
        ("date,Pressure [kPa],Temperature\n2020-01-01,101,9\n2020-01-02,102,9\n", "compensated"),
        ("Rainfall at the airport\ndate,value\n2020-01-01,1\n2020-01-02,2\n", "not a water level"),
        ('well,date,level\nA,2020-01-01,"1,234"\nA,2020-02-01,"1,236"\n', "--decimal"),
        ("well,date,level\nA,2020-01-01,12,5\nA,2020-02-01,12,7\n", "line 2 has more cells"),
        ("well,date,level,unit\nA,2020-01-01,1,m\nB,2020-01-01,3,ft\n", "several units"),
        ('well,date,level\n"A,2020-01-01,1\nA,2020-02-01,2\n', "stray quote"),
        ("well,date,level\nA,soon,1\nA,later,2\n", "'soon' is not a date"),
        ("well,date,level\n", "no readings"),
        ("", "is empty"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=f"file.csv: .*{message}"):
        read(text)


def test_options_settle_what_the_file_does_not(read):
    text = 'بئر,when,depth,head\nبئر,01/02/2020,"1,234",9\nبئر,03/04/2020,"1,236",8\n'
    options = {"well_column": "بئر", "date_column": "when", "level_column": "Depth", "date_order": "mdy"}
    levels = read(text, saved_as="cp1256", encoding="cp1256", decimal=",", **options)
    assert rows(levels) == [("بئر", pd.Timestamp("2020-01-02"), 1.234), ("بئر", pd.Timestamp("2020-03-04"), 1.236)]


def test_the_hour_that_summer_time_repeats_keeps_its_order(read):
    levels = read("time,level\n2020-10-25T02:30+02:00,1\n2020-10-25T02:30+01:00,2\n2020-10-25T03:30+01:00,3\n")
    assert [(date.hour, level) for _, date, level in rows(levels)] == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize("year", ["20019", "2109", "1019", "1819"])
def test_a_mistyped_year_is_set_aside_and_never_stretches_the_calendar(read, year):
    good = "".join(f"A,2019-{month:02}-01,{month}\n" for month in range(1, 12))
    levels = read(f"well,date,level\n{good}A,{year}-12-01,12\n")
    assert set(levels.table["date"].dt.year) == {2019}
    assert levels.unread["reason"].str.startswith(f"line 13: '{year}-12-01'").tolist() == [True]


def test_words_in_place_of_levels(read):
    cells = ["5.1", "Dry", ">7.5", "n/a", "locked", "5.3"]
    levels = read("date,depth\n" + "".join(f"2020-0{month}-01,{cell}\n" for month, cell in enumerate(cells, 1)))
    assert levels.table["remark"].tolist() == [0, 1, 1, 0, 0, 0]
    assert levels.unread["reason"].tolist() == ["line 6: 'locked' is not a number"]
