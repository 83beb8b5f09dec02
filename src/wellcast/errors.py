"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or settings. The message names the place, the cause and the remedy."""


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
