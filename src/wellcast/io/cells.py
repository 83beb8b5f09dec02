"""From a file to a table of text under its header, wherever the header is and whatever separates the cells."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from wellcast.errors import InputError
from wellcast.limits import MAX_FILE_BYTES

HeaderScore = Callable[[Sequence[str]], int]  # how much a row looks like the wanted header
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_SEPARATORS = ",;\t| "
_HEADER_WITHIN = 500  # rows


def read_cells(path: Path, score: HeaderScore, sheet: str | None = None) -> pd.DataFrame:
    """The index is the line number; empty cells are ''. `attrs["separator"]` is set for text files."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1) if path.stat().st_size <= MAX_FILE_BYTES else None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot be opened ({getattr(error, 'strerror', None) or error}). Check the path and the file."
        ) from None
    if content is None or len(content) > MAX_FILE_BYTES:
        raise InputError(f"is over the limit of {MAX_FILE_BYTES // 10**6:,} MB. Split it by wells.")
    if path.suffix.lower() in _WORKBOOKS:
        return _from_workbook(content, score, sheet)
    return _from_text(content, score)


def _from_workbook(content: bytes, score: HeaderScore, sheet: str | None) -> pd.DataFrame:
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(io.BytesIO(content), None, header=None, dtype=str, na_filter=False, engine="calamine")
    except CalamineError as error:
        raise InputError(f"is not a readable workbook ({error}). Save it again as .xlsx or .csv.") from None
    best = {
        name: max((score(row), -line) for line, row in enumerate(cells.head(_HEADER_WITHIN).to_numpy().tolist()))
        for name, cells in sheets.items()
        if not cells.empty and (sheet is None or name.casefold() == sheet.casefold())
    }
    likely = [name for name in best if best[name][0] >= min(max(best.values())[0], 2)]
    if len(likely) != 1:
        problem = "has several sheets that could hold the readings" if likely else "has no such sheet with data"
        raise InputError(f"{problem}. Add --sheet with one of: {', '.join(likely or sheets)}.")
    cells, header = sheets[likely[0]], -best[likely[0]][1]
    return _under_header(cells.iloc[header].tolist(), cells.iloc[header + 1 :].set_axis(cells.index[header + 1 :] + 1))


def _from_text(content: bytes, score: HeaderScore) -> pd.DataFrame:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    text = io.StringIO(str(decoded or "").lstrip("\ufeff"), newline=None)
    lines = [text.readline() for _ in range(_HEADER_WITHIN)]
    if not "".join(lines).strip() or any("\0" in line for line in lines):
        raise InputError("is empty or is not a table of text. Save it as CSV (UTF-8) or .xlsx.")
    rows = {
        (line, separator): next(csv.reader([content.strip("\n")[:100_000]], delimiter=separator, skipinitialspace=True))
        for line, content in enumerate(lines)
        for separator in _SEPARATORS
        if separator in content.strip()
    }
    # Any title splits at spaces, so they separate cells only if nothing else does as well.
    line, separator = max(rows, key=lambda key: _likelihood(rows[key], score, key[1]), default=(0, ","))
    header = rows.get((line, separator), [lines[0].strip()])
    width = 1 + max([len(header), *(len(row) for (n, s), row in rows.items() if n > line and s == separator)])
    text.seek(sum(map(len, lines[: line + 1])))
    try:
        body = pd.read_csv(
            text,
            sep=separator,
            names=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        cause = re.sub(
            r"(line|row) (\d+)", lambda m: f"line {int(m[2]) + line + 1}", str(error).split(": ")[-1].strip()
        )
        raise InputError(f"the table is broken ({cause}). Look there for a stray quote or separator.") from None
    cells = _under_header(header, body.set_axis(body.index + line + 2))
    cells.attrs["separator"] = separator
    return cells


def _likelihood(row: list[str], score: HeaderScore, separator: str) -> tuple[int, bool]:
    return score(row), separator != " "


def _under_header(header: list[str], body: pd.DataFrame) -> pd.DataFrame:
    """Columns without a heading are named ''."""
    names = [name.strip().lstrip("#").strip() for name in header]
    return body.set_axis(names + [""] * (body.shape[1] - len(names)), axis=1)
