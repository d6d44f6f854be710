"""Reads a file, or takes a table in memory, and works out what its cells mean."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from covey.compute.progress import stage
from covey.errors import CoveyError, check_choice
from covey.table.cells.text import as_text
from covey.table.files import FilePath
from covey.table.formats.content import format_of, load
from covey.table.formats.grid import Grid
from covey.table.formats.stored import read_parquet, read_statistics
from covey.table.frames import as_frame
from covey.table.layout.extract import Header, extract_table
from covey.table.limits import COLUMNS
from covey.table.names import names_rows
from covey.table.source import Source
from covey.table.typed import Conventions, Expected, type_table
from covey.table.wording import RowNamer, distinct_names, listed, name_by_index, with_identifier

STANDARD_INPUT = "-"
# Spreadsheets separate cells with semicolons where the comma marks decimals.
_USUAL_DECIMAL = {",": ".", ";": ","}


def read_table(
    path: FilePath,
    *,
    sheet: str | int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Read a table from a file as people save it.

    Titles, units, totals and footnotes are left out, and each column becomes numbers, dates or
    text. Codes keep their leading zeros. Options are needed only when a message asks for one.

    Parameters
    ----------
    path : str or path
        A CSV, TSV or text file (gzipped or not), an xlsx, xls or ods workbook, or a Parquet,
        SPSS or Stata file. ``"-"`` is standard input.
    sheet : str or int, optional
        A sheet's name, or its position from 0.
    sep : str, optional
        The character between cells, or ``"whitespace"`` for any run of spaces.
    encoding : str, optional
        The text's encoding, such as ``"cp1250"``.
    decimal : {".", ","}, optional
        The decimal mark, which settles whether ``1,234`` is about one or about a thousand.
    header : "auto", int or None
        The row of column names, counted from 0, or None if there is none.
    dayfirst : bool, optional
        Whether ``01/02/2024`` is in February. Such dates otherwise stay as text.

    Returns
    -------
    DataFrame
        Its ``attrs["notes"]`` lists every decision that was taken.

    Examples
    --------
    >>> table = read_table("examples/data/penguins.csv")
    >>> table.shape, table["body_mass"].max().item()
    ((344, 8), 6300.0)
    """
    source = read_source(
        path,
        sheet=sheet,
        sep=sep,
        encoding=encoding,
        decimal=decimal,
        header=header,
        dayfirst=dayfirst,
    )
    source.table.attrs["notes"] = source.notes
    return source.table


def read_source(
    path: FilePath,
    *,
    sheet: str | int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    dayfirst: bool | None = None,
    expected: Expected | None = None,
) -> Source:
    """Read a file as `read_table` does, keeping its cells as given too."""
    if not isinstance(path, str | os.PathLike):
        raise CoveyError(f"Expected the path of a file, but got {type(path).__name__}.")
    if decimal is not None:
        check_choice("decimal", decimal, (".", ","))
    conventions = Conventions(decimal, dayfirst, expected=expected or Expected())
    file = None if str(path) == STANDARD_INPUT else Path(path).expanduser()
    try:
        with stage("Reading the table"):
            found = _open(file, sheet, sep, encoding)
            if isinstance(found, Grid):
                source = _from_grid(found, header, conventions)
            else:
                source = _from_frame(
                    found, conventions, pd.RangeIndex(1, len(found) + 1, name="row")
                )
    except CoveyError as error:
        raise CoveyError(f"{file or 'Standard input'}: {error}") from error.__cause__
    return replace(source, path=file and file.absolute())


def as_source(data: Any, expected: Expected | None = None) -> Source:
    """Take a path, a dataframe of any library or an array. Text in memory is typed as in a file.

    `expected` says how a model's columns were read, so that new rows are read alike.
    """
    if isinstance(data, Source):
        return data
    if isinstance(data, str | os.PathLike):
        return read_source(data, expected=expected)
    return _from_frame(data, Conventions(expected=expected or Expected()))


def _open(
    file: Path | None, sheet: str | int | None, sep: str | None, encoding: str | None
) -> Grid | pd.DataFrame:
    content = load(file)
    kind = format_of(content, file)
    if kind == "workbook":
        from covey.table.formats.workbook import read_workbook

        return read_workbook(content, sheet)
    if sheet is not None:
        raise CoveyError(f"sheet={sheet!r}, but this is not a workbook. Leave sheet out.")
    if kind == "text":
        from covey.table.formats.delimited import read_delimited

        return read_delimited(content, sep, encoding)
    return read_parquet(content) if kind == "parquet" else read_statistics(content, kind)


def _from_grid(grid: Grid, header: Header, conventions: Conventions) -> Source:
    body, names, notes = extract_table(grid, header, conventions.expected.names)
    cells = body.set_axis(names, axis="columns").reset_index(drop=True)
    numbers = grid.number_rows(body.index)
    name_row = _row_namer(cells, numbers)
    usual = _USUAL_DECIMAL.get(grid.separator or "")
    table, typing_notes = type_table(cells, name_row, replace(conventions, usual_decimal=usual))
    source = Source(table, cells, notes + typing_notes, name_row, numbers)
    formats = {j: code for j, at in enumerate(body) if (code := grid.number_formats.get(at))}
    return replace(source, is_workbook=grid.separator is None, number_formats=formats)


def _from_frame(data: Any, conventions: Conventions, numbers: pd.Index | None = None) -> Source:
    # A model's new rows may be none at all.
    may_be_empty = conventions.expected.names and isinstance(data, pd.DataFrame)
    given = data if may_be_empty else as_frame(data)
    COLUMNS.check(given.shape[1], "The table")
    notes = list(given.attrs.get("notes", ()))
    plain = [_plain_name(name) for name in given.columns]
    names = distinct_names(plain)
    if renamed := [name for name, old in zip(names, plain, strict=True) if name != old]:
        notes.append(f"Named columns whose name was repeated: {listed(renamed)}.")
    cells = given.set_axis(names, axis="columns")
    cells.attrs = {}  # pandas would copy them with every column.
    name_row = _row_namer(cells, numbers)
    table, typing_notes = type_table(cells, name_row, conventions)
    if given.attrs.get("decimal") in (".", ","):
        table.attrs["decimal"] = given.attrs["decimal"]
    return Source(table, cells, list(dict.fromkeys(notes + typing_notes)), name_row, numbers)


def _plain_name(name: Any) -> str | int:
    """Return a name that a model file can hold."""
    if isinstance(name, tuple):
        return " ".join(filter(None, map(as_text, name)))
    return name if type(name) is int else as_text(name)


def _row_namer(cells: pd.DataFrame, numbers: pd.Index | None) -> RowNamer:
    """Name rows by their `numbers` in a file or else by label, and by any identifier."""
    name_row = (
        name_by_index(cells.index) if numbers is None else name_by_index(numbers, str(numbers.name))
    )
    name = next(filter(names_rows, cells.columns), None)
    return name_row if name is None else with_identifier(name_row, cells[name])
