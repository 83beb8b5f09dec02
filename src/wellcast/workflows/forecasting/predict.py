"""Forecast again from newer readings, without training."""

from dataclasses import replace

import pandas as pd

from wellcast.errors import InputError
from wellcast.io import attributes
from wellcast.io.columns import Layout
from wellcast.io.driver_roles import Roles
from wellcast.io.levels import Levels, Source, read_levels
from wellcast.io.names import respelt
from wellcast.records.network import Network
from wellcast.workflows.driving import read_driver_files
from wellcast.workflows.forecasting.decisions import sites_for
from wellcast.workflows.forecasting.forecast import prepare
from wellcast.workflows.forecasting.result import PREDICTION_FILES, Forecast, Given
from wellcast.workflows.forecasting.stored import StoredModel
from wellcast.workflows.reading import Overrules, check_out, overruled
from wellcast.workflows.result import Folder


def predict(
    stored: StoredModel,
    levels: Source,
    *,
    out: Folder | None = None,
    overrules: Overrules | None = None,
    drivers: "Source | None" = None,
    role: Roles | None = None,
    sites: attributes.Source | None = None,
    threshold: float | str | None = None,
    group: str | None = None,
    verbose: bool = False,
    **layout: str | None,
) -> Forecast:
    """Forecast from the end of `levels` with the models, weights and horizon of an earlier forecast.

    Args:
        levels: The whole record, or only the new readings: the stored ones supply the rest.
        overrules: More decisions on readings; those given in training still hold.
        drivers: Whole or only the new ones, for a model that was trained with drivers.
        out, role, sites, threshold, group, verbose, layout: As for `forecast`.
    """
    check_out(out, PREDICTION_FILES, levels, drivers, sites, overrules)
    forecaster, convention = stored.forecaster, stored.convention
    read = read_levels(levels, Layout(**layout))
    for kind in ("unit", "direction"):
        if len({getattr(read, kind), getattr(convention, kind)} - {None}) > 1:
            raise InputError(
                f"{read.name}: its {kind} is '{getattr(read, kind)}', but the model's is "
                f"'{getattr(convention, kind)}'. Convert the levels, or correct the heading."
            )
    network, known = _joined(forecaster.network, read), forecaster.network.drivers
    cleaning = overruled(forecaster.settings.cleaning, overrules, network, Layout(**layout))
    forecaster = replace(forecaster, settings=replace(forecaster.settings, cleaning=cleaning))
    if drivers is not None and not known:
        raise InputError("The model was trained without drivers. Leave out --drivers, or run `forecast` with them.")
    files = (
        None if drivers is None else read_driver_files(drivers, network.wells, role, Layout(**layout), verbose, known)
    )
    network = replace(network, drivers=known.updated(files.series) if known and files else known)
    places = sites_for(sites, threshold, group, network, convention.direction, Layout(**layout))
    history, flags = prepare(read, network, convention, forecaster.settings, verbose)
    outlook = forecaster.forecast(history, network.drivers)
    result = Forecast(
        "predict",
        Given(read, convention, network, files, places, flags),
        history,
        outlook,
        forecaster.expected_last(network),
    )
    return result._saved_in(out)


def _joined(stored: Network, read: Levels) -> Network:
    """From its first date for a well on, the new file replaces the stored readings, so corrections count."""
    newer, earlier = read.table, stored.table()
    if "well" not in read.columns and len(stored.wells) == 1:
        newer = newer.assign(well=stored.wells[0])  # a lone well is named after its file, and that name changes
    spelling = respelt(names := newer["well"].unique(), stored.wells)
    newer = newer.assign(well=newer["well"].map({name: spelling.get(name, name) for name in names}))
    if not newer["well"].isin(stored.wells).any() and "well" not in read.columns:
        raise InputError(f"{read.name}: has no well column, and the model holds several wells. Add one.")
    last = newer.dropna(subset="level")["date"].max()
    if stored.calendar.index(last.to_numpy()) < stored.end:
        raise InputError(
            f"{read.name}: ends on {last:%Y-%m-%d}, before the readings that the model was trained on. "
            "Give newer readings, or run `forecast` on this file."
        )
    replaced = earlier["date"] >= newer.groupby("well")["date"].min().reindex(earlier["well"]).to_numpy()
    return Network.from_table(pd.concat([earlier[~replaced], newer]), stored.calendar)
