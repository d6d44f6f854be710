"""The table and the settings that a command's options describe."""

from types import SimpleNamespace

from covey.cli import parsing
from covey.table.read import read_source
from covey.table.source import Source
from covey.table.typed import Expected
from covey.workflow.settings import Settings


def read_input(given: SimpleNamespace, expected: Expected | None = None) -> Source:
    return read_source(
        given.file,
        sheet=given.sheet,
        sep=given.sep,
        encoding=given.encoding,
        decimal=given.decimal,
        header=parsing.parse_header(given.header),
        dayfirst=given.dayfirst,
        expected=expected,
    )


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
