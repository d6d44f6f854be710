"""A table's columns in the form that descriptions count and measure."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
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
    def codes(self) -> Any:
        """Positions in `levels`, with a blank just past the last."""
        return np.fmin(self.values, len(self.levels)).astype(np.intp)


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
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes, found = cells.cat.codes.to_numpy(), cells.cat.categories
        order = np.arange(len(found))
    else:
        codes, found = cells.factorize()
        order = (found.astype(str) if found.dtype == object else found).argsort()
    pooled: list[str] = []
    if len(found) > MOST_LEVELS:
        counts = np.bincount(codes[codes >= 0], minlength=len(found))[order]
        order = order[np.sort(np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1])]
        pooled = [OTHER_LEVELS]
    positions = np.append(np.full(len(found), len(order)), np.nan)
    positions[order] = np.arange(len(order))
    levels = (*map(_plain_level, found[order].tolist()), *pooled)
    return Variable(cells.name, "category", positions[codes], levels)


def _plain_level(level: Any) -> Any:
    """Show as 1 the code that became 1.0 only because its column has blanks."""
    return int(level) if isinstance(level, float) and level.is_integer() else level
