"""The plane on which distances are measured and the map is drawn."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pyproj import CRS, Transformer
from pyproj.exceptions import CRSError

from wellcast.arrays import Floats
from wellcast.errors import InputError

WGS84 = CRS.from_epsg(4326)
_UTM_WIDTH = 12  # degrees of longitude over which one zone keeps distances within 1%


def parse_crs(name: str | int) -> CRS:
    try:
        crs = CRS.from_user_input(name).to_2d()
    except CRSError:
        crs = None
    if crs is None or not (crs.is_geographic or crs.is_projected):
        raise InputError(f"--crs '{name}' is not a known system of map coordinates. Give a code such as EPSG:32645.")
    return crs


def transform(places: Floats, source: Any, target: Any) -> Floats:
    """Easting or longitude comes first, whatever the system's own order. Without both systems nothing moves."""
    if source is None or target is None or source == target:
        return places
    return np.column_stack(Transformer.from_crs(source, target, always_xy=True).transform(*places.T.copy()))


def middle(degrees: Floats) -> Floats:
    """The median longitude and latitude, also of a network that straddles the 180th meridian."""
    lon, lat = degrees.T
    near = np.degrees(np.angle(np.exp(1j * np.radians(lon)).sum()))
    return np.array([(near + np.median(wrapped(lon - near)) + 180) % 360 - 180, np.median(lat)])


def wrapped(longitude: Floats) -> Floats:
    return (longitude + 180) % 360 - 180


@dataclass(frozen=True)
class Plane:
    """`given` is the system of the user's coordinates and `crs` that of the map. Plain x, y have neither."""

    given: CRS | None = None
    crs: CRS | None = None

    @classmethod
    def around(cls, positions: Floats, given: CRS | None, wanted: CRS | None = None) -> Self:
        """A projected system is kept. Degrees go to the `wanted` one, or their UTM zone, or one centred on them."""
        if given is None or given.is_projected:
            return cls(given, given)
        if wanted is not None and wanted.is_projected:
            return cls(given, wanted)
        degrees = transform(positions, given, WGS84)
        lon, lat = middle(degrees)
        if np.ptp(wrapped(degrees[:, 0] - lon)) <= _UTM_WIDTH and abs(lat) < 80:
            return cls(given, CRS.from_epsg((32601 if lat >= 0 else 32701) + int((lon + 180) // 6) % 60))
        return cls(given, CRS(proj="aeqd", lon_0=round(lon, 1), lat_0=round(lat, 1), datum="WGS84"))

    def project(self, positions: Floats) -> Floats:
        return transform(positions, self.given, self.crs)

    def as_given(self, places: Floats) -> Floats:
        return transform(places[:, :2], self.crs, self.given)

    @property
    def kilometres(self) -> float | None:
        """The length of one unit of the plane."""
        return self.crs.axis_info[0].unit_conversion_factor / 1000 if self.crs else None

    @property
    def name(self) -> str:
        if self.crs is None:
            return "plain x, y with no coordinate system"
        return "an equidistant projection centred on the wells" if self.crs.name == "unknown" else self.crs.name

    def length(self, distance: float) -> str:
        """
        >>> Plane(crs=CRS.from_epsg(32645)).length(2345), Plane().length(2345)
        ('2.35 km', '2,350 units')
        """
        amount, unit = (distance * self.kilometres, "km") if self.kilometres else (distance, "units")
        return f"{float(f'{amount * (1 + 1e-9):.3g}'):,.12g} {unit}"
