"""Headings that name a date, a month, a season or a year."""

import re
from functools import lru_cache
from typing import NamedTuple

from wellcast.io.text import western
from wellcast.io.vocabulary import MONTHS, words

_YEAR, _NAME = r"(?:1[3489]|20)\d\d", "|".join(MONTHS.values())
_PERIODS = {
    "date": re.compile(
        rf"\b((\d{{1,4}} )?({_NAME})( \d\d?)? ({_YEAR}|\d\d)|{_YEAR} ({_NAME})|{_YEAR}( ?\d\d?){{1,2}}"
        rf"|(\d\d? ){{1,2}}{_YEAR}|^\d\d? \d\d? \d\d$|^[2-5]\d{{4}}$)\b"
    ),
    "year": re.compile(rf"\b{_YEAR}\b"),
    "month": re.compile(rf"\b({_NAME})\b"),
}


class Period(NamedTuple):
    part: str  # date, year, month or day
    text: str
    rest: str  # the heading's other words


@lru_cache(maxsize=100_000)
def period_in(heading: str) -> Period | None:
    """
    >>> period_in("Pre-monsoon_2015 (m bgl)")
    Period(part='date', text='pre monsoon 2015', rest='m bgl')
    """
    if re.fullmatch(r"[+-]?(\d{1,3}[.,]\d+|\d+[.,]\d{3,})", heading):
        return None
    text = words(re.sub(r"[T ]\d\d:\d\d.*", "", western(heading[:200])))
    text = re.sub(r"(?<=[^\W\dq])(?=\d)|(?<=\d)(?=[^\W\d])", " ", text)
    for part, pattern in _PERIODS.items():
        if found := pattern.search(text):
            return Period(part, found[0], " ".join(f"{text[: found.start()]} {text[found.end() :]}".split()))
    return None
