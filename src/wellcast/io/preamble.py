"""What the lines above a table say about it: the well, the unit, and what its headings and codes stand for."""

import re
from dataclasses import dataclass
from functools import cached_property

from wellcast.io.columns import tier
from wellcast.io.vocabulary import QUANTITY_COLUMN, UNIT_COLUMN, WELLS, means, says, words

_KEY_AND_VALUE = re.compile(r"[#\s]*([^\t:=]+?)\s*[\t:=][\s:=]*([^\t]*?)\s*")


@dataclass(frozen=True)
class Preamble:
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.splitlines()

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """The 'key: value' lines. Some loggers put the value on the next line."""
        matches = zip(map(_KEY_AND_VALUE.fullmatch, self.lines), [*self.lines[1:], ""], strict=False)
        return [
            (match[1], match[2] or ("" if re.search("[\t:=]", after) else after)) for match, after in matches if match
        ]

    @property
    def well(self) -> str | None:
        named = [
            (tier("well", key) or 0, not says(key, "no|nr|number|code"), number, value)
            for number, (key, value) in enumerate(self.pairs)
            if value and (tier("well", key) in (0, 1) or means(key, WELLS["keys"]))
        ]
        return min(named)[-1] if named else None

    @property
    def measured(self) -> list[str]:
        """What is given as the quantity, and the first unit: a logger lists its level channel first."""
        units = [value for key, value in self.pairs if means(key, UNIT_COLUMN)]
        return [value for key, value in self.pairs if means(key, QUANTITY_COLUMN)] + units[:1]

    @property
    def titles(self) -> list[str]:
        """The lines that speak of the levels."""
        return [line for line in self.lines if tier("level", line) == 0]

    def explanations(self, term: str) -> list[str]:
        """What a legend says after a heading or a code."""
        spelt = r"[\W_]+".join(words(term).split())
        matches = (re.fullmatch(rf"\W*{spelt}[\s:=]+(.+)", line, re.IGNORECASE) for line in self.lines if spelt)
        return [match[1] for match in matches if match]
