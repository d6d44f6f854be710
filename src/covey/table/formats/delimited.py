"""Splits CSV, TSV and other delimited text into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from covey.errors import CoveyError
from covey.table.columnwise import may_use_threads
from covey.table.formats.encoding import EncodedText, check_encoding, find_encoding
from covey.table.formats.grid import Grid
from covey.table.formats.quotes import check_lines_not_quoted, check_quotes_close, find_line_breaks
from covey.table.formats.spaced import check_not_spaced, single_spaced
from covey.table.limits import CELL_BYTES, COLUMNS, SHEET_CELLS

_SEPARATORS = [",", ";", "\t", "|"]
_NO_SEPARATOR = "\x1f"
_SAMPLE = 1 << 16
_ROWS_SAMPLED = 200
_BLOCK_BYTES = 1 << 21
_SEP_LINE = re.compile(r'\ufeff?"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(content: bytes, sep: str | None, encoding: str | None) -> Grid:
    """Split a text file into a grid with a row for each record, blank ones included."""
    text = EncodedText(content, check_encoding(encoding) if encoding else find_encoding(content))
    try:
        grid = _read(text, sep)
    except UnicodeError as error:
        reason = getattr(error, "reason", error)  # Its position counts from the start of a block.
        raise CoveyError(
            f"The text cannot be read as {text.encoding} ({reason}). Set encoding to the right one."
        ) from error
    if not encoding and not text.encoding.startswith(("ascii", "utf")):
        grid.notes.append(f"Read the text as {text.encoding}. Set encoding if letters look wrong.")
    return grid


def _read(text: EncodedText, sep: str | None) -> Grid:
    if declared := _SEP_LINE.match(text.start(_SAMPLE)):
        sep = sep or declared[1]
        # Its line break stays, so that lines keep their numbers.
        text = text._replace(offset=len(declared[0].encode()))
    if sep == "whitespace":
        text, sep = EncodedText(single_spaced(text.open().read()), "utf-8"), " "
    if not (start := text.start(4 * _SAMPLE).removeprefix("\ufeff")):
        raise CoveyError("The file is empty.")
    separator = _check_separator(sep) if sep else _detect(start)
    if separator == _NO_SEPARATOR:
        check_not_spaced(start)
    width = _usual_width(start, separator)
    if width == 1 and not sep:
        check_lines_not_quoted(start)
    has_quotes = b'"' in text.content
    table, uneven = _split(text, separator, width, has_quotes)
    for column in table.columns:
        if column.nbytes > CELL_BYTES.most:
            CELL_BYTES.check(pc.max(pc.binary_length(column)).as_py() or 0, "A cell")
    cells = table.to_pandas().set_axis(range(table.num_columns), axis=1)
    breaks = find_line_breaks(table) if has_quotes else np.empty(0, np.intp)
    grid = Grid(cells, [], separator, bool(sep), width, uneven, breaks)
    check_quotes_close(table, grid)
    return grid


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
    text: EncodedText, separator: str, width: int, has_quotes: bool
) -> tuple[pa.Table, dict[int, int]]:
    """Return every record, and the widths of those that do not have the usual one."""
    names = [str(j) for j in range(width)]
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    def parse(on_uneven: Any) -> pa.Table:
        return pa.csv.read_csv(
            text.open(),
            # Only one thread knows the number of the row that it is on.
            pa.csv.ReadOptions(
                use_threads=may_use_threads() and not on_uneven,
                block_size=_BLOCK_BYTES,
                column_names=names,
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
