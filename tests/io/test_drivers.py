import numpy as np
import pandas as pd
import pytest
from examples import weather
from hypothesis import given
from hypothesis import strategies as st

from wellcast import InputError
from wellcast.io.columns import Layout
from wellcast.io.driver_roles import parse_roles
from wellcast.io.drivers import read_drivers
from wellcast.records.calendar import find_calendar
from wellcast.records.drivers import Drivers
from wellcast.records.steps import STEPS

DAILY = weather("2000", "2004", "D")


def read(table, role=None, wells=("A",), earlier=()):
    return read_drivers(table, wells, parse_roles(role), Layout(), earlier)


def forcing(table, role=None, well="A", wells=("A",)):
    drivers = Drivers.on_own_calendar(read(table, role, wells).series)
    return drivers.forcing(well, *drivers.span(well))


def test_a_clean_table_is_read_as_it_stands():
    found = forcing(DAILY)
    assert found.roles == ("rain", "evaporation", "pumping")
    assert (found.dates == DAILY["date"]).all()
    assert found.values == pytest.approx(DAILY.drop(columns="date").to_numpy())
    assert not found.guessed.any()


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.assign(rain=t["rain"] / 1000, evaporation=t["evaporation"] / 1000),
        lambda t: t.assign(rain=t["rain"] / 25.4).rename(columns={"rain": "Precipitation (in)"}),
        lambda t: t.assign(pumping=-t["pumping"], evaporation=-t["evaporation"]),
        lambda t: t.assign(date=t["date"] + pd.Timedelta(hours=9)).sample(frac=1, random_state=0),
        lambda t: t.assign(well="ALL", level=np.arange(len(t)), year=t["date"].dt.year),
        lambda t: pd.concat([t, t]),
    ],
    ids=["metres", "inches", "negative", "times of day", "levels beside them", "repeated rows"],
)
def test_other_conventions_give_the_same_forcing(change):
    assert forcing(change(DAILY)).values == pytest.approx(forcing(DAILY).values)


def test_a_spreadsheets_export_gives_the_same_forcing(tmp_path):
    text = DAILY.rename(columns=str.upper).to_csv(sep=";", decimal=",", index=False, date_format="%d.%m.%Y")
    (tmp_path / "drivers.csv").write_text(f"Weather and abstraction\n\n{text}\n")
    assert forcing(tmp_path / "drivers.csv").values == pytest.approx(forcing(DAILY).values)


def test_hours_add_up_for_rain_and_average_for_pumping():
    hourly = pd.DataFrame({"date": pd.date_range("2000", periods=72, freq="h"), "rain": 0.5, "pumping": 40.0})
    assert forcing(hourly).values.tolist() == [[12, 40]] * 3


@given(st.sampled_from(["weekly", "twice-monthly", "monthly", "quarterly"]), st.sampled_from(["D", "W", "ME"]))
def test_rain_is_conserved_on_any_calendar(step, freq):
    given_rain = DAILY.set_index("date")["rain"].resample(freq).sum()
    calendar = find_calendar(np.zeros(len(DAILY), int), DAILY["date"].to_numpy(), STEPS[step])
    start, end = calendar.index(np.array(["2000-07-01", "2003-06-01"], "datetime64[D]"))
    found = Drivers(calendar, read(given_rain).series).forcing("A", start, end)
    fallen = np.interp(
        calendar.dates([start - 1, end]).astype(int),
        given_rain.index.to_numpy("datetime64[D]").astype(int),
        given_rain.cumsum(),
    )
    assert found.values.sum() * calendar.step.days == pytest.approx(fallen[1] - fallen[0])


def test_monthly_pumping_holds_through_its_month_as_a_rate_or_a_total():
    month = DAILY["date"].dt.month * 100.0
    table = DAILY.assign(pumping=month.where(DAILY["date"].dt.is_month_end))
    assert forcing(table).of("pumping")[31:, 0] == pytest.approx(month[31:])
    totals = table.assign(pumping=table["pumping"] * DAILY["date"].dt.day)
    assert forcing(totals, "pumping-total=pumping").of("pumping")[31:, 0] == pytest.approx(month[31:])


