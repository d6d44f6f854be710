"""Reads the sheet that holds the table from an xlsx, xls or ods workbook."""

import io
import re
import zipfile
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from covey.errors import CoveyError
from covey.table.cells.text import fold, is_number
from covey.table.formats.grid import Grid, table_size
from covey.table.formats.number_formats import NumberFormat, read_number_formats
from covey.table.limits import COLUMNS, WORKBOOK_BYTES
from covey.table.wording import counted, listed


def read_workbook(content: bytes, sheet: str | int | None) -> Grid:
    """Read the sheet with a given name or position, or else the one most like a table."""
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                WORKBOOK_BYTES.check(
                    sum(part.file_size for part in archive.filelist), "The workbook"
                )
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            if sheet is None:
                name, grid = _likeliest(book)
            else:
                name = _find(sheet, book.sheet_names)
                grid = _read_sheet(book, name)
        return _with_formats(grid, read_number_formats(content, name))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise CoveyError(
            f"This is not a workbook that can be opened ({error}). Save the table by itself, "
            "with no password and not zipped, as xlsx or CSV."
        ) from error


def _find(sheet: str | int, names: list[str]) -> str:
    by_name = {fold(name): name for name in names}
    by_position = {str(position): name for position, name in enumerate(names)}
    known = by_position | by_name if isinstance(sheet, str) else by_name | by_position
    if fold(sheet) not in known:
        raise CoveyError(f"There is no sheet {sheet!r}. The sheets are {listed(names)}.")
    return known[fold(sheet)]


def _likeliest(book: CalamineWorkbook) -> tuple[str, Grid]:
    """Take the first sheet of about the largest size: notes and summaries are smaller."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or sheets
    found = {sheet.name: _read_sheet(book, sheet.name) for sheet in shown}
    if not found:
        raise CoveyError("The workbook has no sheet of cells.")
    sizes = {name: table_size(grid.cells) for name, grid in found.items()}
    chosen = next(name for name, size in sizes.items() if size >= max(sizes.values()) / 2)
    others = [name for name in found if name != chosen and not found[name].cells.empty]
    note = f"Read sheet {chosen!r}, and not {listed(others)}. Set sheet to choose another."
    return chosen, Grid(found[chosen].cells, [note] * bool(others) + found[chosen].notes)


def _with_formats(grid: Grid, formats: dict[int, NumberFormat]) -> Grid:
    """Keep the formats, and give codes the leading zeros that one such as ``00000`` shows."""
    for column, code in formats.items():
        if column in grid.cells and isinstance(code, str) and re.fullmatch("00+", code):
            padded = [_padded(cell, len(code)) for cell in grid.cells[column]]
            grid.cells[column] = pd.Series(padded, grid.cells.index, dtype=object)
    return replace(grid, number_formats=formats)


def _padded(cell: Any, width: int) -> Any:
    is_code = is_number(cell) and cell >= 0 and float(cell).is_integer()
    return str(int(cell)).zfill(width) if is_code else cell


def _read_sheet(book: CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # In ods.
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    COLUMNS.check(sheet.width, f"Sheet {name!r}")
    rows = sheet.to_python(empty_as_none=True, preserve_errors=True)
    if CellError in set(map(type, chain.from_iterable(rows))):
        rows = [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]
    top, left = sheet.start or (0, 0)
    tall = [
        (range(first - top, min(last + 1 - top, len(rows))), column - left)
        for (first, column), (last, end) in merged
        if column == end and last > first >= top and 0 <= column - left < sheet.width
    ]
    n_filled = _fill_down(rows, tall)
    cells = pd.DataFrame(rows, dtype=object)
    cells.index += top
    cells.columns += left
    note = f"Gave {counted(n_filled, 'cell')} the value of the merged cell that covers them."
    return Grid(cells, [note] if n_filled else [])


def _fill_down(rows: list[list[Any]], tall: list[tuple[range, int]]) -> int:
    """Copy each cell that is merged down a column into the rows it covers, and count them."""
    in_use = [row.count(None) < len(row) for row in rows] if tall else []
    n_filled = 0
    for covered, j in tall:
        for i in covered[1:]:
            if in_use[i] and rows[i][j] is None and rows[covered[0]][j] is not None:
                rows[i][j] = rows[covered[0]][j]
                n_filled += 1
    return n_filled
