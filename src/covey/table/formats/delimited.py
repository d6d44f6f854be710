"""Splits CSV, TSV and other delimited text into cells."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.table.formats.grid import Grid
from covey.table.formats.spaced import check_not_spaced, single_spaced
from covey.table.limits import CELL_BYTES, COLUMNS, SHEET_CELLS

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
_SEPARATORS = [",", ";", "\t", "|"]
_NO_SEPARATOR = "\x1f"
_SAMPLE = 1 << 16
_ROWS_SAMPLED = 200
_PIECE_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 21
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(content: bytes, sep: str | None, encoding: str | None) -> Grid:
    """Split a text file into a grid with a row for each record, blank ones included."""
    text = _to_utf8(content, encoding)
    start = text[: 4 * _SAMPLE].to_pybytes().decode(errors="ignore")
    if declared := _SEP_LINE.match(start):
        sep = sep or declared[1]
        # Its line break stays, so that lines keep their numbers.
        text, start = text[len(declared[0].encode()) :], start[declared.end() :]
    if sep == "whitespace":
        text, sep = pa.py_buffer(single_spaced(text.to_pybytes())), " "
        start = single_spaced(start.encode()).decode()
    separator = _check_separator(sep) if sep else _detect(start)
    if separator == _NO_SEPARATOR:
        check_not_spaced(start)
    width = _usual_width(start, separator)
    has_quotes = b'"' in content
    table, uneven = _split(text, separator, width, has_quotes)
    cells = table.to_pandas().set_axis(range(table.num_columns), axis=1)
    breaks = _line_breaks(table) if has_quotes else np.empty(0, np.intp)
    grid = Grid(cells, [], separator, bool(sep), width, uneven, breaks)
    _check_cells(table, grid)
    return grid


def _to_utf8(content: bytes, encoding: str | None) -> pa.Buffer:
    detected = (
        encoding
        or chardet.detect(
            content, include_encodings=_ENCODINGS, prefer_superset=True, max_bytes=len(content)
        )["encoding"]
    )
    if detected is None:
        raise CoveyError(
            "This is not text, a workbook, or a Parquet, SPSS or Stata file. "
            "If it is text, set encoding."
        )
    # In pieces, because one string of the whole file can take four times its size.
    pieces = (content[at : at + _PIECE_BYTES] for at in range(0, len(content), _PIECE_BYTES))
    text = io.BytesIO()
    try:
        "".encode(detected)  # Refuses codecs such as "zip", which do not give text.
        for piece in codecs.iterdecode(pieces, detected):
            text.write((piece if text.tell() else piece.removeprefix("\ufeff")).encode())
    except (LookupError, UnicodeError) as error:
        raise CoveyError(
            f"The text cannot be read as {detected} ({error}). Set encoding to the right one."
        ) from error
    if not text.tell():
        raise CoveyError("The file is empty.")
    return pa.py_buffer(text.getvalue())


def _check_separator(sep: str) -> str:
    separator = "\t" if sep in ("tab", r"\t") else sep
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise CoveyError(
            f"sep={sep!r}, but it must be one character such as ';', or 'tab' or 'whitespace'."
        )
    return separator


def _detect(text: str) -> str:
    way_out = "Set sep to the character between cells, such as ',', ';' or ' '."
    try:
        dialect = clevercsv.Detector().detect(text[:_SAMPLE], delimiters=_SEPARATORS)
    except clevercsv.Error as error:
        raise CoveyError(f"The separator cannot be found ({error}). {way_out}") from error
    if dialect is None:
        raise CoveyError(f"The separator is unclear. {way_out}")
    return dialect.delimiter or _NO_SEPARATOR


def _usual_width(text: str, separator: str) -> int:
    widths = Counter(map(len, islice(filter(None, _records(text, separator)), _ROWS_SAMPLED)))
    width = max(widths, key=lambda n: (n * widths[n], n), default=1)
    COLUMNS.check(width, "The table")
    return width


def _records(text: str, separator: str) -> Iterator[list[str]]:
    pads_quotes = separator != " " and f'{separator} "' in text
    lines = io.StringIO(text, newline="")
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=pads_quotes)
    except csv.Error as error:
        raise CoveyError(f"A cell is too long ({error}). {CELL_BYTES.way_out}") from error


def _split(
    text: pa.Buffer, separator: str, width: int, has_quotes: bool
) -> tuple[pa.Table, dict[int, int]]:
    """Return every record, and the widths of those that do not have the usual one."""
    names = [str(j) for j in range(width)]
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    def parse(on_uneven: Any) -> pa.Table:
        return pa.csv.read_csv(
            pa.BufferReader(text),
            # Only one thread knows the number of the row that it is on.
            pa.csv.ReadOptions(
                use_threads=not on_uneven, block_size=_BLOCK_BYTES, column_names=names
            ),
            pa.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven,
            ),
            pa.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    try:
        return parse(None), {}
    except pa.ArrowInvalid:
        try:
            table = parse(set_aside)
        except pa.ArrowInvalid as error:
            raise CoveyError(f"A row is too long to read. {CELL_BYTES.way_out}") from error
    records = {row: next(_records(line, separator)) for row, line in uneven.items()}
    return _put_back(table, records), {row: len(cells) for row, cells in records.items()}


def _put_back(table: pa.Table, records: dict[int, list[str]]) -> pa.Table:
    """Insert records at their positions, padding whatever is short with nulls."""
    width = max(table.num_columns, *map(len, records.values()))
    n_rows = table.num_rows + len(records)
    COLUMNS.check(width, "A row")
    SHEET_CELLS.check(n_rows * (width - table.num_columns), "The padding for one long row")
    padded = (cells + [""] * (width - len(cells)) for cells in records.values())
    inserted = {
        str(j): pa.array([cell or None for cell in cells], pa.large_string())
        for j, cells in enumerate(zip(*padded, strict=True))
    }
    positions = np.concatenate([np.delete(np.arange(n_rows), list(records)), list(records)])
    joined = pa.concat_tables([table, pa.table(inserted)], promote_options="default")
    return joined.take(np.argsort(positions, kind="stable"))


def _line_breaks(table: pa.Table) -> Ints:
    counts = np.zeros(table.num_rows, np.intp)
    for column in table.columns:
        if any(b"\n" in bytes(chunk.buffers()[2] or b"") for chunk in column.chunks):
            counts += pc.count_substring(column, "\n").fill_null(0).to_numpy()
    return np.repeat(np.arange(len(counts)), counts)


def _check_cells(table: pa.Table, grid: Grid) -> None:
    """Refuse a cell that is too long, or that has swallowed the rows after a stray quote."""
    for column in table.columns:
        if column.nbytes > CELL_BYTES.most:
            CELL_BYTES.check(pc.max(pc.binary_length(column)).as_py() or 0, "A cell")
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
