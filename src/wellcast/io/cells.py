"""From a file to tables of text under their headers, whatever the format and whatever separates the cells."""

import csv
import gzip
import io
import re
import zlib
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd

from wellcast.errors import InputError
from wellcast.io.headers import HeaderScore, find_header, under_header
from wellcast.io.text import as_text
from wellcast.limits import MAX_FILE_BYTES

__all__ = ["HeaderScore", "read_cells", "read_sheets", "with_index_as_columns"]
_GZIP, _PARQUET, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = (",", ";", "\t", "|", "  ", " ")
_HEADER_WITHIN = 1000  # rows
_SAMPLE_BYTES = 400_000


def read_cells(path: Path, score: HeaderScore, sheet: str | None = None, encoding: str | None = None) -> pd.DataFrame:
    """The file's one table. The index is the line number; empty cells are '', and so are missing headings.

    `attrs["preamble"]` is the text above the header, and `attrs["separator"]` is set for text files.
    """
    sheets = read_sheets(path, score, sheet, encoding)
    if len(sheets) > 1:
        raise several_sheets(list(sheets))
    return next(iter(sheets.values()))


def read_sheets(
    path: Path, score: HeaderScore, sheet: str | None = None, encoding: str | None = None
) -> dict[str, pd.DataFrame]:
    """As `read_cells`, for every sheet that could hold the table. Other files have one sheet, named ''."""
    content = _content(path)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return _from_workbook(content, score, sheet)
    return {"": _from_parquet(content) if content.startswith(_PARQUET) else _from_text(content, score, encoding)}


def several_sheets(names: list[str]) -> InputError:
    return InputError(f"has several sheets that could hold the table. Add --sheet with one of: {', '.join(names)}.")


