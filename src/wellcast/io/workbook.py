"""A run's tables as one Excel workbook."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

_ROWS_A_SHEET = 1_000_000  # Excel holds 1,048,576
_AS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False, "strings_to_numbers": False}


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A table that is too long for one sheet goes on in the next."""
    with pd.ExcelWriter(path, "xlsxwriter", datetime_format="yyyy-mm-dd", engine_kwargs={"options": _AS_TEXT}) as book:
        for name, table in tables.items():
            for part, first in enumerate(range(0, max(len(table), 1), _ROWS_A_SHEET)):
                sheet = f"{name[:27]} {part + 1}" if part else name[:31]
                table[first : first + _ROWS_A_SHEET].to_excel(book, sheet_name=sheet, index=False, freeze_panes=(1, 0))
                book.sheets[sheet].set_column(0, table.shape[1], 14)
