"""Writes an xlsx workbook in which codes stay text and nothing is a formula."""

import datetime
import math
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from covey.compute.progress import stage
from covey.table.cells.text import as_text, is_number
from covey.table.formats.number_formats import NumberFormat
from covey.table.limits import Limit

_USE_CSV = "Write CSV or Parquet instead."
_ROWS = Limit(1_048_575, "rows in a workbook", _USE_CSV)
_COLUMNS = Limit(16_384, "columns in a workbook", _USE_CSV)
_CELL = Limit(32_767, "characters in a workbook", _USE_CSV)
_DIGITS_KEPT = 15
_FIRST_YEAR = 1900
_BLOCK_ROWS = 2000


def write_workbook(frame: pd.DataFrame, path: Path, formats: Mapping[int, NumberFormat]) -> None:
    """Write one sheet, a row at a time, so that memory does not grow with the table.

    `formats` says how to show the numbers of some columns, by their position.
    """
    _ROWS.check(len(frame), "The table")
    _COLUMNS.check(frame.shape[1], "The table")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(path, options)
        sheet = _Sheet(book, frame.columns, len(frame), formats)
        with stage("Writing the workbook", len(frame)) as progress:
            for start in range(0, len(frame), _BLOCK_ROWS):
                rows = frame.iloc[start : start + _BLOCK_ROWS].to_numpy(object, na_value=None)
                for i, row in enumerate(rows.tolist(), start + 1):
                    sheet.write_row(i, row)
                progress.advance(len(rows))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


class _Sheet:
    def __init__(
        self, book: Any, names: pd.Index, n_rows: int, formats: Mapping[int, NumberFormat]
    ) -> None:
        self.sheet = book.add_worksheet("labeled")
        self.as_date = book.add_format({"num_format": "yyyy-mm-dd"})
        self.as_moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.as_time = book.add_format({"num_format": "hh:mm:ss"})
        self.as_duration = book.add_format({"num_format": "[h]:mm:ss"})
        self.as_given = {j: book.add_format({"num_format": code}) for j, code in formats.items()}
        self.as_text = book.add_format({"num_format": "@"})
        bold = book.add_format({"bold": True})
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, n_rows, len(names) - 1)
        for j, name in enumerate(map(as_text, names)):
            self.sheet.set_column(j, j, min(max(len(name) + 2, 12), 40))
            self.sheet.write_string(0, j, name, bold)

    def write_row(self, i: int, row: list[Any]) -> None:
        for j, cell in enumerate(row):
            if cell is None:
                continue
            if isinstance(cell, bool):
                self.sheet.write_boolean(i, j, cell)
            elif _fits_as_number(cell):
                self.sheet.write_number(i, j, cell, self.as_given.get(j))
            elif style := self._style_of_time(cell):
                self.sheet.write_datetime(i, j, cell, style)
            else:
                self._write_text(i, j, as_text(cell))

    def _style_of_time(self, cell: Any) -> Any:
        """Return the format for a date, time or duration, if it is one that Excel can hold."""
        if isinstance(cell, str) or getattr(cell, "tzinfo", None):
            return None
        if isinstance(cell, datetime.date) and cell.year >= _FIRST_YEAR:
            return self.as_moment if " " in as_text(cell) else self.as_date
        if isinstance(cell, datetime.timedelta) and cell.days >= 0:
            return self.as_duration
        return self.as_time if isinstance(cell, datetime.time) else None

    def _write_text(self, i: int, j: int, text: str) -> None:
        if len(text) > _CELL.most:
            _CELL.check(len(text), f"A cell in row {i}")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the sheet as markup.
            self.sheet.write_rich_string(i, j, text[:1], text[1:2], text[2:])
        else:
            self.sheet.write_string(i, j, text, self.as_text if text[:1] in "0+-=@" else None)


def _fits_as_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return not isinstance(cell, str) and is_number(cell) and abs(cell) < 10**_DIGITS_KEPT
