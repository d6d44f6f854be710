"""What sets each cluster apart, in the table's own columns and units."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.compute.progress import stage
from covey.compute.threads import run_each
from covey.errors import CoveyError
from covey.explain.comparison import Comparison, Groups, compare
from covey.explain.examples import pick_examples
from covey.explain.names import name_clusters
from covey.explain.rules import find_rules
from covey.explain.shown import Summarized
from covey.explain.statistics import STATISTICS, as_repeats
from covey.explain.summary import Summary
from covey.explain.variables import as_dates, as_variable
from covey.metrics.labels import align_labels
from covey.metrics.sampling import sample_within
from covey.table.conform import conform
from covey.table.read import as_source
from covey.table.roles import Role, assign_roles

WHOLE_TABLE = "all"
SEARCHED_ROWS = 5000
_LEVELS_CONTRASTED = 8


@dataclass(frozen=True, repr=False, eq=False)
class Profile(Summarized):
    """The result of `profile`. Columns come in the order of their importance.

    Attributes
    ----------
    sizes, shares, names : Series
        Each cluster's number of rows, its share of the rows (or of their weight), and its name.
    numbers : DataFrame
        `count`, `mean`, `sd`, `min`, `q1`, `median`, `q3` and `max`, indexed by column and
        cluster. The cluster ``"all"`` is the whole table.
    dates : DataFrame
        The same for date columns, from `min` to `max`.
    levels : DataFrame
        Shares, indexed by column and level, with a column for each cluster and for ``"all"``.
    contrasts : DataFrame
        Each cluster's mean less the whole table's, in standard deviations. Its columns are pairs:
        ``(column, level)`` for a category's commonest levels, and ``(column, "")`` otherwise.
    importance : Series
        The share of each column's variance that lies between clusters, from 0 to 1.
    rules : DataFrame
        Each cluster's `rule`, with its `precision` and `recall` measured on all rows.
    typical, borderline : DataFrame
        Up to five of the table's rows for each cluster, indexed by cluster and row.
    typical_positions : ndarray
        Where the rows of `typical` are in the table.
    """

    sizes: pd.Series
    shares: pd.Series
    names: pd.Series
    numbers: pd.DataFrame
    dates: pd.DataFrame
    levels: pd.DataFrame
    contrasts: pd.DataFrame
    importance: pd.Series
    rules: pd.DataFrame
    typical: pd.DataFrame
    borderline: pd.DataFrame
    typical_positions: Ints

    def summary(self) -> Summary:
        means = self.numbers["mean"].unstack(sort=False) if len(self.numbers) else self.numbers
        tables = {
            "Clusters": pd.concat([self.names, self.sizes, self.shares.round(3)], axis=1),
            "Rules": self.rules.round(3),
            "Importance": self.importance.round(3).to_frame(),
            "Means": means,
            "Level shares": self.levels.round(3),
        }
        shown = {heading: table for heading, table in tables.items() if len(table)}
        return Summary(f"Profile of {len(self.sizes)} clusters", tables=shown)


def profile(table: Any, labels: Any, *, roles: Mapping[Any, str] | None = None) -> Profile:
    """Compare each cluster with the whole table, and give it a name, a rule and example rows.

    Only observed values count. Identifiers and free text are not profiled. Above 5,000 rows,
    rules and examples are looked for in a sample; every figure is measured on all rows.

    Parameters
    ----------
    table : DataFrame, array or path
    labels : array-like
        One for each row, of any type. A blank or -1 means that the row is in no cluster. A Series
        that has the table's index is matched by it.
    roles : dict, optional
        Roles by column name, in place of those that Covey would choose.

    Examples
    --------
    >>> table = {"income": [20, 24, 22, 81, 90, 85], "age": [30, 52, 41, 33, 50, 44]}
    >>> found = profile(table, [0, 0, 0, 1, 1, 1])
    >>> found.names.tolist(), found.rules["rule"].tolist()
    (['Low income', 'High income'], ['income < 50', 'income >= 50'])
    """
    typed = as_source(table).table
    codes, clusters = _read_labels(labels, typed.index)
    assigned = assign_roles(typed, roles)
    return profile_typed(conform(typed, assigned)[0], assigned, codes, clusters)


def profile_typed(
    table: pd.DataFrame,
    roles: Mapping[Hashable, Role],
    labels: Ints,
    clusters: pd.Index,
    *,
    features: Collection[Hashable] | None = None,
    weights: Floats | None = None,
    confidence: Floats | None = None,
    n_jobs: int | None = None,
) -> Profile:
    """Profile a table whose columns have their types and roles; `labels` index `clusters`.

    Names, rules and examples use only `features`. A row of weight 0 counts only in the sizes.
    """
    clusters = clusters.rename("cluster")
    sizes = np.bincount(labels + 1, minlength=len(clusters) + 1)[1:]
    groups = _group(labels, len(clusters), weights)
    totals = groups.totals
    shares = totals / totals.sum()
    comparisons = _compare_columns(table, roles, groups, n_jobs)
    telling = [
        comparison
        for comparison in comparisons
        if comparison.variable.kind != "date"
        and (features is None or comparison.variable.name in features)
    ]
    sample = sample_within(groups.labels, SEARCHED_ROWS, np.random.default_rng(0))
    examples = pick_examples(telling, groups, sample, confidence)
    typical, borderline = (
        table.iloc[rows].set_axis(
            _pairs(clusters[labels[rows]], table.index[rows], "cluster", "row")
        )
        for rows in examples
    )
    importance = {comparison.variable.name: comparison.importance for comparison in comparisons}
    return Profile(
        sizes=pd.Series(sizes, clusters, name="rows"),
        shares=pd.Series(shares, clusters, name="share"),
        names=pd.Series(name_clusters(telling, shares), clusters, name="name"),
        numbers=_statistics(comparisons, "number", clusters),
        dates=as_dates(_statistics(comparisons, "date", clusters)),
        levels=_levels(comparisons, clusters),
        contrasts=_contrasts(comparisons, clusters),
        importance=pd.Series(importance, name="importance", dtype=float),
        rules=pd.DataFrame(find_rules(telling, groups, sample), clusters),
        typical=typical,
        borderline=borderline,
        typical_positions=examples[0],
    )


def _read_labels(labels: Any, index: pd.Index) -> tuple[Ints, pd.Index]:
    cells = align_labels(labels, index).convert_dtypes()
    codes, found = cells.mask(cells.isin([-1])).factorize(sort=True)
    if not len(found):
        raise CoveyError("Every label is blank or -1, so there is no cluster to profile.")
    if WHOLE_TABLE in found.tolist():
        raise CoveyError(f"The label {WHOLE_TABLE!r} stands for the whole table here. Rename it.")
    return codes, pd.Index(found.tolist())


def _group(labels: Ints, k: int, weights: Floats | None) -> Groups:
    labels = labels.astype(np.intp)
    if weights is None:
        return Groups(labels, k, None)
    counted = weights > 0
    is_plain = bool((weights[counted] == 1).all())
    return Groups(np.where(counted, labels, -1), k, None if is_plain else as_repeats(weights))


def _compare_columns(
    table: pd.DataFrame, roles: Mapping[Hashable, Role], groups: Groups, n_jobs: int | None
) -> list[Comparison]:
    def compare_column(cells: pd.Series) -> Comparison | None:
        variable = as_variable(cells, roles[cells.name])
        progress.advance()
        if variable is None or np.isnan(variable.values).all():
            return None
        return compare(variable, groups)

    with stage("Profiling the clusters", table.shape[1]) as progress:
        n_jobs = n_jobs if len(table) > SEARCHED_ROWS else 1
        found = run_each(compare_column, [cells for _, cells in table.items()], n_jobs)
    return sorted(filter(None, found), key=lambda comparison: -comparison.importance)


def _statistics(comparisons: list[Comparison], kind: str, clusters: pd.Index) -> pd.DataFrame:
    chosen = [comparison for comparison in comparisons if comparison.variable.kind == kind]
    groups = [*clusters, WHOLE_TABLE]
    names = [comparison.variable.name for comparison in chosen for _ in groups]
    values = np.array([comparison.statistics for comparison in chosen], dtype=np.float64)
    index = _pairs(names, groups * len(chosen), "column", "cluster")
    return pd.DataFrame(values.reshape(-1, len(STATISTICS)), index, STATISTICS)


def _levels(comparisons: list[Comparison], clusters: pd.Index) -> pd.DataFrame:
    names, levels, shares = [], [], []
    for comparison in comparisons:
        for j, level in enumerate(comparison.variable.levels):
            assert comparison.shares is not None
            names.append(comparison.variable.name)
            levels.append(level)
            shares.append(comparison.shares[:, j])
    index = _pairs(names, levels, "column", "level")
    return pd.DataFrame(shares, index, [*clusters, WHOLE_TABLE], dtype=float)


def _contrasts(comparisons: list[Comparison], clusters: pd.Index) -> pd.DataFrame:
    names, levels, contrasts = [], [], []
    for comparison in comparisons:
        variable = comparison.variable
        for j in np.sort(np.argsort(-comparison.means[-1], kind="stable")[:_LEVELS_CONTRASTED]):
            names.append(variable.name)
            levels.append(variable.levels[j] if variable.kind == "category" else "")
            contrasts.append(comparison.contrasts[:, j])
    return pd.DataFrame(contrasts, _pairs(names, levels, "column", "level"), clusters, float).T


def _pairs(outer: Sequence[Any], inner: Sequence[Any], *names: str) -> pd.MultiIndex:
    """Index by two lists, in their given order, so that looking up a pair stays fast."""
    parts = [
        pd.Index(part, dtype=object, tupleize_cols=False).factorize() for part in (outer, inner)
    ]
    codes, levels = zip(*parts, strict=True)
    return pd.MultiIndex(levels, codes, names=names)
