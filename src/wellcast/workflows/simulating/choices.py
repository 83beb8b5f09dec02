"""From the options of `scenario` to named changes of the drivers."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

from wellcast.errors import InputError
from wellcast.io.columns import listed
from wellcast.io.vocabulary import month_named, words
from wellcast.records.drivers import Drivers
from wellcast.simulation.scenarios import Edit

Changes: TypeAlias = str | Sequence[str] | Mapping[str, Any]
MOST_SCENARIOS = 50
_AMOUNTS = ("rain", "evaporation", "pumping")
_EXAMPLES = {"scale": "pumping=0.8,1.2", "shift": "stage=-0.5", "cap": "pumping=5000", "months": "pumping=11-3"}


def choose_edits(drivers: Drivers, together: bool, **options: Changes | None) -> dict[str, tuple[Edit, ...]]:
    """Each value is a scenario of its own. `together` gives every combination of one from each option instead."""
    groups = [
        _edits(option, _target(option, target, drivers), values, drivers)
        for option, changes in options.items()
        for target, values in _pairs(option, changes)
    ]
    if (math.prod(map(len, groups)) if together else sum(map(len, groups))) > MOST_SCENARIOS:
        raise InputError(f"That is over the limit of {MOST_SCENARIOS} scenarios in one run. Ask for fewer.")
    if together and groups:
        return {
            " and ".join(names): tuple(g[n] for g, n in zip(groups, names, strict=True)) for names in product(*groups)
        }
    return {name: (edit,) for group in groups for name, edit in group.items()}


def _pairs(option: str, changes: Changes | None) -> list[tuple[str, list[str]]]:
    if isinstance(changes, Mapping):
        listed_values = {
            key: value if isinstance(value, list | tuple | range) else [value] for key, value in changes.items()
        }
        changes = [f"{key}={','.join(map(str, values))}" for key, values in listed_values.items()]
    texts = [changes] if isinstance(changes, str) else changes or ()
    if option == "stop":
        return [(text, []) for text in texts]
    if malformed := [text for text in texts if not text.partition("=")[2].strip()]:
        raise InputError(f"Cannot read --{option} '{malformed[0]}'. Write it as --{option} {_EXAMPLES[option]}.")
    return [(target, values.split(",")) for target, _, values in (text.rpartition("=") for text in texts)]


def _target(option: str, text: str, drivers: Drivers) -> str:
    physical = [each for each in drivers.series if each.role != "other"]
    known = list(dict.fromkeys([*(each.role for each in physical), *(each.name for each in physical)]))
    if (target := next((name for name in known if words(name) == words(text)), None)) is None:
        raise InputError(f"--{option}: the physical model has no driver '{text.strip()}'. It has: {listed(known)}.")
    return target


def _edits(option: str, target: str, values: list[str], drivers: Drivers) -> dict[str, Edit]:
    is_amount = next(each.role for each in drivers.series if target in (each.role, each.name)) in _AMOUNTS
    if option != "scale" and is_amount == (option == "shift"):
        raise InputError(f"--{option} does not suit {target}. Use --{'scale' if is_amount else 'shift'}.")
    if option == "stop":
        return {f"{target} stopped": Edit(target, factor=0.0)}
    if option == "months":
        return {f"{target} in months {','.join(map(str.strip, values))}": Edit(target, months=_months(values))}
    kinds: dict[str, Callable[[float], tuple[str, Edit]]] = {
        "scale": lambda number: (f"{target} x {number:g}", Edit(target, factor=number)),
        "shift": lambda number: (f"{target} {number:+g}", Edit(target, offset=number)),
        "cap": lambda number: (f"{target} capped at {number:g}", Edit(target, cap=number)),
    }
    lowest, highest = {"scale": (0, 20), "shift": (-100, 100), "cap": (0, 1e15)}[option]
    return dict(kinds[option](_number(option, text, lowest, highest)) for text in values)


def _number(option: str, text: str, lowest: float, highest: float) -> float:
    try:
        number = float(text.strip().removesuffix("%")) / (100 if option == "scale" and "%" in text else 1)
    except ValueError:
        number = math.nan
    if not lowest <= number <= highest or ("%" in text and option != "scale"):
        raise InputError(
            f"--{option}: '{text.strip()}' must be a number from {lowest:g} to {highest:g}, as in {_EXAMPLES[option]}."
        )
    return number


def _months(ranges: list[str]) -> tuple[int, ...]:
    """
    >>> _months(["Nov-2", "6"])
    (1, 2, 6, 11, 12)
    """
    months: set[int] = set()
    for text in ranges:
        ends = [int(end) if end.strip().isdecimal() else month_named(words(end)) for end in text.split("-")]
        if len(ends) > 2 or not all(1 <= end <= 12 for end in ends):
            raise InputError(f"--months: cannot read '{text}'. Give months or ranges, as in pumping=11-3 or jun,jul.")
        months |= {(ends[0] + later - 1) % 12 + 1 for later in range((ends[-1] - ends[0]) % 12 + 1)}
    return tuple(sorted(months))
