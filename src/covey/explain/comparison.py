"""One column, compared between each cluster and the whole table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Floats, Ints
from covey.explain.statistics import STATISTICS, summarize
from covey.explain.variables import Variable
from covey.metrics.sampling import cluster_rows

_COUNT, _MEAN, _SD = map(STATISTICS.index, ["count", "mean", "sd"])


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's cluster, from 0 to k - 1, or -1 for a row that does not count."""

    labels: Ints
    k: int
    weights: Floats | None

    @cached_property
    def rows(self) -> list[Ints]:
        """The rows of each cluster, and last those of all clusters."""
        found = cluster_rows(self.labels)
        empty = [np.arange(0)] * (self.k - len(found))
        return [*found, *empty, np.flatnonzero(self.labels >= 0)]

    @cached_property
    def totals(self) -> Floats:
        """Each cluster's weight."""
        return np.bincount(self.labels + 1, self.weights, self.k + 1)[1:].astype(np.float64)

    def weights_of(self, rows: Ints) -> Floats | None:
        return None if self.weights is None else self.weights[rows]


@dataclass(frozen=True, eq=False)
class Comparison:
    """How a variable differs between clusters. A last row, where present, is the whole table's.

    Attributes
    ----------
    statistics : ndarray of shape (k + 1, 8), or None for a category
        An order's are of its levels' positions.
    shares : ndarray of shape (k + 1, levels), or None for a number or a date
    contrasts : ndarray of shape (k, 1), or (k, levels) for a category
        The cluster's mean or share less the table's, in the table's standard deviations.
    importance : float
        The share of the variable's variance that lies between clusters: eta squared, and for
        a category the same over its levels' indicators, which is Goodman and Kruskal's tau.
    filled : ndarray of shape (k,)
        The share of each cluster that has a value.
    """

    variable: Variable
    statistics: Floats | None
    shares: Floats | None
    contrasts: Floats
    importance: float
    filled: Floats

    @property
    def means(self) -> Floats:
        """Each cluster's mean or level shares, and last the whole table's."""
        if self.statistics is not None:
            return self.statistics[:, [_MEAN]]
        assert self.shares is not None
        return self.shares

    @property
    def variance(self) -> float:
        """The whole table's variance; for a category, summed over its levels' indicators."""
        if self.statistics is not None:
            return self.statistics[-1, _SD] ** 2
        return 1 - np.sum(self.means[-1] ** 2)


def compare(variable: Variable, groups: Groups) -> Comparison:
    """Summarise a variable's observed values in each cluster."""
    statistics = shares = None
    with np.errstate(all="ignore"):
        if variable.kind in ("category", "ordered"):
            counts = _count_levels(variable, groups)
            observed = counts.sum(axis=1)
            means = shares = counts / observed[:, None]
            variances = shares[-1] * (1 - shares[-1])
        if variable.kind != "category":
            statistics = np.array(
                [summarize(variable.values[rows], groups.weights_of(rows)) for rows in groups.rows]
            )
            observed, means = statistics[:, _COUNT], statistics[:, [_MEAN]]
            variances = statistics[-1, [_SD]] ** 2 * (1 - 1 / observed[-1])
        gaps = means[:-1] - means[-1]
        between = np.nansum(observed[:-1, None] * gaps**2) / observed[-1]
        contrasts = np.where(variances > 0, gaps / np.sqrt(variances), gaps * 0)
        importance = min(between / variances.sum(), 1) if variances.sum() > 0 else 0
        filled = observed[:-1] / groups.totals
    importance = float(np.nan_to_num(importance))
    return Comparison(variable, statistics, shares, contrasts, importance, filled)


def _count_levels(variable: Variable, groups: Groups) -> Floats:
    width = len(variable.levels) + 1
    cells = (groups.labels + 1) * width + variable.codes
    counts = np.bincount(cells, groups.weights, (groups.k + 1) * width).reshape(-1, width)[1:, :-1]
    return np.vstack([counts, counts.sum(axis=0)]).astype(np.float64)
