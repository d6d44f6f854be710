"""Types every column of a table, and settles what one column alone cannot."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from covey.errors import CoveyError
from covey.table.cells.column import Reading, Typed, type_column
from covey.table.cells.text import as_text, fold_name
from covey.table.columnwise import map_columns
from covey.table.wording import RowNamer, counted, listed


@dataclass(frozen=True)
class Expected:
    """How a model's columns were read when it was fitted. A few new rows cannot show that.

    Names and levels are folded.
    """

    numbers: Collection[str] = ()
    levels: Mapping[str, Collection[str]] = field(default_factory=dict)
    decimal: str | None = None

    @property
    def names(self) -> set[str]:
        return {*self.numbers, *self.levels}


@dataclass(frozen=True)
class Conventions:
    """What the user, the file or a model says about how cells are written.

    `usual_decimal` is the mark that goes with the file's separator, if one does.
    """

    decimal: str | None = None
    dayfirst: bool | None = None
    usual_decimal: str | None = "."
    expected: Expected = field(default_factory=Expected)


def type_table(
    cells: pd.DataFrame, name_row: RowNamer, conventions: Conventions
) -> tuple[pd.DataFrame, list[str]]:
    """Return the typed table and notes. ``attrs["decimal"]`` is its decimal mark, if known."""
    # Columns that need no change stay Series, so that pandas copies them before any write.
    columns = dict(cells.reset_index(drop=True).items())
    read = partial(_read, name_row=name_row, conventions=conventions)
    typed = dict(zip(columns, map_columns(read, columns.values(), len(cells)), strict=True))
    decimal = conventions.decimal or _proved(typed.values(), conventions.usual_decimal)
    decimal = decimal or conventions.expected.decimal
    doubtful = [name for name, column in typed.items() if column.doubtful is not None]
    notes: list[str] = []
    if doubtful and not conventions.decimal:
        name = max(doubtful, key=lambda name: typed[name].are_thousands)
        decimal, notes = _settle(columns[name], typed[name], name_row, decimal, conventions)
        if decimal != ".":
            typed |= {name: read(columns[name], decimal=decimal) for name in doubtful}
    values = {name: column.values for name, column in typed.items()}
    table = pd.DataFrame(values, pd.RangeIndex(len(cells)), copy=False)
    table.index = cells.index
    if decimal:
        table.attrs["decimal"] = decimal
    return table, notes + _gather_notes(typed)


def _read(
    cells: pd.Series, name_row: RowNamer, conventions: Conventions, decimal: str = "."
) -> Typed:
    name, expected = fold_name(cells.name), conventions.expected
    reading = Reading(
        name_row,
        decimal=conventions.decimal or decimal,
        insist_on_decimal=conventions.decimal is not None,
        dayfirst=conventions.dayfirst,
        is_number=name in expected.numbers,
        levels=expected.levels.get(name),
    )
    try:
        return type_column(cells, reading)
    except UnicodeError as error:
        raise CoveyError(
            f"Column {cells.name!r} holds broken text ({error}). Read it with its right encoding."
        ) from error


def _proved(columns: Iterable[Typed], usual: str | None) -> str | None:
    """Return the one decimal mark that the columns show. A rare one counts only if it is usual."""
    marks = (column.mark for column in columns if column.mark)
    signs = {mark.sign for mark in marks if not mark.is_rare or mark.sign == usual}
    return signs.pop() if len(signs) == 1 else None


def _settle(
    cells: pd.Series,
    column: Typed,
    name_row: RowNamer,
    proved: str | None,
    conventions: Conventions,
) -> tuple[str, list[str]]:
    """Settle a cell such as ``1,234`` by other columns, its neighbours or custom, or refuse."""
    row = column.doubtful or 0
    cell = as_text(cells.iloc[row]).strip()
    mark, other = (",", ".") if "," in cell else (".", ",")
    usual = conventions.usual_decimal
    where = f"Column {cells.name!r} holds {cell!r} in {name_row(row)}"
    way_out = "Set decimal to '.' or ',' to say which is the decimal mark."
    if proved and proved in (mark, usual, conventions.expected.decimal):
        return proved, []
    if proved or column.are_thousands:
        decimal = other
    elif usual == "." or mark == (usual or "."):
        decimal = usual or "."
    else:
        raise CoveyError(
            f"{where}, and nothing in the file shows whether {mark!r} marks decimals or "
            f"thousands. {way_out}"
        )
    meaning = "decimals" if mark == decimal else "thousands"
    return decimal, [f"{where}, where {mark!r} is taken to mark {meaning}. {way_out}"]


def _gather_notes(typed: Mapping[Hashable, Typed]) -> list[str]:
    def tally(count: Callable[[Typed], int], sentence: str) -> list[str]:
        names = [name for name, column in typed.items() if count(column)]
        total = counted(sum(map(count, typed.values())), "cell")
        return [sentence.format(cells=total, columns=listed(names))] if names else []

    return [
        *tally(
            lambda column: bool(column.mark and column.mark.sign == ","),
            "Read decimal commas in {columns}.",
        ),
        *tally(
            lambda column: column.n_marked,
            "Read a missing-value marker as blank in {cells} of {columns}.",
        ),
        *tally(
            lambda column: column.n_tidied,
            "Tidied the spaces or accents of {cells} in {columns}.",
        ),
        *(note for column in typed.values() for note in column.notes),
    ]
