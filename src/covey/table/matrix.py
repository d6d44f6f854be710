"""The one form in which methods see a table: a float matrix, and what each column means."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.compute.threads import run_each
from covey.errors import CoveyError, check_number
from covey.table.frames import as_frame, check_columns, with_plain_numbers

UNSEEN = -1.0
"""The code of a level that a column has never met. It matches no known level."""

MOST_INDICATORS = 32
_CACHED_ROWS = 8192
_ROWS_FOR_THREADS = 30_000

Kind = Literal["number", "category", "ordered"]


@dataclass(frozen=True)
class _Coded:
    """A column's floats, looked up a slice at a time so that its codes stay small."""

    codes: Ints
    meanings: Floats

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, span: slice) -> Floats:
        return self.meanings.take(self.codes[span])


Encoded: TypeAlias = Floats | _Coded


@dataclass(frozen=True)
class Column:
    """One column of a `Matrix`. A category's cells hold positions in `levels`.

    `weight` multiplies the column's term in a distance. `common` lists the levels that get an
    indicator in `Matrix.euclidean`; rarer ones share none.
    """

    name: Hashable
    kind: Kind = "number"
    levels: tuple[Any, ...] = ()
    common: tuple[int, ...] = ()
    weight: float = 1.0

    @classmethod
    def learn(cls, cells: pd.Series, *, categorical: bool = False) -> "Column":
        """Describe a column by its type. Booleans and text are categories, with levels sorted."""
        return cls.learn_and_encode(cells, categorical=categorical)[0]

    @classmethod
    def learn_and_encode(
        cls, cells: pd.Series, *, categorical: bool = False
    ) -> tuple["Column", Encoded]:
        """Do both at the cost of one: most of the time goes on matching text."""
        cells = with_plain_numbers(cells)
        if cells.dtype.kind in "mMc":
            raise CoveyError(
                f"Column {cells.name!r} holds {cells.dtype} values, which have no distance here. "
                "Leave it out, or turn it into a number."
            )
        if cells.dtype.kind in "iuf" and not categorical:
            column = cls(cells.name)
            return column, column.encode(cells)
        codes, found = _factorize(cells)
        if not isinstance(cells.dtype, pd.CategoricalDtype):
            key = str if cells.dtype == object else None  # Mixed types have no other order.
            column = cls._category(cells.name, codes, found, sorted(found, key=key))
        elif cells.dtype.ordered and not categorical:
            column = cls(cells.name, "ordered", tuple(found))
        else:
            column = cls._category(cells.name, codes, found, found)
        return column, _Coded(codes, column._positions(found))

    @classmethod
    def _category(
        cls, name: Hashable, codes: Ints, found: list[Any], levels: list[Any]
    ) -> "Column":
        column = cls(name, "category", tuple(levels), tuple(range(len(levels))))
        if len(levels) <= MOST_INDICATORS:
            return column
        positions = column._positions(found)[codes[codes >= 0]].astype(np.intp)
        counts = np.bincount(positions, minlength=len(levels))
        common = np.sort(np.argsort(-counts, kind="stable")[:MOST_INDICATORS])
        return replace(column, common=tuple(common.tolist()))

    def encode(self, cells: pd.Series) -> Floats:
        """Return the cells as floats, with NaN for a blank."""
        if self.kind != "number":
            codes, found = _factorize(cells)
            return _Coded(codes, self._positions(found))[:]
        try:
            return cells.to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise CoveyError(f"Column {self.name!r} must hold numbers: {error}.") from None

    def _positions(self, found: list[Any]) -> Floats:
        """Return where each found value lies among the levels, then NaN for a blank's code, -1."""
        known = {level: code for code, level in enumerate(self.levels)}
        # An unknown level has no place in an order, so there it counts as a blank.
        unknown = UNSEEN if self.kind == "category" else np.nan
        return np.array([*(known.get(level, unknown) for level in found), np.nan])

    def decode(self, values: Floats) -> Any:
        """Return encoded values as numbers or levels."""
        if self.kind == "number":
            return values
        codes = np.rint(np.nan_to_num(values, nan=UNSEEN)).astype(np.intp)
        return pd.Categorical.from_codes(codes, list(self.levels), ordered=self.kind == "ordered")


