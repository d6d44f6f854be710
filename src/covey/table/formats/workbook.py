"""Reads the sheet that holds the table from an xlsx, xls or ods workbook."""

import io
import zipfile
from itertools import chain

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from covey.errors import CoveyError
from covey.table.cells.text import fold
from covey.table.formats.grid import Grid
from covey.table.limits import COLUMNS, WORKBOOK_BYTES
from covey.table.wording import listed


def read_workbook(content: bytes, sheet: str | int | None) -> Grid:
    """Read the sheet with a given name or position, or else the one most like a table."""
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                WORKBOOK_BYTES.check(
                    sum(part.file_size for part in archive.filelist), "The workbook"
                )
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            if sheet is not None:
                return Grid(_cells(book, _find(sheet, book.sheet_names)))
            return _likeliest(book)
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


def _likeliest(book: CalamineWorkbook) -> Grid:
    """Take the first sheet of about the largest size: notes and summaries are smaller."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or sheets
    found = {sheet.name: _cells(book, sheet.name) for sheet in shown}
    if not found:
        raise CoveyError("The workbook has no sheet of cells.")
    sizes = {name: _table_size(cells) for name, cells in found.items()}
    chosen = next(name for name, size in sizes.items() if size >= max(sizes.values()) / 2)
    others = [name for name in found if name != chosen and not found[name].empty]
    note = f"Read sheet {chosen!r}, and not {listed(others)}. Set sheet to choose another."
    return Grid(found[chosen], [note] if others else [])


def _table_size(cells: pd.DataFrame) -> float:
    """Count the cells in use. Those alone in their row are likely to be prose."""
    filled = cells.notna().sum(axis=1)
    return float(filled.where(filled != 1, 0.01).sum())


def _cells(book: CalamineWorkbook, name: str) -> pd.DataFrame:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    COLUMNS.check(sheet.width, f"Sheet {name!r}")
    rows = sheet.to_python(empty_as_none=True, preserve_errors=True)
    if CellError in set(map(type, chain.from_iterable(rows))):
        rows = [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]
    cells = pd.DataFrame(rows, dtype=object)
    top, left = sheet.start or (0, 0)
    cells.index += top
    cells.columns += left
    return cells
