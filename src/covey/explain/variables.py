"""A table's columns in the form that descriptions count and measure."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.table.feature import Feature
from covey.table.matrix import Column
from covey.table.roles import Role

MOST_LEVELS = 200
OTHER_LEVELS = "(other levels)"


@dataclass(frozen=True, eq=False)
class Variable:
    """One column as floats, with NaN for a blank.

    A date holds seconds since 1970. A category or an order holds positions in `levels`.
    """

    name: Hashable
    kind: str
    values: Floats
    levels: tuple[Any, ...] = ()

    def take(self, rows: Any) -> "Variable":
        return replace(self, values=self.values[rows])

    @property
    def codes(self) -> Ints:
        """Positions in `levels`, with a blank just past the last."""
        return np.fmin(self.values, len(self.levels)).astype(np.intp)

    @property
    def counts(self) -> Ints:
        """The number of rows at each level."""
        return np.bincount(self.codes, minlength=len(self.levels) + 1)[:-1]


def as_variable(cells: pd.Series, role: Role) -> Variable | None:
    """Convert a column, or return None if its role leaves nothing to summarise."""
    kind = role.kind
    if kind == "category":
        return _category(cells)
    if kind == "ordered":
        positions, _ = Feature(Column(cells.name, kind, role.levels)).codes_of(cells)
        return Variable(cells.name, kind, positions, tuple(map(_plain_level, role.levels)))
    if kind == "number":
        return Variable(cells.name, kind, finite_numbers(cells))
    if kind == "date" and cells.dtype.kind == "M":
        moments = pd.DatetimeIndex(cells).tz_localize(None).to_numpy()
        return Variable(
            cells.name, kind, (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        )
    return None


def finite_numbers(cells: pd.Series) -> Floats:
    """Return a column as floats, with NaN for whatever is not a finite number."""
    if cells.dtype.kind not in "biuf":
        cells = pd.to_numeric(cells.astype(object), errors="coerce")
    values = cells.to_numpy(dtype=np.float64, na_value=np.nan)
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def as_dates(statistics: pd.DataFrame) -> pd.DataFrame:
    """Turn the range and quartiles of date variables back into dates."""
    seconds = statistics.loc[:, "min":"max"].round()
    dates = seconds.to_numpy().astype("datetime64[s]")
    return pd.DataFrame(dates, index=seconds.index, columns=seconds.columns)


def _category(cells: pd.Series) -> Variable:
    is_time = cells.infer_objects().dtype.kind in "mM"  # Which `Column` takes only as levels.
    cells = cells.astype("category") if is_time else cells
    column, positions = Column.learn_and_encode(cells, categorical=True)
    levels = tuple(map(_plain_level, column.levels))
    variable = Variable(cells.name, "category", positions[:], levels)
    return variable if len(levels) <= MOST_LEVELS else _pool_rare_levels(variable)


def _pool_rare_levels(variable: Variable) -> Variable:
    kept = np.sort(np.argsort(-variable.counts, kind="stable")[: MOST_LEVELS - 1])
    positions = np.append(np.full(len(variable.levels), len(kept)), np.nan)
    positions[kept] = np.arange(len(kept))
    levels = (*(variable.levels[j] for j in kept), OTHER_LEVELS)
    return replace(variable, values=positions[variable.codes], levels=levels)


def _plain_level(level: Any) -> Any:
    """Show as 1 the code that became 1.0 only because its column has blanks."""
    return int(level) if isinstance(level, float) and level.is_integer() else level
