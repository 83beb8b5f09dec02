"""Read a network's levels, flag the faults in them, and grade every well."""

import sys

from wellcast.io.columns import Layout
from wellcast.io.levels import Source
from wellcast.records.cleaning import examine
from wellcast.workflows.checking.result import CHECK_FILES, Check
from wellcast.workflows.reading import Overrules, check_out, read_records, understood
from wellcast.workflows.result import Folder


def check(
    levels: Source,
    *,
    out: Folder | None = None,
    direction: str | None = None,
    unit: str | None = None,
    step: str | None = None,
    fill: str = "pchip",
    valid_range: tuple[float, float] | None = None,
    overrules: Overrules | None = None,
    verbose: bool = False,
    **layout: str | None,
) -> Check:
    """Read levels as they were exported, and say which records can be trusted.

    Args:
        levels: A file, a folder, a frame or a series, a Pastas or HydroPandas object, or a list or dict of them.
        out: A folder to save the result in. It is checked before the work starts.
        direction: "head" (up is wetter) or "depth" (down is drier), if the header does not say.
        unit: The levels' unit, if the header does not say. It is a label, and converts nothing.
        step: The calendar to put the readings on, such as "monthly", in place of the one found.
        fill: "pchip", "linear" or "moving-median".
        valid_range: The lowest and highest level that can be real.
        overrules: A file or frame with the columns well, date and decision (keep, remove or shift).
        verbose: Print what was read.
        layout: For unclear files: well_column, date_column, level_column, sheet, date_order, decimal, encoding.

    Raises:
        InputError: With the place, the cause and the remedy.

    >>> import pandas as pd
    >>> depths = pd.Series([4.1, 4.3, -999, 4.6], pd.date_range("2020-01", periods=4, freq="MS"), name="W1")
    >>> check(depths).flags[["well", "level", "flag"]].to_numpy().tolist()
    [['W1', -999.0, 'missing-code']]
    """
    check_out(out, CHECK_FILES, levels, overrules)
    records = read_records(
        levels,
        Layout(**layout),
        direction=direction,
        unit=unit,
        step=step,
        fill=fill,
        valid_range=valid_range,
        overrules=overrules,
    )
    if verbose:
        print(understood(records.levels, records.network, records.convention), file=sys.stderr)
    return Check(records, examine(records.network, records.cleaning))._saved_in(out)
