"""How every command reads drivers, and keeps them in a store."""

import sys
from typing import Any

from wellcast.errors import InputError
from wellcast.io.columns import Layout
from wellcast.io.driver_roles import Roles, parse_roles
from wellcast.io.drivers import DriverFiles, read_drivers
from wellcast.io.sources import Source
from wellcast.records.drivers import Drivers, Series
from wellcast.workflows.storing import calendar_from, calendar_tree, fields_of


def read_driver_files(
    source: Source,
    wells: tuple[str, ...],
    role: Roles | None,
    layout: Layout,
    verbose: bool,
    earlier: Drivers | None = None,
) -> DriverFiles:
    files = read_drivers(source, wells, parse_roles(role), layout, earlier.series if earlier else ())
    if verbose:
        print(files.understood, file=sys.stderr)
    return files


def checked_latitude(latitude: float | None) -> float | None:
    if latitude is not None and not -90 <= latitude <= 90:
        raise InputError("--latitude must be in degrees, from -90 (south) to 90 (north).")
    return latitude and float(latitude)


def drivers_tree(drivers: Drivers) -> dict[str, Any]:
    return fields_of(drivers) | {
        "calendar": calendar_tree(drivers.calendar),
        "series": list(map(fields_of, drivers.series)),
    }


def drivers_from(tree: dict[str, Any]) -> Drivers:
    series = tuple(Series(**each) for each in tree["series"])
    return Drivers(calendar_from(tree["calendar"]), series, tree["latitude"], tree["bridge_all"])
