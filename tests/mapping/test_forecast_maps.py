import numpy as np
import pandas as pd
import pytest
import rasterio
from surveys import head, survey

import wellcast

QUICK = {"models": "ordinary", "cells": 30}
WELLS = survey(30)


def fall(lon):
    """Metres a year: none in the west, and one in the east."""
    return 2 * (lon - 89)


@pytest.fixture(scope="module")
def forecast():
    """Ten years to December 2009; a third of the wells were last read a year earlier."""
    table = WELLS.merge(pd.DataFrame({"date": pd.date_range("2000-01-01", "2009-12-01", freq="MS")}), how="cross")
    years, noise = (table["date"] - table["date"].max()).dt.days / 365.25, np.random.default_rng(0).normal(size=3600)
    table["level"] = head(table["lon"], table["lat"]) - fall(table["lon"]) * years + 0.03 * noise
    table = table.loc[(table["well"] >= "010") | (years < -1), ["well", "date", "level"]]
    return wellcast.forecast(table, horizon="2y", models="trend-season", direction="head")


def test_the_change_is_counted_from_today_also_at_wells_that_were_not_read_lately(forecast, tmp_path, open_report):
    forecast.save(tmp_path / "forecast")
    positions = WELLS.assign(well=WELLS["well"].astype(int)).iloc[1:]  # as a spreadsheet leaves the names
    result = wellcast.map(positions, forecast=tmp_path / "forecast", out=tmp_path / "map", **QUICK)
    used, grid = result.wells.query("status == 'used'"), result.grid
    np.testing.assert_allclose(used["change"], -2 * fall(used["lon"]), atol=0.3)
    assert (grid["change"] + 2 * fall(grid["lon"])).abs().median() < 0.2
    assert result.wells["reason"].iloc[-1] == "it has a forecast but no position"
    assert "the water table falls by" in repr(result)
    with rasterio.open(tmp_path / "map" / "change.tif") as raster:
        assert np.nanmean(raster.read(1)) == pytest.approx(grid["change"].mean(), rel=1e-4)
    open_report(tmp_path / "map" / "report.html").wait_for_selector("#change-surface .hm image")


def test_the_map_is_no_surer_than_the_forecast_at_a_well(forecast):
    said = wellcast.map(WELLS, forecast=forecast, date="2011-06-10", at=WELLS, **QUICK).predictions
    wells = forecast.forecast.query("lead == 18")
    np.testing.assert_allclose(said["level"], wells["level"], atol=0.4)
    for prefix in ("", "change_"):
        width = said[f"{prefix}upper_95"] - said[f"{prefix}lower_95"]
        assert (width.to_numpy() >= wells["upper_95"] - wells["lower_95"]).all()


def test_a_date_past_the_horizon_other_names_and_the_forecasts_own_folder_are_refused(forecast, tmp_path):
    forecast.save(tmp_path)
    with pytest.raises(wellcast.InputError, match="from 2010-01-01 to 2011-12-01"):
        wellcast.map(WELLS, forecast=forecast, date="2030-01-01")
    with pytest.raises(wellcast.InputError, match="none of its wells"):
        wellcast.map(WELLS.assign(well="W" + WELLS["well"]), forecast=forecast)
    with pytest.raises(wellcast.InputError, match="holds a forecast"):
        wellcast.map(WELLS, forecast=tmp_path, out=tmp_path)
