"""Faults put into made-up records are found, and what real wells do is left alone."""

import numpy as np
import pandas as pd
import pytest
from examples import readings

from wellcast.records.cleaning import Cleaning, clean, examine
from wellcast.records.flags import flag_readings
from wellcast.records.network import Network, Remark

MONTH = np.arange(144)


def flagged(table, **settings):
    """Flag to the rows that have it."""
    network, cleaning = Network.from_table(table), Cleaning(**settings)
    flags = flag_readings(network, cleaning, examine(network, cleaning))
    return {flag: sorted(rows.index) for flag, rows in flags.groupby("flag")}


def history(table, **settings):
    return clean(Network.from_table(table), Cleaning(**settings))


def changed(rows, change, **shape):
    table = readings(wells=1, **shape)
    table.loc[rows, "level"] = change(table.loc[rows, "level"])
    return table


@pytest.mark.parametrize(
    ("rows", "change", "flag"),
    [
        ([70], lambda level: level + 3, "spike"),
        ([70, 71], lambda level: level - 9, "spike"),
        ([143], lambda level: level + 9, "spike"),
        ([70], lambda level: level * 10, "decimal-slip"),
        ([70], lambda level: level / 10, "decimal-slip"),
        ([70, 71, 72], lambda level: -level, "flipped-sign"),
        ([70, 71, 72, 73], lambda level: level + 20, "offset"),
        (list(range(70, 90)), lambda level: 0, "missing-code"),
    ],
)
def test_a_fault_is_flagged_and_leaves_no_trace(rows, change, flag):
    table = changed(rows, change)
    assert flagged(table) == {flag: rows}
    assert np.nanmax(np.abs(history(table).levels[0] - readings(wells=1)["level"])) < 0.6


def test_a_flat_line_keeps_its_first_reading():
    assert flagged(changed(range(70, 85), lambda level: level.iloc[0])) == {"flat-line": list(range(71, 85))}


@pytest.mark.parametrize("at", [5, 70, 138, 142])
@pytest.mark.parametrize("size", [-9, 30])
def test_earlier_readings_move_to_the_new_datum(at, size):
    table = changed(range(at, 144), lambda level: level + size)
    assert flagged(table) == {"datum-shift": [at]}
    np.testing.assert_allclose(history(table).levels[0], readings(wells=1)["level"] + size, atol=0.4)


def test_a_shift_hidden_in_a_long_gap_is_told_from_steady_depletion():
    gap = range(50, 90)
    assert flagged(changed(range(90, 144), lambda level: level + 60).drop(gap)) == {"datum-shift": [50]}
    assert flagged(readings(wells=1, trend=-3).drop(gap)) == {}


def test_a_level_that_is_found_where_it_was_left_has_not_shifted():
    table = readings(wells=1, trend=-5, swing=0.1)
    table.loc[92:, "level"] += table["level"][69] - table["level"][92]
    assert flagged(table.drop(range(70, 92))) == {}


def test_a_shift_does_not_hide_a_wild_last_reading():
    table = changed(range(70, 144), lambda level: level + 20)
    table.loc[143, "level"] += 9
    assert flagged(table) == {"datum-shift": [70], "spike": [143]}


@pytest.mark.parametrize(
    "event",
    [
        pytest.param(-6 * np.exp(-(((MONTH - 70) / 9) ** 2)), id="drought"),
        pytest.param(8 * (MONTH >= 70) * np.exp((70 - MONTH) / 4), id="sharp recharge"),
        pytest.param(6 * (MONTH >= 141) * np.exp((141 - MONTH) / 4), id="recharge just before the end"),
        pytest.param(15 * np.exp(-((MONTH + 5) % 12) / 3), id="monsoon"),
        pytest.param(-0.1 * MONTH + 6 * (MONTH >= 100), id="a wet year that refills a depleted aquifer"),
        pytest.param(-0.3 * MONTH, id="depletion"),
        pytest.param(-2.5 * np.log1p(np.maximum(MONTH - 70, 0)), id="drawdown"),
        pytest.param(-6.0 * np.isin(MONTH % 12, (2, 3, 4)), id="seasonal pumping"),
        pytest.param(-6.0 * (MONTH % 12 == 3), id="one month of pumping a year"),
    ],
)
def test_real_events_are_kept(event):
    assert flagged(changed(MONTH, lambda level: level + event)) == {}


def test_a_level_that_wavers_between_two_coarse_marks_is_kept():
    table = readings(wells=1, steps=1500, freq="D", noise=0.004, datum=2, swing=0.3)
    table.loc[:999, "level"] = table["level"].round(1)
    assert flagged(table.drop(range(1000, 1400))).get("spike", []) == []


def test_water_that_stands_at_the_ground_every_winter_is_real():
    assert flagged(changed(MONTH, lambda level: level.clip(lower=0), datum=0.2, trend=0)) == {}


@pytest.mark.parametrize(("steps", "freq"), [(14, "MS"), (40, "QS"), (144, "MS"), (300, "W")])
def test_plain_noise_is_seldom_flagged(steps, freq):
    table = readings(wells=100, steps=steps, freq=freq, noise=0.3, swing=0.3)
    assert sum(map(len, flagged(table).values())) < 0.002 * len(table)


def test_conflicting_readings_are_flagged_and_exact_repeats_are_not():
    table = readings(wells=1)
    again = pd.concat([table, table.loc[[10]], table.loc[[70]].assign(level=table["level"][70] + 0.2)])
    assert flagged(again) == {"conflict": [70, 71]}
    assert history(again).levels[0, 70] == pytest.approx(table["level"][70] + 0.1)


@pytest.mark.parametrize("difference", [0, 2.5])
def test_wells_that_copy_one_another(difference):
    table = readings(wells=3)
    table.loc[288 + 60 : 288 + 99, "level"] = table.loc[60:99, "level"].to_numpy() + difference
    assert flagged(table)["copy"] == [60, 288 + 60]


def test_a_logger_spike_within_one_day():
    assert flagged(changed([500], lambda level: level + 1, steps=1000, freq="h", noise=0.003)) == {"spike": [500]}


def test_a_day_of_pumping_is_kept_and_a_day_out_of_the_water_is_not():
    day, shape = np.arange(480, 504), {"steps": 1000, "freq": "h", "noise": 0.003}
    assert flagged(changed(day, lambda level: level - 3 * np.sin(np.linspace(0, np.pi, 24)), **shape)) == {}
    assert flagged(changed(day, lambda level: level - 3, **shape)) == {"spike": list(day)}


def test_one_well_of_negative_depths_is_pointed_out():
    table = readings(wells=3)
    table.loc[144:287, "level"] *= -1
    assert flagged(table, direction="depth") == {"negative-depth": [144]}


@pytest.mark.parametrize(("direction", "sign"), [("depth", 1), ("head", -1), (None, 1), (None, -1)])
def test_a_dry_well_lies_at_or_beyond_its_driest_level(direction, sign):
    table = readings(wells=1, trend=0.5 * sign)
    dry = sign * (table["level"] - 50) > 4.6
    bottom = (sign * table["level"][~dry]).cummax().reindex(table.index).ffill()
    table = table.assign(level=table["level"].mask(dry), remark=dry * Remark.DRY)
    assert flagged(table, direction=direction) == {"dry": list(table.index[dry])}
    assert (sign * history(table, direction=direction).levels[0][dry] >= bottom[dry] - 1e-9).all()


def test_zeros_after_a_record_depth_suggest_a_dry_well():
    assert flagged(changed(range(136, 144), lambda level: 0, trend=1), direction="depth") == {"dry": [*range(136, 144)]}
