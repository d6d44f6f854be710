"""The table and the settings that a command's options describe."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from covey.cli import parsing
from covey.errors import CoveyError
from covey.table.parts import comes_in_parts
from covey.table.read import read_source
from covey.table.source import Source
from covey.table.typed import Expected
from covey.workflow.settings import Settings


def read_input(given: SimpleNamespace, expected: Expected | None = None) -> Source:
    if is_in_parts(given) and not Path(given.file).expanduser().is_file():
        raise CoveyError(
            f"{given.file} is a folder or a pattern, but this command reads one file. "
            "Name one of the table's files."
        )
    return read_source(given.file, **read_options(given), expected=expected)


def is_in_parts(given: SimpleNamespace) -> bool:
    """Tell whether the table is one for Dask, rather than for this process's memory."""
    return bool(getattr(given, "scheduler", None)) or comes_in_parts(given.file)


def read_options(given: SimpleNamespace) -> dict[str, Any]:
    return {
        "sheet": given.sheet,
        "sep": given.sep,
        "encoding": given.encoding,
        "decimal": given.decimal,
        "header": parsing.parse_header(given.header),
        "dayfirst": given.dayfirst,
    }


def read_settings(given: SimpleNamespace, source: Source) -> Settings:
    columns = source.table.columns
    return Settings(
        k=parsing.parse_k(given.k),
        method=parsing.parse_method(given.method, given.option),
        columns=parsing.parse_columns(given.column, columns),
        ignore=parsing.parse_columns(given.ignore, columns),
        roles=parsing.parse_roles(given.role, columns),
        column_weights=parsing.parse_weights(given.column_weight, columns),
        sample_weight=given.row_weight,
        scale=given.scale,
        log=parsing.parse_columns(given.log, columns),
        random_state=given.seed,
        n_jobs=given.jobs,
    )
