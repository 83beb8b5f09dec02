"""Potential evaporation from temperature (Oudin et al., 2005)."""

import numpy as np

from wellcast.arrays import Floats

_MEAN_RADIATION = 28.0  # MJ a square metre and day, at about 42 degrees
_LATENT_HEAT = 2.45  # MJ a kilogram


def oudin(temperature: Floats, year_share: Floats, latitude: float | None) -> Floats:
    """In mm a day. Without a latitude the radiation is held level, and the model fits its season."""
    radiation = _MEAN_RADIATION if latitude is None else top_of_atmosphere(year_share, latitude)
    return radiation / _LATENT_HEAT * np.maximum(temperature + 5, 0) / 100


def top_of_atmosphere(year_share: Floats, latitude: float) -> Floats:
    """Radiation in MJ a square metre and day, by equations 21 to 25 of FAO Irrigation and Drainage Paper 56.

    >>> top_of_atmosphere(np.array([246 / 365]), -20).round(1)  # the paper's example 8
    array([32.2])
    """
    angle, place = 2 * np.pi * year_share, np.radians(latitude)
    declination = 0.409 * np.sin(angle - 1.39)
    sunset = np.arccos(np.clip(-np.tan(place) * np.tan(declination), -1, 1))
    height = sunset * np.sin(place) * np.sin(declination) + np.cos(place) * np.cos(declination) * np.sin(sunset)
    return 24 * 60 / np.pi * 0.082 * (1 + 0.033 * np.cos(angle)) * height
