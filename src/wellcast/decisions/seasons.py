"""A well's record by year and season, and the Standardised Groundwater Index (Bloomfield and Marchant, 2013)."""

import numpy as np
from scipy.special import ndtri

from wellcast.arrays import Floats, Ints, ratio
from wellcast.records.calendar import Calendar

_FEWEST_YEARS = 5


def seasons_of(calendar: Calendar, steps: Ints) -> tuple[Ints, int]:
    """Each step's season, counted on through the years, and the seasons in a year: months, or longer steps."""
    if calendar.step.season <= 12:
        return steps, calendar.step.season
    return calendar.dates(steps).astype("datetime64[M]").astype(int), 12


def by_season(levels: Floats, seasons: Ints, count: int) -> Floats:
    """(well, step) to the means by (well, year, season); a season's place is its number modulo `count`."""
    places, starts = np.unique(seasons - seasons[0] // count * count, return_index=True)
    table = np.full((len(levels), -(-(places[-1] + 1) // count) * count), np.nan)
    sums, counts = (np.add.reduceat(part, starts, axis=1) for part in (np.nan_to_num(levels), ~np.isnan(levels) * 1))
    table[:, places] = ratio(sums, counts)
    return table.reshape(len(levels), -1, count)


def standardised_index(record: Floats, levels: Floats, seasons: Ints, among: bool) -> Floats:
    """The normal score of each (well, time) level among that season's years in the (well, year, season) record.

    `seasons` is (well, time). `among` says whether the levels are part of the record already.

    >>> record = np.arange(5.0).reshape(1, 5, 1)
    >>> standardised_index(record, np.array([[0.0, 2.0]]), np.zeros((1, 2), int), True).round(2)
    array([[-1.28,  0.  ]])
    """
    rows, (below, equal, years) = np.arange(len(record))[:, None], np.zeros((3, *levels.shape))
    for year in record.swapaxes(0, 1):
        then = year[rows, seasons % record.shape[-1]]
        below, equal, years = below + (then < levels), equal + (then == levels), years + ~np.isnan(then)
    share = ratio(below + (equal + (not among)) / 2, years + (not among))
    return np.where((years >= _FEWEST_YEARS) & ~np.isnan(levels), ndtri(share), np.nan)
