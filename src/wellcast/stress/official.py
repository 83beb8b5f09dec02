"""India's official classes (Ground Water Resource Estimation Committee, 2015)."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

CATEGORIES = ("safe", "semi-critical", "critical", "over-exploited")
_UPPER_STAGES = (70, 90, 100)  # per cent, each belonging to the class below it


def gec_category(extraction: ArrayLike, extractable: ArrayLike = 100) -> Any:
    """The class for a year's extraction and extractable resource in one unit, or for a stage in per cent alone.

    Gives text for numbers and an array for arrays, with None where no stage can be worked out.

    >>> gec_category(70), gec_category(950, 1000)
    ('safe', 'critical')
    >>> gec_category([70.1, 100.1, float("nan")]).tolist()
    ['semi-critical', 'over-exploited', None]
    """
    taken, available = np.asarray(extraction, float), np.asarray(extractable, float)
    with np.errstate(divide="ignore", invalid="ignore"):
        stage = np.round(100 * taken / available, 9)  # 0.07 of 0.1 is 70, whatever binary fractions say
    known = (taken >= 0) & (available >= 0) & ~np.isnan(stage)
    return np.array([*CATEGORIES, None])[np.where(known, np.searchsorted(_UPPER_STAGES, stage), -1)]


def official_rank(label: str) -> int | None:
    """From 0 for safe to 3 for over-exploited, however it is spelt; None for any other label."""
    names = [name.replace("-", "") for name in CATEGORIES]
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", label).casefold())
    return names.index(letters) if letters in names else None
