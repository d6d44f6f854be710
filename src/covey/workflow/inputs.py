"""Opens what the caller gives to `analyze` or to a model: a path, a table or one record."""

import os
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from covey.errors import CoveyError
from covey.table.cells.text import fold_name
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


def without_spare_columns(data: Any, expected: Expected) -> Any:
    """Drop a dataframe's unclustered columns: typing names and dates takes longer than labelling.

    They stay if they may matter: to word a refusal, or to settle the decimal mark of some text.
    """
    if not isinstance(data, pd.DataFrame):
        return data
    wanted, names = expected.names, [fold_name(name) for name in data.columns]
    types = zip(names, data.dtypes, strict=True)
    has_numbers_as_text = any(
        name in expected.numbers and t.kind not in "biuf" for name, t in types
    )
    if has_numbers_as_text or not wanted < set(names):
        return data
    return data.loc[:, [name in wanted for name in names]]
