"""What a table holds, before any clustering."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.explain.correlation import correlate
from covey.explain.shown import Summarized
from covey.explain.statistics import STATISTICS, summarize
from covey.explain.summary import Summary
from covey.explain.variables import Variable, as_variable, finite_numbers
from covey.table.absurd import GAP, learn_bounds
from covey.table.conform import conform
from covey.table.read import as_source
from covey.table.roles import Role, assign_roles
from covey.table.wording import RowNamer, counted

_CELLS_NAMED = 3


@dataclass(frozen=True, repr=False, eq=False)
class Description(Summarized):
    """The result of `describe`.

    Attributes
    ----------
    columns : DataFrame
        Each column's `role`, the `reason` for it, its `type` and its number of `blanks`.
    numbers : DataFrame
        `count`, `mean`, `sd`, `min`, `q1`, `median`, `q3` and `max` of each numeric column.
    levels : DataFrame
        `count` and `share` of each level, indexed by column and level.
    correlations : DataFrame
        Between the numeric columns, by the method named in `correlation`.
    """

    n_rows: int
    columns: pd.DataFrame
    numbers: pd.DataFrame
    levels: pd.DataFrame
    correlations: pd.DataFrame
    correlation: str
    notes: list[str]

    def summary(self) -> Summary:
        tables = {
            "Columns": self.columns,
            "Numbers": self.numbers,
            "Levels": self.levels,
            f"{self.correlation.title()} correlations": self.correlations,
        }
        return Summary(
            f"A table of {self.n_rows:,} rows and {len(self.columns):,} columns",
            tables={heading: table for heading, table in tables.items() if len(table)},
            notes=self.notes,
        )


def describe(
    table: Any, correlation: str = "pearson", *, roles: Mapping[Any, str] | None = None
) -> Description:
    """Give each column's role, blanks, quartiles or level counts, and the correlations.

    Parameters
    ----------
    table : DataFrame, array or path
    correlation : {"pearson", "spearman", "kendall"}
        Each pair of columns uses the rows where both have a value.
    roles : dict, optional
        Roles by column name, in place of those that Covey would choose.

    Examples
    --------
    >>> found = describe({"age": [21, 35, None, 60], "plan": ["a", "b", "a", "a"]})
    >>> found.columns["blanks"].tolist(), found.levels.loc["plan", "count"].to_dict()
    ([1, 0], {'a': 3, 'b': 1})
    """
    source = as_source(table)
    assigned = assign_roles(source.table, roles)
    typed, notes = conform(source.table, assigned)
    notes = [*source.notes, *notes, *_absurd_notes(typed, assigned, source.name_row)]
    return describe_typed(typed, assigned, correlation, notes)


def describe_typed(
    table: pd.DataFrame,
    roles: Mapping[Hashable, Role],
    correlation: str = "pearson",
    notes: list[str] | None = None,
) -> Description:
    """Describe a table whose columns already have their types and roles."""
    columns = pd.DataFrame(
        {
            "role": [roles[name].kind for name in table],
            "reason": [roles[name].reason for name in table],
            "type": table.dtypes.astype(str),
            "blanks": [cells.isna().sum() for _, cells in table.items()],
        }
    )
    # A 0/1 column is a category, yet its mean and its correlations are still worth having.
    numeric = {
        name: finite_numbers(cells)
        for name, cells in table.items()
        if roles[name].kind == "number"
        or (cells.dtype.kind in "iuf" and roles[name].kind != "identifier")
    }
    numbers = pd.DataFrame(map(summarize, numeric.values()), list(numeric), STATISTICS)
    categories = (
        as_variable(cells, roles[name])
        for name, cells in table.items()
        if roles[name].kind in ("category", "ordered")
    )
    return Description(
        n_rows=len(table),
        columns=columns,
        numbers=numbers.astype({"count": int}),
        levels=_count_levels(filter(None, categories)),
        correlations=correlate(pd.DataFrame(numeric, copy=False), correlation),
        correlation=correlation,
        notes=list(notes or []),
    )


def _absurd_notes(
    table: pd.DataFrame, roles: Mapping[Hashable, Role], name_row: RowNamer
) -> Iterator[str]:
    """Point out codes such as 999 and slips of the keyboard, which bend means and correlations."""
    columns = {name: finite_numbers(table[name]) for name in table if roles[name].kind == "number"}
    columns = {name: values for name, values in columns.items() if not np.isnan(values).all()}
    literal = {j for j, name in enumerate(columns) if roles[name].is_given}
    extents = learn_bounds(list(columns.values()), [GAP] * len(columns), literal)
    for (name, values), extent in zip(columns.items(), extents, strict=True):
        if len(rows := np.flatnonzero(extent.sound.flag(values))):
            cells = [f"{values[row]:.15g} in {name_row(row)}" for row in rows[:_CELLS_NAMED]]
            yield (
                f"Column {name!r} has {counted(len(rows), 'value')} far from the usual ones, "
                f"such as {', '.join(cells)}. The figures above include every value."
            )


def _count_levels(variables: Iterable[Variable]) -> pd.DataFrame:
    rows = []
    for variable in variables:
        counts = variable.counts
        shares = counts / max(counts.sum(), 1)
        rows += [(variable.name, *row) for row in zip(variable.levels, counts, shares, strict=True)]
    levels = pd.DataFrame(rows, columns=["column", "level", "count", "share"])
    return levels.set_index(["column", "level"])