def test_pumping_goes_on_before_and_after_its_record():
    pumping = forcing(DAILY.assign(pumping=DAILY["pumping"].where(DAILY["date"].dt.year.isin([2001, 2002])))).of(
        "pumping"
    )
    assert pumping[1:366] == pytest.approx(pumping[366:731])
    assert pumping[-90:] == pytest.approx(pumping[-455:-365])


def test_pumping_that_has_just_been_halved_stays_halved():
    steady = DAILY.assign(pumping=np.select([DAILY.index < 1000, DAILY.index < 1100], [800, 400], np.nan))
    assert forcing(steady).of("pumping")[1100:1250] == pytest.approx(400, rel=0.1)


def test_a_gauges_gap_is_filled_from_another_and_a_common_gap_is_marked():
    table = DAILY[["date"]].assign(rain_hill=2 * DAILY["rain"], rain_vale=DAILY["rain"])
    table.loc[100:300, "rain_hill"] = -9999
    table.loc[700:720, ["rain_hill", "rain_vale"]] = np.nan
    found = forcing(table)
    assert found.values[100:301, 0] == pytest.approx(2 * DAILY["rain"][100:301])
    assert np.flatnonzero(found.guessed).tolist() == list(range(700, 721))
    assert found.values[700:721, 1].mean() == pytest.approx(DAILY["rain"].mean(), rel=0.5)


def test_a_list_of_wet_days_has_dry_days_between():
    rain = DAILY[["date"]].assign(rain=DAILY["rain"].where(DAILY["rain"] > 0.2, 0))
    wet = rain[rain["rain"] > 0]
    assert forcing(wet).values[:, 0] == pytest.approx(rain["rain"].loc[wet.index[0] : wet.index[-1]])


def test_runs_of_zero_temperature_are_gaps_and_kelvin_is_converted():
    temperature = 15 - 8 * np.cos(2 * np.pi * DAILY["date"].dt.day_of_year / 365)
    broken = DAILY.assign(T=temperature.mask(DAILY["date"].between("2001-06", "2001-09"), 0))
    for table in (broken, DAILY.assign(T=temperature + 273.15)):
        assert forcing(table).of("temperature")[:, 0] == pytest.approx(temperature, abs=0.3)


WARMTH = (10 - 8 * np.cos(2 * np.pi * DAILY["date"].dt.day_of_year / 365)).round(1)
TENTHS = pd.DataFrame({"date": DAILY["date"], "TG": 10 * WARMTH, "RH": 10 * DAILY["rain"], "DR": DAILY["rain"]})
TENTHS = TENTHS.round({"TG": 0, "RH": 0})


def test_a_legend_gives_roles_and_tenths(tmp_path):
    legend = [
        "TG = Daily mean temperature (in 0.1 degrees Celsius)",
        "RH = Daily precipitation amount (in 0.1 mm) (-1 for <0.05 mm)",
        "DR = Precipitation duration (in 0.1 hour)",
    ]
    text = TENTHS.replace({"RH": {0: -1}}).to_csv(index=False)
    (path := tmp_path / "station.txt").write_text("\n".join([*legend, "", text]))
    found = forcing(path)
    assert found.roles == ("temperature", "rain", "other")
    assert found.values[:, :2] == pytest.approx(np.column_stack([WARMTH, DAILY["rain"]]), abs=0.051)


def test_unstated_tenths_are_found_or_asked_about():
    assert forcing(TENTHS[["date", "TG"]]).values[:, 0] == pytest.approx(WARMTH)
    with pytest.raises(InputError, match="millimetres or tenths"):
        read(TENTHS, "rain=RH")
    named = TENTHS[["date", "RH"]].rename(columns={"RH": "rain_0.1mm"})
    assert forcing(named).values[:, 0] == pytest.approx(DAILY["rain"], abs=0.051)
    assert "No column is taken for rain" in read(TENTHS).understood


