"""The table and the settings that a command's options describe."""

from pathlib import Path
from typing import Any

from covey.cli import parsing
from covey.cli.options import Analyze, Clustering, Predict, Reading
from covey.errors import CoveyError
from covey.table.parts import comes_in_parts
from covey.table.read import read_source
from covey.table.source import Source
from covey.table.typed import Expected
from covey.workflow.settings import Settings


def is_for_dask(given: Analyze | Predict) -> bool:
    """Tell whether the table is one for Dask, rather than for this process's memory."""
    return bool(given.scheduler) or comes_in_parts(given.file)


def read_input(given: Reading, expected: Expected | None = None) -> Source:
    if not Path(given.file).expanduser().is_file() and comes_in_parts(given.file):
        raise CoveyError(
            f"{given.file} is a folder or a pattern, but this command reads one file. "
            "Name one of the table's files."
        )
    return read_source(given.file, **read_options(given), expected=expected)


def read_options(given: Reading) -> dict[str, Any]:
    return {
        "sheet": given.sheet,
        "sep": given.sep,
        "encoding": given.encoding,
        "decimal": given.decimal,
        "header": parsing.parse_header(given.header),
        "dayfirst": given.dayfirst,
    }


def read_settings(given: Clustering, source: Source) -> Settings:
    columns = source.table.columns
    return Settings(
        k=parsing.parse_k(given.k),
        method=parsing.parse_method(given.method, given.option),
        columns=parsing.parse_columns(given.column, columns),
        ignore=parsing.parse_columns(given.ignore, columns),
        roles=parsing.parse_roles(given.role, columns),
        column_weights=parsing.parse_weights(given.column_weight, columns),
        sample_weight=given.row_weight and parsing.column_named(given.row_weight, columns),
        scale=given.scale,
        log=parsing.parse_columns(given.log, columns),
        random_state=given.seed,
        n_jobs=given.jobs,
    )
