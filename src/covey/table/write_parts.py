"""Writes a labelled table as a folder of Parquet files, whole or not at all."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from covey.errors import CoveyError
from covey.table.files import spare_name


def part_path(folder: Path, number: int) -> Path:
    return folder / f"part-{number:06}.parquet"


@contextmanager
def replacing_folder(folder: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """Yield a draft folder, and put it in place of `folder` on success."""
    target = folder.resolve()
    if any(file.resolve().is_relative_to(target) for file in inputs):
        raise CoveyError(f"{folder} holds the input, which is never overwritten. Use another name.")
    if target.is_dir() and not all(file.match("part-*.parquet") for file in target.iterdir()):
        raise CoveyError(f"{folder} holds files that Covey did not write. Use another name.")
    spare = spare_name(target)
    draft, earlier = spare / "draft", spare / "earlier"
    try:
        spare.mkdir()
        draft.mkdir()
        yield draft
        if target.exists():
            target.replace(earlier)
        draft.replace(target)
    except OSError as error:
        raise CoveyError(
            f"Cannot write {folder}: {error.strerror}. Earlier files are unchanged."
        ) from error
    finally:
        if earlier.exists() and not target.exists():
            earlier.replace(target)
        shutil.rmtree(spare, ignore_errors=True)


def common_schema(schemas: list[pa.Schema]) -> pa.Schema:
    """Return every part's columns, in types that hold every part's cells."""
    fields = []
    for name in dict.fromkeys(name for schema in schemas for name in schema.names):
        try:
            alone = [pa.schema([schema.field(name)]) for schema in schemas if name in schema.names]
            fields.append(pa.unify_schemas(alone, promote_options="permissive").field(name))
        except pa.ArrowException:
            fields.append(pa.field(name, pa.large_string()))
    return pa.schema(fields)


def recast(schema: pa.Schema, path: Path) -> None:
    """Write a part again if it does not have `schema`. A column that it lacks is blank."""
    if parquet.read_schema(path).equals(schema):
        return
    with parquet.ParquetFile(path) as file:
        part = file.read()
    columns = [
        part[name] if name in part.schema.names else pa.nulls(len(part)) for name in schema.names
    ]
    parquet.write_table(pa.table(columns, schema.names).cast(schema), path)
