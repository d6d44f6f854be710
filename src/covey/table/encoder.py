"""Turns any rows into the matrix that a model was fitted on, and its centres back again."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from covey.arrays import Bools, Floats, Ints
from covey.errors import CoveyError
from covey.table.cells.column import as_numbers
from covey.table.cells.text import fold, fold_name, is_number
from covey.table.columnwise import map_blocks
from covey.table.feature import Feature
from covey.table.matrix import Matrix
from covey.table.saved import Saved, to_json
from covey.table.typed import Expected
from covey.table.wording import Alert, RowNamer, counted, listed, name_by_index, quoted

_BLOCK_CELLS = 1 << 18
_FEWEST_BLOCK_ROWS = 1024
_SAMPLED = 1000
_MANY_ROWS = 20  # From here on, a column that is all blank or out of range is no accident.


class Encoded(NamedTuple):
    """Encoded rows, flags for those that hold an absurd value, and notes."""

    matrix: Matrix
    outliers: Bools
    notes: list[str]


@dataclass(frozen=True)
class Encoder:
    """The clustered columns, and the decimal mark of the file that they came from."""

    parts: tuple[Feature, ...]
    decimal: str | None = None

    @property
    def features(self) -> list[Hashable]:
        return [part.name for part in self.parts]

    @cached_property
    def expected(self) -> Expected:
        """What `as_source` needs to read new rows as the first ones were read."""
        numbers, levels = set(), {}
        for part in self.parts:
            if all(map(is_number, part.column.levels)):
                numbers.add(fold_name(part.name))
            else:
                levels[fold_name(part.name)] = set(map(fold, part.column.levels))
        return Expected(numbers, levels, self.decimal)

    def select(self, names: Iterable[Hashable]) -> "Encoder":
        """Return an encoder of some of the columns, in the order given."""
        by_name = {part.name: part for part in self.parts}
        return Encoder(tuple(by_name[name] for name in names), self.decimal)

    def encode(self, table: pd.DataFrame, name_row: RowNamer | None = None) -> Encoded:
        """Encode the rows of a typed table, finding the columns by name.

        An absurd value counts as a blank, so its row is placed by the values that remain.
        """
        name_row = name_row or name_by_index(table.index)
        notes: list[str] = []
        columns: list[Floats] = []
        absurd: list[tuple[int, Ints, Floats]] = []
        for j, (part, name) in enumerate(zip(self.parts, self._find(table.columns), strict=True)):
            values = self._read(part, table[name], name_row, notes)
            notes += _range_notes(part, values)
            if part.bounds and len(rows := np.flatnonzero(part.bounds.flag(values))):
                notes.append(_absurd_note(part, values, rows, name_row))
                absurd.append((j, rows, np.clip(values[rows], part.bounds.low, part.bounds.high)))
                values = values.copy()
                values[rows] = np.nan
            columns.append(values)
        matrix = Matrix(self._stack(columns), tuple(part.encoded_column for part in self.parts))
        notes += _blank_notes(matrix, absurd, name_row)
        return Encoded(matrix, self._flag_outliers(matrix.values, absurd), notes)

    def decode(self, encoded: Matrix | Floats) -> pd.DataFrame:
        """Return encoded rows, such as centres, in the table's own names, units and levels."""
        values = encoded.values if isinstance(encoded, Matrix) else np.asarray(encoded)
        return pd.DataFrame({p.name: p.decode(values[:, j]) for j, p in enumerate(self.parts)})

    def export_state(self) -> dict[str, Any]:
        columns = [part.column for part in self.parts]
        scalings = [part.export_state() for part in self.parts]
        return to_json({"columns": columns, "scalings": scalings, "decimal": self.decimal})

    @classmethod
    def import_state(cls, saved: Saved) -> "Encoder":
        columns, scalings = saved.columns("columns"), saved.parts("scalings")
        if len({column.name for column in columns}) < len(columns):
            saved.refuse("columns", "differently named")
        if len(scalings) != len(columns):
            saved.refuse("scalings", "as many as the columns")
        decimal = saved.choice("decimal", (".", ",")) if saved.has("decimal") else None
        return cls(tuple(map(Feature.import_state, columns, scalings)), decimal)

    def _find(self, present: pd.Index) -> list[Hashable]:
        """Match each column by its name, or else by a name that differs only in case or spacing."""
        spare = {fold_name(name): name for name in present.difference(self.features, sort=False)}
        found = [
            name if name in present else spare.get(fold_name(name), name) for name in self.features
        ]
        if absent := [name for name in found if name not in present]:
            others = present.difference(found, sort=False)
            raise CoveyError(
                f"The table lacks {listed(absent)}, which the model needs. Its other columns are "
                f"{listed(_likeliest_first(others, absent[0])) or 'none'}. Rename any that is the "
                "same, or add each one that is missing, with blanks where its values are unknown."
            )
        return found

    def _read(
        self, part: Feature, cells: pd.Series, name_row: RowNamer, notes: list[str]
    ) -> Floats:
        if part.column.kind == "number":
            typed = as_numbers(cells, name_row, self.decimal)
            notes += typed.notes
            values = typed.values
            return np.where(np.isin(values, part.blanks), np.nan, values) if part.blanks else values
        codes, unseen = part.codes_of(cells)
        if unseen:
            note = (
                f"Column {part.name!r} has {counted(len(unseen), 'level')} that the model has not "
                f"seen: {listed(unseen, quoted)}. Those rows are placed by their other values."
            )
            notes.append(Alert(note))
        return codes

    def _stack(self, columns: Sequence[Floats]) -> Floats:
        """Scale the columns into rows, a block at a time so that each is written from the cache."""
        values = np.empty((len(columns[0]), len(columns)))
        step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // len(columns))

        def fill(start: int) -> None:
            for j, part in enumerate(self.parts):
                values[start : start + step, j] = part.scaled(columns[j][start : start + step])

        map_blocks(fill, range(0, len(values), step))
        return values

    def _flag_outliers(self, values: Floats, absurd: list[tuple[int, Ints, Floats]]) -> Bools:
        """Flag the rows. One left with no number gets the nearest sound values, to be placed by."""
        outliers = np.zeros(len(values), dtype=bool)
        holds_numbers = [part.bounds is not None for part in self.parts]
        stranded = [np.isnan(values[rows][:, holds_numbers]).all(axis=1) for _, rows, _ in absurd]
        for (j, rows, nearest), alone in zip(absurd, stranded, strict=True):
            outliers[rows] = True
            values[rows[alone], j] = self.parts[j].scaled(nearest[alone])
        return outliers


