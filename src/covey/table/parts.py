"""A table that comes in parts: a Parquet folder, a glob of files, or one large Parquet file."""

import glob
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from covey.errors import CoveyError
from covey.table.formats.stored import with_index_as_columns
from covey.table.read import STANDARD_INPUT, as_source, read_source
from covey.table.source import Source
from covey.table.typed import Expected

LABELED_FOLDER = "labeled.parquet"
_PARQUET = (".parquet", ".parq", ".pq")
_PART_CELLS = 8_000_000
_LARGE_FILE_CELLS = 200_000_000  # An analysis in memory takes about 60 bytes for each.
_TEXT_BYTES_PER_CELL = 6


@dataclass(frozen=True)
class TextPart:
    """A whole text file, read as any other is."""

    path: Path
    n_cells: int  # An estimate.
    options: dict[str, Any] = field(default_factory=dict)

    def read(
        self, expected: Expected | None = None, columns: Collection[Hashable] | None = None
    ) -> Source:
        return read_source(self.path, expected=expected, **self.options)


@dataclass(frozen=True)
class ParquetPart:
    """Some row groups of a Parquet file, with the columns that its folders' names give."""

    path: Path
    n_cells: int
    fragment: Any
    schema: pa.Schema
    first_row: int

    def read(
        self, expected: Expected | None = None, columns: Collection[Hashable] | None = None
    ) -> Source:
        """Read the part; only `columns`, if they are given and it has them all."""
        names = list(columns) if columns and set(columns) <= set(self.schema.names) else None
        try:
            table = self.fragment.to_table(schema=self.schema, columns=names, use_threads=False)
            # As floats, long whole numbers beside a blank would lose digits.
            frame = with_index_as_columns(
                table.to_pandas(integer_object_nulls=True, use_threads=False)
            )
            frame.index = range(self.first_row, self.first_row + len(frame))
            return replace(as_source(frame, expected), path=self.path)
        except (pa.ArrowException, OSError, CoveyError) as error:
            raise CoveyError(f"{self.path}: {error}") from None


Part = TextPart | ParquetPart


def comes_in_parts(where: str) -> bool:
    """Tell whether `where` is a folder, a glob, or a Parquet file too large to read at once."""
    path = Path(where).expanduser()
    if not path.is_file():
        return path.is_dir() or glob.escape(where) != where
    return (
        _is_parquet(path)
        and sum(part.n_cells for part in _parquet_parts([path], None)) > _LARGE_FILE_CELLS
    )


def find_parts(where: str, **options: Any) -> list[Part]:
    """List the parts in the order of their names. `options` are for reading text files."""
    if where == STANDARD_INPUT:
        raise CoveyError("Workers cannot read standard input. Save the table as a file.")
    root = Path(where).expanduser().absolute()
    files = _list_files(root)
    if all(map(_is_parquet, files)):
        parts: list[Part] = list(_parquet_parts(files, root if root.is_dir() else None))
    elif any(map(_is_parquet, files)):
        raise CoveyError(f"{where} matches both Parquet and other files. Narrow it to one kind.")
    else:
        parts = [
            TextPart(file, file.stat().st_size // _TEXT_BYTES_PER_CELL + 1, options)
            for file in files
        ]
    if not parts:
        raise CoveyError(f"{where} has column names but no rows.")
    return parts


def _list_files(root: Path) -> list[Path]:
    if root.is_dir():
        # Names that begin with . or _ are writers' bookkeeping, and earlier results are no input.
        files = [
            file
            for file in root.rglob("*")
            if _is_parquet(file)
            and not any(
                name[0] in "._" or name == LABELED_FOLDER for name in file.relative_to(root).parts
            )
        ]
    else:
        files = [root] if root.exists() else list(map(Path, glob.glob(str(root), recursive=True)))  # noqa: PTH207
    if not (files := sorted(file for file in files if file.is_file())):
        if root.is_dir():
            raise CoveyError(
                f"{root} holds no Parquet file. For CSV files, give '{root / '*.csv'}'."
            )
        raise CoveyError(f"No file matches {root}.")
    return files


def _is_parquet(file: Path) -> bool:
    return file.suffix.lower() in _PARQUET


def _parquet_parts(files: list[Path], root: Path | None) -> Iterator[ParquetPart]:
    from pyarrow.dataset import dataset

    folders = {"partitioning": "hive", "partition_base_dir": str(root)} if root else {}
    try:
        found = dataset(list(map(str, files)), format="parquet", **folders)
        fragments = list(found.get_fragments())
        schemas = [fragment.physical_schema for fragment in fragments]
        schema = pa.unify_schemas([found.schema, *schemas], promote_options="permissive")
    except (pa.ArrowException, OSError) as error:
        raise CoveyError(
            f"The Parquet files are damaged, or their columns disagree ({error})."
        ) from None
    for fragment, own in zip(fragments, schemas, strict=True):
        check_same_columns(own.names, fragment.path, schemas[0].names, fragments[0].path)
        first_row, groups = 0, [group for group in fragment.row_groups if group.num_rows]
        while groups:
            taken: list[int] = []
            n_rows = 0
            while groups and (
                not taken or (n_rows + groups[0].num_rows) * len(schema) <= _PART_CELLS
            ):
                n_rows += groups[0].num_rows
                taken.append(groups.pop(0).id)
            subset = fragment.subset(row_group_ids=taken)
            yield ParquetPart(Path(fragment.path), n_rows * len(schema), subset, schema, first_row)
            first_row += n_rows


def check_same_columns(
    names: Collection[Hashable],
    file: Path | str,
    first_names: Collection[Hashable],
    first_file: Path | str,
) -> None:
    if odd := set(names) ^ set(first_names):
        raise CoveyError(
            f"{file} and {first_file} have different columns: only one has {min(odd, key=str)!r}. "
            "Give files with the same columns."
        )