def test_whole_numbers_that_could_be_kelvin_or_tenths_need_their_unit():
    kelvin = (WARMTH + 273.15).round()
    with pytest.raises(InputError, match="kelvin or tenths"):
        read(DAILY[["date"]].assign(T=kelvin))
    for heading, celsius in (("T (K)", kelvin - 273.15), ("T (0.1 C)", kelvin / 10)):
        assert forcing(DAILY[["date"]].assign(**{heading: kelvin})).values[:, 0] == pytest.approx(celsius)


def test_a_legend_can_make_rain_a_daily_rate(tmp_path):
    table = pd.DataFrame({"date": pd.date_range("2000-01-02", periods=60, freq="W"), "N1": 2.0})
    (path := tmp_path / "station.txt").write_text("N1 = Mean precipitation (mm/day)\n\n" + table.to_csv(index=False))
    assert forcing(path).of("rain") == pytest.approx(2)


@pytest.mark.parametrize("spelt", [1.8 * WARMTH + 32, (10 * WARMTH).round(), WARMTH + 273.15, WARMTH])
def test_a_later_winter_keeps_the_temperatures_unit(spelt):
    table = DAILY[["date"]].assign(T=spelt)
    (later,) = read(table.tail(20), earlier=read(table[:-20]).series).series
    assert later.values == pytest.approx(WARMTH[-20:])


def test_wells_share_drivers_or_have_their_own():
    table = pd.concat([DAILY.drop(columns="pumping").assign(well=""), DAILY[["date", "pumping"]].assign(well="b")])
    assert [forcing(table, well=well, wells=("A", "B")).roles[-1] for well in "AB"] == ["evaporation", "pumping"]


def test_a_role_can_be_named():
    table = DAILY.rename(columns={"rain": "N", "pumping": "Q"})
    assert forcing(table).roles == ("other", "evaporation", "other")
    assert forcing(table, {"rain": "n", "pumping": "Q"}).roles == ("rain", "evaporation", "pumping")


def test_a_few_later_weeks_keep_the_earlier_unit_and_name():
    metres = DAILY.assign(rain=DAILY["rain"] / 1000)
    earlier = read(metres[:1400].rename(columns={"rain": "N"}), "rain=N")
    joined = Drivers.on_own_calendar(earlier.series).updated(read(metres[1400:], earlier=earlier.series).series)
    assert joined.forcing("A", *joined.span("A")).values == pytest.approx(forcing(DAILY).values)


def test_unknown_weather_replays_past_years():
    drivers = Drivers.on_own_calendar(read(DAILY).series)
    first, last = drivers.span("A")
    futures = drivers.futures("A", first, last + 365, None, draws=12)
    yearly = DAILY.groupby(DAILY["date"].dt.year)["rain"].sum()
    assert [future.of("rain")[-365:].sum() for future in futures] == pytest.approx(yearly[:0:-1].tolist(), rel=0.04)


@pytest.mark.parametrize(
    ("table", "role", "message"),
    [
        (DAILY.assign(rain=DAILY["rain"] / 1000).rename(columns={"rain": "rain_mm"}), None, "'rain_mm' comes to 0.75"),
        (DAILY, "rain=rr", "no column named 'rr'"),
        (DAILY, "rian=rain", "Did you mean 'rain'"),
        (DAILY.assign(well=["X", "Y", "Z"] * 487), None, "names none of the wells"),
        (DAILY[["date"]].assign(remark="x"), None, "holds no drivers"),
        (DAILY.drop(columns="date"), None, "--role date=COLUMN"),
    ],
)
def test_what_cannot_be_right_is_refused_by_name(table, role, message):
    with pytest.raises(InputError, match=message):
        read(table, role)


def test_a_typographic_minus_in_utf8_is_a_minus(tmp_path):
    table = DAILY[:50].assign(temperature=np.random.default_rng(0).normal(0, 5, 50).round(1).astype(str))
    typeset = table.assign(temperature=table["temperature"].str.replace("-", "\u2212"))
    typeset.to_csv(tmp_path / "drivers.csv", index=False, encoding="utf-8")
    assert forcing(tmp_path / "drivers.csv").of("temperature")[:, 0] == pytest.approx(
        table["temperature"].astype(float)
    )
