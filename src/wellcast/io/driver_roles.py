"""What each column of a drivers table is, from its heading or from `--role`."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from wellcast.errors import InputError, choose
from wellcast.io.columns import listed, tier
from wellcast.io.vocabulary import DATE_PARTS, means, says, words
from wellcast.records.forcing import ROLES

Roles: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str]]
PUMPED_TOTAL, IGNORED = "pumping-total", "ignore"
_CHOICES = (*ROLES, PUMPED_TOTAL, IGNORED, "date", "well")
# Words that settle the role wherever they stand, and abbreviations that do so only as the whole heading.
_WORDS = {
    "evaporation": (r"\w*evap\w*|verdamping|verdunstung|makkink|penman|p?et[0op]|pet", r"et|e|ev ?24|ep"),
    "rain": (
        r"rain(s|fall\w*)?|pre?c(i?p\w*|tot\w*)?|ppt|neerslag\w*|niederschlag\w*|pluie\w*|lluvia|chuva|pioggia",
        r"p|rr|rf|tp|pr",
    ),
    "temperature": (r"temp(erat\w+)?|t ?(min|max|mean|avg|2m)", r"t|tg|tn|tx|tas"),
    "pumping": (
        r"pump\w*|abstract\w*|extract\w*|withdraw\w*|volume|onttrekking\w*|entnahme\w*|prelevement\w*|bombeo",
        r"draft",
    ),
    "stage": (r"stage|hydrometry|(river|canal|lake|stream|sea) (water )?(level|height)|gau?ge height|pegel", r"river"),
}
_NOT_THE_QUANTITY = r"flags?|quality|status|days|count|codes?|snow|soil|water temp\w*|dew ?point"
_NOT_THE_WHOLE = r"duration|hour(ly)?|max(imum)?|min(imum)?|intensity"  # in a legend
_EXTREMES = r"t ?(min|max)|tn|tx|min(imum)?|max(imum)?"


def parse_roles(roles: Roles | None) -> dict[str, str]:
    """Heading to role, from "rain=rr", a list of those, or a mapping from roles to headings.

    >>> parse_roles(["rain=rr,rr2", "Pumping=q"])
    {'rr': 'rain', 'rr2': 'rain', 'q': 'pumping'}
    """
    if isinstance(roles, Mapping):
        pairs = [(role, [named] if isinstance(named, str) else named) for role, named in roles.items()]
    else:
        split = [text.partition("=") for text in ([roles] if isinstance(roles, str) else roles or ())]
        if malformed := [role for role, _, named in split if not named.strip()]:
            raise InputError(f"Cannot read --role '{malformed[0]}'. Write the role, then its column: --role rain=rr.")
        pairs = [(role, named.split(",")) for role, _, named in split]
    return {heading.strip(): choose("role", role, _CHOICES) for role, named in pairs for heading in named}


def role_in(heading: str) -> str | None:
    """
    >>> role_in("Rainfall_Monte_Serra"), role_in("T"), role_in("Tsin"), role_in("rain flag")
    ('rain', 'temperature', None, None)
    """
    found = [role for role, (anywhere, alone) in _WORDS.items() if says(heading, anywhere) or means(heading, alone)]
    return found[0] if found and not says(heading, _NOT_THE_QUANTITY) else None


def assign_roles(headings: Sequence[str], declared: Mapping[str, str], legends: Mapping[str, str]) -> dict[str, str]:
    """Each column's role, by its heading or else its legend. Naming a role's columns leaves no other with it."""
    named = {heading: role for heading in headings for name, role in declared.items() if words(name) == words(heading)}
    taken = {role.removesuffix("-total") for role in named.values()}
    roles = {}
    for heading in headings:
        role = role_in(heading) or (None if says(legends[heading], _NOT_THE_WHOLE) else role_in(legends[heading]))
        # A column of levels would hand the models their answer.
        unfit = tier("level", heading) is not None or any(means(heading, part) for part in DATE_PARTS.values())
        displaced = IGNORED if role == "pumping" else "other"  # the learners must not see pumping
        roles[heading] = named.get(heading) or (displaced if role in taken else role) or (IGNORED if unfit else "other")
    extremes = [h for h, role in roles.items() if role == "temperature" and h not in named and says(h, _EXTREMES)]
    if len(extremes) < list(roles.values()).count("temperature"):
        roles |= dict.fromkeys(extremes, "other")
    return roles


def refuse_unknown(declared: Mapping[str, str], headings: Sequence[str], place: str) -> None:
    if unknown := [name for name in declared if words(name) not in map(words, headings)]:
        raise InputError(
            f"{place}: has no column named '{unknown[0]}' for --role. Its columns are: {listed(headings)}."
        )