def with_index_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Named index levels, and an index of dates, count as columns. Rows are numbered from 1."""
    levels = [table.index.get_level_values(number) for number in range(table.index.nlevels)]
    dated = [level.inferred_type in ("datetime64", "datetime", "date", "period") for level in levels]
    names = [level.name or ("date" if is_date else None) for level, is_date in zip(levels, dated, strict=True)]
    if any(dated) and len(levels) == 2:
        names = [name or "well" for name in names]
    index = {name: level for name, level in zip(names, levels, strict=True) if name and name not in table}
    table = pd.concat([pd.DataFrame(index, range(len(table))), pd.DataFrame(table).reset_index(drop=True)], axis=1)
    headings = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table.columns]
    return table.set_axis([heading.strip() for heading in headings], axis=1).set_axis(table.index + 1)


def _content(path: Path) -> bytes:
    try:
        content = path.read_bytes() if path.stat().st_size <= MAX_FILE_BYTES else None
        if content and content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot be opened ({getattr(error, 'strerror', None) or error}). Check the path and the file."
        ) from None
    if content is None or len(content) > MAX_FILE_BYTES:
        raise _too_large()
    return content


def _too_large() -> InputError:
    return InputError(f"is over the limit of {MAX_FILE_BYTES // 10**6:,} MB, once unpacked. Split it by wells.")


def _from_parquet(content: bytes) -> pd.DataFrame:
    from pyarrow import ArrowException, parquet

    try:
        size = parquet.read_metadata(io.BytesIO(content))
        if 8 * size.num_rows * size.num_columns > MAX_FILE_BYTES:
            raise _too_large()
        table = with_index_as_columns(pd.read_parquet(io.BytesIO(content)))
        return pd.concat([as_text(column) for _, column in table.items()], axis=1)
    except InputError:
        raise
    except (ArrowException, OSError, TypeError, ValueError) as error:
        raise InputError(f"is not a readable Parquet table ({error}). Export it again, with plain columns.") from None


def _from_workbook(content: bytes, score: HeaderScore, sheet: str | None) -> dict[str, pd.DataFrame]:
    from python_calamine import CalamineError

    try:
        if content.startswith(_ZIP) and _unpacked_size(content) > MAX_FILE_BYTES:
            raise _too_large()
        grids = pd.read_excel(io.BytesIO(content), None, header=None, dtype=str, na_filter=False, engine="calamine")
    except (CalamineError, BadZipFile) as error:
        raise InputError(f"is not a readable workbook ({error}). Unpack it, or save it as .xlsx or .csv.") from None
    wanted = [name for name in grids if sheet is None or name.strip().casefold() == sheet.strip().casefold()]
    grids_with_data = {name: grids[name].fillna("").astype(object) for name in wanted if not grids[name].empty}
    if not grids_with_data:
        raise InputError(f"has no {'such ' * bool(sheet)}sheet with data. Its sheets are: {', '.join(grids)}.")
    samples = {name: grid.head(_HEADER_WITHIN).to_numpy().tolist() for name, grid in grids_with_data.items()}
    headers = {name: find_header(sample, score) for name, sample in samples.items()}
    best = max((header.score, header.figures > 0) for header in headers.values())
    return {
        name: under_header(header, samples[name], grid.set_axis(grid.index + 1).iloc[header.body :])
        for name, grid in grids_with_data.items()
        if ((header := headers[name]).score, header.figures > 0) >= min(best, (2, True))
    }


def _unpacked_size(archive: bytes) -> int:
    return sum(member.file_size for member in ZipFile(io.BytesIO(archive)).infolist())


def _from_text(content: bytes, score: HeaderScore, encoding: str | None) -> pd.DataFrame:
    content = _as_utf8(content, encoding)
    lines = list(islice(io.BytesIO(content), _HEADER_WITHIN))
    lines = lines[: max(len(lines) * _SAMPLE_BYTES // max(sum(map(len, lines)), 1), 20)]
    opening = b"".join(lines)
    if not opening.strip() or b"\x01" in opening or re.match(rb"\s*(<[?!h]|<table|%PDF|\{|\[\s*\{)", opening, re.I):
        raise InputError("is empty or is not a table of text. Save it as CSV (UTF-8) or .xlsx.")
    samples = {each: _split(opening, each) for each in _SEPARATORS if each == "," or each.encode() in opening}
    headers = {separator: find_header(rows, score) for separator, (rows, _) in samples.items()}

    def likelihood(separator: str) -> tuple[bool, int, bool, int]:
        # Any title splits at spaces, so they separate cells only if nothing else does.
        header, (rows, _) = headers[separator], samples[separator]
        widths = {len(row) for row in rows[header.body :][:20] if row}
        lined_up = separator == "  " and header.score > 0 and widths == {len(header.names)}
        return header.score > 0 and " " not in separator, header.score, lined_up, header.figures

    separator = max(headers, key=likelihood)
    header, (rows, ends) = headers[separator], samples[separator]
    skipped, width = ends[header.body], 1 + max([len(header.names), *map(len, rows[header.body :])])
    body, separator = _single(content[sum(map(len, lines[:skipped])) :], separator)
    try:
        # The row of separators sets the width; what a later row has beyond it is cut off.
        grid = pd.read_csv(
            io.BytesIO(separator.join("_" * width).encode() + b"\n" + body),
            sep=separator,
            usecols=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        cause = re.sub(r"(line|row) (\d+)", lambda m: f"line {int(m[2]) + skipped}", str(error).split(": ")[-1].strip())
        raise InputError(f"the table is broken ({cause}). Look there for a stray quote or separator.") from None
    cells = under_header(header, rows, grid.set_axis(grid.index + skipped + 1))
    cells.attrs["separator"] = separator
    _refuse_swallowed_rows(cells, body, len(grid), separator)
    return cells


def _as_utf8(content: bytes, encoding: str | None) -> bytes:
    from charset_normalizer import from_bytes

    try:
        usual = ["utf_8", "utf_16", "cp1252"]
        readings: Any = [content.decode(encoding)] if encoding else from_bytes(content, cp_isolation=usual, threshold=1)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"cannot be read as {encoding} ({error}). Correct --encoding, or leave it out.") from None
    # What is valid UTF-8 is UTF-8, even where the library finds another reading tidier.
    if (text := min(readings, key=lambda each: getattr(each, "encoding", None) != "utf_8", default=None)) is None:
        raise InputError("is not a table of text in a usual encoding. Save it as CSV (UTF-8), or add --encoding.")
    unpadded = str(text).lstrip("\ufeff").encode().replace(b"\0", b"")
    return unpadded.replace(b"\r\n", b"\n").replace(b"\r", b"\n").rstrip(b"\x1a")


def _single(text: bytes, separator: str) -> tuple[bytes, str]:
    """Columns lined up with runs of spaces become columns between tabs."""
    return (re.sub(rb"(?<=\S)  +(?=\S)", b"\t", text), "\t") if len(separator) > 1 else (text, separator)


def _split(opening: bytes, separator: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and how many lines precede each of them and the end: a quoted cell may span lines."""
    opening, separator = _single(opening, separator)
    reader: Any = csv.reader(io.StringIO(opening.decode()), delimiter=separator, skipinitialspace=True)
    rows, ends = [], [0]
    try:
        for row in reader:
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:  # a quote that never closes; reading the body will say where
        pass
    return rows, ends


def _refuse_swallowed_rows(cells: pd.DataFrame, body: bytes, rows: int, separator: str) -> None:
    """Between two stray quotes, whole rows would silently become one cell."""
    if body.count(b"\n") <= rows:
        return
    whole_row = rf"\n(?:[^\n]*?{re.escape(separator)}){{{max(sum(cells.columns != '') - 1, 1)}}}"
    for _, column in cells.items():
        if (swallowed := column.str.contains(whole_row) & column.str.contains(r"\n.*\d.*\d")).any():
            raise InputError(f"line {swallowed.idxmax()} has a quote that runs on over later rows. Remove it.")
