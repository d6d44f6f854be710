"""Writes the labelled table: every row and cell as given, and then the results."""

import datetime
import os
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from covey.errors import CoveyError
from covey.table.cells.text import is_text, matches, to_arrow
from covey.table.files import FilePath, check_not_input, replacing
from covey.table.formats.stored import with_index_as_columns
from covey.table.formats.write_text import write_text
from covey.table.source import Source
from covey.table.wording import distinct_names, listed

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
SUFFIXES = (*_SEPARATORS, ".xlsx", ".parquet")
# No unit, leading zero or sixteenth digit, so that as a number it says just the same.
_ONLY_A_NUMBER = r"^\s*-?(?:0|[1-9](?:[,.' \p{Z}]?\d){0,14})(?:[.,]\d+)?(?:[eE][-+]?\d+)?\s*$"


def write_labeled(source: Source, results: pd.DataFrame, to: FilePath | IO[bytes]) -> list[str]:
    """Write to a file in the format of its suffix, or to a stream as CSV, and return notes."""
    given = with_index_as_columns(source.cells).reset_index(drop=True)
    names = _free_names(results.columns, given.columns)
    added = results.set_axis(names, axis="columns").reset_index(drop=True)
    frame = pd.concat([given, added], axis="columns")
    n_index = given.shape[1] - source.table.shape[1]
    numbers = {
        j: cells.to_numpy()
        for j, (_, cells) in enumerate(source.table.items(), n_index)
        if cells.dtype.kind in "iuf"
    }
    if isinstance(to, str | os.PathLike):
        _write_file(frame, numbers, Path(to), source)
    else:
        write_text(frame, numbers, to, ",", bom=False)
    if changed := [name for name in names if name not in results.columns]:
        return [
            f"The table has columns with Covey's names, so the results are in {listed(changed)}."
        ]
    return []


def check_output(path: FilePath, source: Source) -> None:
    """Refuse a path that the labelled table cannot go to. Call it before any slow work."""
    check_not_input(path, source.path)
    if Path(path).suffix.lower() not in SUFFIXES:
        raise CoveyError(f"Cannot tell how to write {path}. End it with {', '.join(SUFFIXES)}.")


def _free_names(wanted: Iterable[Hashable], taken: Iterable[Hashable]) -> list[str]:
    """Avoid the user's names in any letter case, since Excel and databases ignore it."""
    return distinct_names(wanted, (str(name).casefold() for name in taken))


def _write_file(
    frame: pd.DataFrame, numbers: dict[int, np.ndarray], path: Path, source: Source
) -> None:
    check_output(path, source)
    suffix = path.suffix.lower()
    with replacing(path) as (draft,):
        if suffix == ".xlsx":
            from covey.table.formats.write_workbook import write_workbook

            stored = frame if source.is_workbook else _with_numbers(frame, numbers, mix=True)
            write_workbook(stored, draft, source.number_formats)
        elif suffix == ".parquet":
            _write_parquet(_with_numbers(frame, numbers, mix=False), draft)
        else:
            with draft.open("wb") as file:
                write_text(frame, numbers, file, _SEPARATORS[suffix], bom=True)


def _with_numbers(
    frame: pd.DataFrame, numbers: dict[int, np.ndarray], *, mix: bool
) -> pd.DataFrame:
    """Store numbers that came as text as numbers, where that loses nothing.

    Only if `mix` is true may a column then hold both numbers and text.
    """
    frame = frame.copy(deep=False)
    for j, values in numbers.items():
        cells = frame.iloc[:, j]
        if not is_text(cells):
            continue
        is_plain = matches(to_arrow(cells), _ONLY_A_NUMBER) & ~np.isnan(values)
        if (is_plain | cells.isna().to_numpy()).all():
            frame.isetitem(j, values)
        elif mix:
            frame.isetitem(
                j, np.where(is_plain, values.astype(object), cells.to_numpy(object, na_value=None))
            )
    return frame


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    from pyarrow.parquet import write_table

    columns = [_one_type(cells) for _, cells in frame.items()]
    write_table(pa.table(columns, distinct_names(map(str, frame.columns))), path)


def _one_type(cells: pd.Series) -> pa.Array:
    """A Parquet column has one type, so a mixture of numbers and words is stored as text."""
    held = set(map(type, cells.dropna())) if cells.dtype == object else set()
    if held == {datetime.date, datetime.datetime}:  # A sheet gives midnight as a date.
        return pa.array(pd.to_datetime(cells))
    if len(held) > 1:
        return to_arrow(cells)
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return to_arrow(cells)
