"""Recognising a well under another file's spelling of its name."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable


def respelt(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Each name that stands for a known one, with that one's spelling.

    It may differ in case, or by the leading zeros that a spreadsheet dropped, as long as only one well fits.

    >>> respelt(["w1", "7", "8", "008", "x"], ["W1", "007", "008"])
    {'w1': 'W1', '7': '007', '008': '008'}
    """
    names, exact, folded = list(dict.fromkeys(names)), set(known), _unique_by(str.casefold, known)
    found = {name: name if name in exact else folded.get(name.casefold()) for name in names}
    unmet = _unique_by(_unpadded, exact - set(found.values()))
    for key, name in _unique_by(_unpadded, [name for name in names if found[name] is None]).items():
        found[name] = unmet.get(key) if key.isdecimal() else None
    return {name: well for name, well in found.items() if well is not None}


def _unpadded(name: str) -> str:
    return name.lstrip("0")


def _unique_by(key: Callable[[str], str], names: Collection[str]) -> dict[str, str]:
    counts = Counter(map(key, names))
    return {key(name): name for name in names if counts[key(name)] == 1}
