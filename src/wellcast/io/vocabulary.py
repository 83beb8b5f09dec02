"""What column headings mean. Patterns match the words of a heading, lower-cased and without accents."""

import re
import unicodedata

# For each role, patterns from the most to the least telling.
ROLES = {
    "well": (
        r"((observation|monitoring|obs) )?(wells?|bore ?(hole)?|piezometer|piezometre|station|site|location|locatie"
        r"|messstelle|brunnen|pozo|pozzo|puits|put)( ?(id|no|nr|number|code|name))?",
        r"id|name|code|series|unique id",
    ),
    "date": (
        r"((reading|measurement|observation|sample|obs|peil) ?)?(date|datum|fecha|data|dt)( ?(and )?time)?"
        r"( (of )?(reading|measurement|observation|measured|utc|local|[dmy ]+))?|time ?stamp|ds",
        r"time|day|month|year month|period|quarter|year",
    ),
    "level": (
        r"(static |measured |observed )?((ground ?)?water ?|gw ?|piezometric |hydraulic )?(table ?)?"
        r"(levels?|heads?|depth|elevation(?<!^elevation)|table(?<!^table))( (to|of) (ground ?)?water( table| level)?)?"
        r"|gwl|swl|wl|dtw|dtwl|(grond)?waterstand|(grund)?wasserstand|gw stand|stand|niveau|nivel|livello",
        r"value|reading|measurement|y",
    ),
}
DATE_PARTS = {
    "year": r"year|yr|jahr",
    "month": r"month|mon|monat",
    "day": r"day|tag",
    "time": r"time|hour|zeit|tijd",
}
UNIT_COLUMN = r"((level|value) )?units?( of measure)?"
REMARKS = r"(remarks?|comments?|notes?|quality|flags?|status|method|observer|operator|qualifier|source)( \w+)?"

UNITS = {
    "m": r"m|metres?|meters?|m(bgl|bg|asl|aod|amsl|btoc|bmp)",
    "cm": r"cm|centimetres?|centimeters?",
    "mm": r"mm|millimetres?|millimeters?",
    "ft": r"ft|feet|foot",
}
DIRECTIONS = {
    "depth": r"depth|dtwl?|m?bgl|mbg|m?btoc|m?bmp|bgs|below",
    "head": r"heads?|elevation|m?asl|m?aod|m?a?msl|nap|nhn|ngf|navd(88)?|above",
}
_QUALIFIERS = "|".join([*UNITS.values(), r"m?bgl|m?btoc|m?bmp|bgs|m?asl|m?aod|m?a?msl|nap|nhn|ngf|in|below|above"])


def words(heading: str) -> str:
    """
    >>> words("WaterLevel_(m)")
    'water level m'
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKD", heading))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", spaced).casefold()))


def means(heading: str, pattern: str) -> bool:
    """Whether the heading, less its brackets and whatever follows a unit or datum, is the pattern."""
    name = re.sub(rf" ({_QUALIFIERS})\b.*", "", words(re.sub(r"[(\[].*", "", heading)))
    return re.fullmatch(pattern, name) is not None


def mentioned(heading: str, patterns: dict[str, str]) -> str | None:
    """The one key whose pattern occurs in the heading, if there is exactly one."""
    found = [key for key, pattern in patterns.items() if re.search(rf"\b({pattern})\b", words(heading))]
    return found[0] if len(found) == 1 else None
