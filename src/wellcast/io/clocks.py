"""Times of day and their zones."""

import re

import numpy as np
import pandas as pd

from wellcast.arrays import Floats
from wellcast.io.text import Column, by_spelling

_DAY_AND_CLOCK = (
    r"^(?P<day>.*?[^T\s,_-])(?:[T\s,_-]+(?P<clock>\d\d?[:h]\d\d.*|\d\d? ?[APap][Mm])|\s+(?P<dots>\d\d?\.\d\d\.00))?$"
)
_CLOCK_FIRST = r"^(\d\d?:\d\d(?::\d\d)?)[ _]+(\d+[-/.].+)$"
_CLOCK = re.compile(
    r"(?:\S*[T ])??(\d\d?)(?:[:h.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?)?\s*(?:([ap])\.?m\.?)?"
    r"\s*([a-z]{1,5})?\s*(?:([+-])(\d\d?):?(\d\d)?)?",
    re.IGNORECASE,
)


def split_clock(spellings: Column) -> tuple[Column, Column]:
    """The day and the time of day in each spelling. Arrow does it, as a logger gives millions of them."""
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = pc.replace_substring_regex(pa.array(spellings.to_numpy(object), pa.string()), _CLOCK_FIRST, r"\2 \1")
    parts = pc.extract_regex(texts, _DAY_AND_CLOCK).flatten()
    day, clock = (
        pd.Series(part.fill_null("").to_pandas().to_numpy(object), spellings.index, dtype=object)
        for part in (parts[0], pc.binary_join_element_wise(parts[1], parts[2], ""))
    )
    return day, clock


def read_clock(clocks: Column) -> tuple[Floats, Floats]:
    """Seconds from midnight, and seconds ahead of UTC; NaN for what is not given."""

    def parse(spellings: Column) -> "pd.Series[complex]":
        return pd.Series([complex(*_clock(spelling)) for spelling in spellings.tolist()], dtype=complex)

    both = by_spelling(clocks, parse).to_numpy()
    return both.real, both.imag


def _clock(spelling: str) -> tuple[float, float]:
    if re.fullmatch(r"0[.,]\d{3,}|0[.,](25|5|75)", spelling):  # a spreadsheet's share of the day
        return round(86_400 * float(spelling.replace(",", "."))), np.nan
    if not (match := _CLOCK.fullmatch(re.sub(r"^(\d\d?)(\d\d)$", r"\1:\2", spelling))):
        return np.nan, np.nan
    hour, minute, second, half, zone, sign, zone_hours, zone_minutes = match.groups("")
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    ahead = 0 if zone in ("Z", "UTC", "GMT") else np.nan
    if sign:
        ahead = int(f"{sign}1") * (3600 * int(zone_hours) + 60 * int(zone_minutes or 0))
    seconds = 3600 * hours + 60 * int(minute or 0) + int(second or 0)
    return seconds if seconds <= 86_400 else np.nan, ahead


def on_one_clock(times: "pd.Series[pd.Timestamp]", ahead: Floats) -> "pd.Series[pd.Timestamp]":
    """Times stay as the file gives them, unless a change of zone, as when summer time ends, would put them out
    of order. Then they all move to the zone that is furthest west, which is standard time."""
    zoned = ~np.isnan(ahead) & times.notna().to_numpy()
    if len(np.unique(ahead[zoned])) < 2:
        return times
    moved = times - pd.to_timedelta(np.nan_to_num(ahead - ahead[zoned].min()), unit="s")
    local, standard = (each.to_numpy("datetime64[s]")[zoned].astype(np.int64) for each in (times, moved))
    order = np.argsort(standard)
    confused = (np.diff(local[order]) <= 0) & (np.diff(standard[order]) > 0)
    return moved.astype("datetime64[s]") if confused.any() else times
