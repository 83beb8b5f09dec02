"""The one error that users are meant to see, and the reading of options that may raise it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or settings. The message names the place, the cause and the remedy."""


def items(given: str | Iterable[object] | None) -> list[str]:
    """The parts of an option that takes a list, or one text with commas.

    >>> items(" a, b,"), items([1, "c,d"]), items(None)
    (['a', 'b'], ['1', 'c,d'], [])
    """
    parts = given.split(",") if isinstance(given, str) else () if given is None else given
    return [text for part in parts if (text := str(part).strip())]


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """Return `name` as `known` spells it, or refuse with the choices.

    >>> choose("step", "Monthly", ["weekly", "monthly"])
    'monthly'
    """
    known, wanted = list(known), str(name).strip().lower()
    if wanted in known:
        return wanted
    hint = "".join(f" Did you mean '{close}'?" for close in get_close_matches(wanted, known, n=1))
    raise InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {', '.join(known)}.")