def _likeliest_first(names: Iterable[Hashable], wanted: Hashable) -> list[Hashable]:
    def likeness(name: Hashable) -> float:
        return SequenceMatcher(None, fold_name(name), fold_name(wanted)).ratio()

    return sorted(names, key=likeness, reverse=True)


def _absurd_note(part: Feature, values: Floats, rows: Ints, name_row: RowNamer) -> Alert:
    cells = listed(rows, lambda row: f"{values[row]:.15g} in {name_row(row)}")
    return Alert(
        f"Column {part.name!r} has {counted(len(rows), 'value')} far from the usual ones: {cells}. "
        "Such rows are flagged as outliers: they get a cluster, but have no say in where it lies."
    )


def _range_notes(part: Feature, values: Floats) -> list[str]:
    """Spot a column in another unit, such as fractions for percentages."""
    if part.bounds is None or len(values) < _MANY_ROWS:
        return []
    some = values[:: max(1, len(values) // _SAMPLED)]
    some = some[~np.isnan(some)]
    if len(some) < _MANY_ROWS or part.bounds.holds(some).mean() >= 0.5:
        return []
    note = (
        f"Most values of {part.name!r} lie outside the range that the model was fitted on, "
        f"{part.bounds.low:g} to {part.bounds.high:g}. Check the column's units."
    )
    return [Alert(note)]


def _blank_notes(
    matrix: Matrix, absurd: list[tuple[int, Ints, Floats]], name_row: RowNamer
) -> list[str]:
    if not np.isnan(matrix.values.min(initial=0)):
        return []
    blank = np.isnan(matrix.values)
    for j, rows, _ in absurd:
        blank[rows, j] = False
    counts, names, notes = np.count_nonzero(blank, axis=0), matrix.names, []
    if counts.any():
        columns = listed(np.flatnonzero(counts), lambda j: f"{counts[j]:,} in {names[j]!r}")
        cells, held = counted(counts.sum(), "blank cell"), counted(blank.any(axis=1).sum(), "row")
        notes.append(f"Found {cells} in {held} ({columns}). A row is placed by the values it has.")
    if len(blank) >= _MANY_ROWS and len(unfilled := np.flatnonzero(counts == len(blank))):
        notes.append(Alert(f"Every cell is blank in {listed([names[j] for j in unfilled])}."))
    if len(empty := np.flatnonzero(blank.all(axis=1))):
        which = f"{counted(len(empty), 'row')} with nothing to go on: {listed(empty, name_row)}"
        notes.append(Alert(f"Gave no cluster to {which}."))
    return notes