@dataclass(frozen=True, eq=False)
class Matrix:
    """Rows by columns of floats, in C order, with NaN for a blank."""

    values: Floats
    columns: tuple[Column, ...]

    @classmethod
    def of_numbers(cls, values: Floats, names: Sequence[Hashable] | None = None) -> "Matrix":
        names = range(values.shape[1]) if names is None else names
        return cls(values, tuple(map(Column, names)))

    @classmethod
    def encode(cls, frame: pd.DataFrame, columns: Sequence[Column]) -> "Matrix":
        """Encode a frame whose columns come in the order of `columns`."""
        pairs = zip(columns, frame.items(), strict=True)
        return _stack([(column, column.encode(cells)) for column, (_, cells) in pairs], n_jobs=1)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> list[Hashable]:
        return [column.name for column in self.columns]

    @property
    def is_category(self) -> Any:
        """A mask of the columns that are unordered categories."""
        return np.array([column.kind == "category" for column in self.columns], dtype=bool)

    @property
    def column_weights(self) -> Floats:
        return np.array([column.weight for column in self.columns])

    @cached_property
    def has_blanks(self) -> bool:
        return bool(self.values.size and np.isnan(self.values.min()))

    def take(self, rows: Any) -> "Matrix":
        return Matrix(np.ascontiguousarray(self.values[rows]), self.columns)

    def select(self, positions: Sequence[int]) -> "Matrix":
        return Matrix(
            self.values.take(positions, axis=1), tuple(self.columns[j] for j in positions)
        )

    def weighted(self, weights: Mapping[Any, float] | Sequence[float] | None) -> "Matrix":
        """Multiply the columns' weights, given by name or one for each column."""
        if weights is None:
            return self
        if isinstance(weights, Mapping | pd.Series):
            check_columns(list(weights.keys()), self.names, "column_weights")
            weights = [weights.get(name, 1.0) for name in self.names]
        if len(weights) != len(self.columns):
            raise CoveyError(f"There are {len(weights)} weights for {len(self.columns)} columns.")
        columns = [
            replace(column, weight=column.weight * check_number(f"weight of {column.name}", weight))
            for column, weight in zip(self.columns, weights, strict=True)
        ]
        return Matrix(self.values, tuple(columns))

    def euclidean(self) -> "Matrix":
        """Return plain numbers whose squared distances honour the weights.

        A category becomes a 0/1 indicator for each common level, and an order its positions.
        """
        if all(column.kind == "number" and column.weight == 1 for column in self.columns):
            return self
        names: list[Hashable] = []
        sources: list[int] = []
        codes: list[float] = []
        for j, column in enumerate(self.columns):
            if column.kind == "category":
                names += [f"{column.name}={column.levels[code]}" for code in column.common]
                codes += column.common
            else:
                names.append(column.name)
                codes.append(np.nan)
            sources += [j] * (len(names) - len(sources))
        values = self.values.take(sources, axis=1)
        np.equal(values, codes, out=values, where=~np.isnan(values) & ~np.isnan(codes))
        values *= np.sqrt(self.column_weights[sources])
        return Matrix.of_numbers(values, names)

    def filled(self) -> "Matrix":
        """Return `euclidean` with blanks at their column's mean, for code that cannot skip them."""
        plain = self.euclidean()
        if not plain.has_blanks:
            return plain
        blank = np.isnan(plain.values)
        means = np.nansum(plain.values, axis=0) / np.maximum((~blank).sum(axis=0), 1)
        return Matrix(
            np.where(blank, means.astype(plain.values.dtype), plain.values), plain.columns
        )

    def to_frame(self) -> pd.DataFrame:
        decoded = {j: column.decode(self.values[:, j]) for j, column in enumerate(self.columns)}
        return pd.DataFrame(decoded).set_axis(self.names, axis="columns")


def as_matrix(
    data: Any, categorical: Collection[Hashable] | None = None, n_jobs: int | None = 1
) -> Matrix:
    """Encode any table or array as it stands, with no scaling.

    `categorical` lists, by name or position, number columns to treat as categories.
    """
    if isinstance(data, Matrix):
        return data
    frame = as_frame(data)
    names = list(frame.columns)
    wanted = [categorical] if isinstance(categorical, str) else categorical
    chosen = [_name_of(key, names) for key in (() if wanted is None else wanted)]
    check_columns(chosen, names, "categorical")
    n_jobs = n_jobs if len(frame) > _ROWS_FOR_THREADS else 1
    learnt = run_each(
        lambda cells: Column.learn_and_encode(cells, categorical=cells.name in chosen),
        [cells for _, cells in frame.items()],
        n_jobs,
    )
    return _stack(learnt, n_jobs)


def _stack(encoded: Sequence[tuple[Column, Encoded]], n_jobs: int | None) -> Matrix:
    """Lay columns side by side, in runs of rows that stay in the cache."""
    columns, by_column = zip(*encoded, strict=True)
    values = np.empty((len(by_column[0]), len(columns)))

    def fill(start: int) -> None:
        span = slice(start, start + _CACHED_ROWS)
        run = values[span]
        for j, cells in enumerate(by_column):
            run[:, j] = cells[span]
        if (infinite := np.isinf(run)).any():
            name = columns[infinite.any(axis=0).argmax()].name
            raise CoveyError(f"Column {name!r} holds infinity. Blank or fix that cell.")

    run_each(fill, range(0, len(values), _CACHED_ROWS), n_jobs)
    return Matrix(values, columns)


def _factorize(cells: pd.Series) -> tuple[Ints, list[Any]]:
    """Return each cell's code, -1 for a blank, and the values that the codes stand for."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.array.codes, cells.dtype.categories.tolist()
    codes, found = cells.factorize()
    return codes, found.tolist()


def _name_of(key: Hashable, names: list[Hashable]) -> Hashable:
    is_position = isinstance(key, int | np.integer) and key not in names
    return dict(enumerate(names)).get(key, key) if is_position else key  # type: ignore[call-overload]
