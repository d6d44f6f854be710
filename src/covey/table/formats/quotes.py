"""What quotation marks can hide: line breaks in cells, swallowed rows, and whole records."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.table.formats.grid import Grid

_QUOTED_RECORD = re.compile(r'"[^\r\n]*[,;\t][^\r\n]*"')
_LINES_STUDIED = 50


def find_line_breaks(table: pa.Table) -> Ints:
    """Return a row's position for each line break inside its cells."""
    counts = np.zeros(table.num_rows, np.intp)
    for column in table.columns:
        if any(b"\n" in bytes(chunk.buffers()[2] or b"") for chunk in column.chunks):
            counts += pc.count_substring(column, "\n").fill_null(0).to_numpy()
    return np.repeat(np.arange(len(counts)), counts)


def check_quotes_close(table: pa.Table, grid: Grid) -> None:
    """Refuse a cell that holds the rows after a stray quotation mark."""
    if grid.usual_width == 1 or not len(grid.breaks_at):
        return
    rows = np.unique(grid.breaks_at)
    for column in table.take(rows).columns:
        n_lines = pc.count_substring(pc.utf8_rtrim_whitespace(column), "\n").fill_null(0).to_numpy()
        n_separators = pc.count_substring(column, grid.separator).fill_null(0).to_numpy()
        for at in np.flatnonzero((n_lines > 0) & (n_separators >= grid.usual_width - 1)):
            if _holds_records(column[at].as_py(), grid) and _ends_badly(
                rows[at], n_lines[at], grid
            ):
                raise CoveyError(
                    f"A quotation mark in {grid.name_row(rows[at])} is never closed, so the "
                    "rows after it would be lost. Close it or remove it."
                )


def _holds_records(cell: str, grid: Grid) -> bool:
    """Tell whether the lines inside a cell have as many separators as whole rows do."""
    lines = cell.strip().splitlines()[1:]
    n_whole = sum(line.count(grid.separator or "") >= grid.usual_width - 1 for line in lines)
    return n_whole > 0 and n_whole >= len(lines) - 1


def _ends_badly(row: int, n_lines: int, grid: Grid) -> bool:
    """An address may have a comma on each of its lines, but it fills one cell of a whole row."""
    is_last = row == len(grid.cells) - 1 and grid.cells.iloc[row].dropna().iloc[-1].endswith("\n")
    return (
        is_last or grid.width_of(row) != grid.usual_width or (n_lines > 1 and grid.usual_width > 3)
    )


def check_lines_not_quoted(start: str) -> None:
    """Refuse a file of one column whose every cell, the name too, is a whole record."""
    lines = [line for line in start.splitlines()[:_LINES_STUDIED] if line]
    if len(lines) > 1 and all(map(_QUOTED_RECORD.fullmatch, lines)):
        raise CoveyError(
            "Each whole line is in quotes, as when a spreadsheet has saved a CSV from one column. "
            "Use the original file, or split that column (Text to Columns) and save it again. "
            "If each line is one cell, set sep to '|'."
        )
