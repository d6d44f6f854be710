"""What `analyze` and a model take as a table, beyond what every function does."""

import os
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from covey.errors import CoveyError
from covey.table.read import as_source, read_source
from covey.table.source import Source
from covey.table.typed import Expected

_READING_OPTIONS = "sheet", "sep", "encoding", "decimal", "header", "dayfirst"


def open_table(data: Any, reading: Mapping[str, Any], expected: Expected | None = None) -> Source:
    """Take a table in memory, or read a file with the options of `read_table`."""
    if unknown := [name for name in reading if name not in _READING_OPTIONS]:
        raise TypeError(
            f"There is no option {unknown[0]!r}. Those for reading a file are "
            f"{', '.join(_READING_OPTIONS)}. A method's own go in an estimator, as in "
            "analyze(table, k=4, method=covey.Hierarchical(linkage='average'))."
        )
    if isinstance(data, str | os.PathLike):
        return read_source(data, expected=expected, **reading)
    if reading:
        raise CoveyError(
            f"{next(iter(reading))} says how to read a file, but this table is in memory. "
            "Leave it out, or give the file's path."
        )
    return as_source(data, expected)


def record_as_row(data: Any, features: list[Hashable]) -> Any:
    """Turn one record, a dict of single values or a dataframe's row, into a table of one row."""
    if (
        isinstance(data, Mapping)
        and data
        and not any(map(pd.api.types.is_list_like, data.values()))
    ):
        return pd.DataFrame([data])
    # To a model of one column, a Series is that column, unless it is indexed by that name.
    if isinstance(data, pd.Series) and (
        len(features) > 1 or (isinstance(features[0], str) and features[0] in data.index)
    ):
        return pd.DataFrame([data]).infer_objects()
    return data
