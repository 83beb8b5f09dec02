"""What headings and cells mean. The words themselves are data, in `vocabulary.toml`."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.category(c).startswith("M"))


_DATA = {
    section: {key: _unaccented("|".join(patterns)).replace("ß", "ss") for key, patterns in entries.items()}
    for section, entries in tomllib.loads((files("wellcast.io") / "vocabulary.toml").read_text("utf-8")).items()
}
WELLS, LEVELS, CELLS = _DATA["wells"], _DATA["levels"], _DATA["cells"]
DATE_PARTS, MONTHS, UNITS, DIRECTIONS = (_DATA[name] for name in ("date_parts", "months", "units", "directions"))
OTHER_QUANTITIES = f"{LEVELS['weather']}|{LEVELS['other_quantities']}"
UNIT_COLUMN, QUANTITY_COLUMN, REMARKS = (_DATA["columns"][name] for name in ("unit", "quantity", "remarks"))


def _labelled(pattern: str) -> str:
    return rf"(({WELLS['labels']}) ?)*({pattern})( ?({WELLS['labels']}))*"


def _anywhere(pattern: str) -> str:
    return rf".*\b({pattern})\b.*"


# For each role, patterns for a whole name, from the most to the least telling.
ROLES = {
    "well": (_labelled(WELLS["sure"]), _labelled(WELLS["likely"]), WELLS["possible"]),
    "date": (_DATA["dates"]["sure"], _DATA["dates"]["possible"]),
    "level": (
        rf"(?!{_anywhere(LEVELS['not_water'] + '|' + OTHER_QUANTITIES)}){_anywhere(LEVELS['sure'])}",
        LEVELS["possible"],
    ),
}
_NAME_ENDS = re.compile(rf" ({'|'.join([*UNITS.values(), _DATA['qualifiers']['name_ends']])})\b.*")


@lru_cache(maxsize=100_000)
def words(heading: str) -> str:
    """
    >>> words("WaterLevel_(m)"), words("GWLevel")
    ('water level m', 'gw level')
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", _unaccented(heading))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=100_000)
def name_of(heading: str) -> str:
    """A heading's words, less its brackets and whatever follows a unit or datum."""
    return _NAME_ENDS.sub("", words(re.sub(r"[(\[].*", "", heading[:200], flags=re.DOTALL)))


def means(heading: str, pattern: str) -> bool:
    return re.fullmatch(pattern, name_of(heading)) is not None


def says(text: str, pattern: str) -> bool:
    """Whether the pattern occurs anywhere in the text, as whole words."""
    return re.search(rf"\b({pattern})\b", words(text)) is not None


def mentioned(heading: str, patterns: dict[str, str]) -> str | None:
    """The one key whose pattern occurs in the heading, if there is exactly one."""
    found = [key for key, pattern in patterns.items() if says(heading, pattern)]
    return found[0] if len(found) == 1 else None


def direction_of(text: str) -> str | None:
    """
    >>> direction_of("Depth to water"), direction_of("Sensor Depth, feet"), direction_of("Water level (m)")
    ('depth', 'head', None)
    """
    return "head" if says(text, _DATA["qualifiers"]["over_sensor"]) else mentioned(text, DIRECTIONS)


def other_quantity(text: str) -> bool:
    """Whether the text names weather, pressure, a river or anything else that is not a groundwater level."""
    return says(name_of(text), OTHER_QUANTITIES) or says(text.replace("°", " deg"), LEVELS["other_units"])


@lru_cache(maxsize=10_000)
def month_named(name: str) -> int:
    """The month that a month's or season's name stands for, or 0."""
    return next((int(month) for month, pattern in MONTHS.items() if re.fullmatch(pattern, name)), 0)
