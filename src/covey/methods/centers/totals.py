"""Each cluster's running sums, from which its centre follows: means, and modes of categories."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.jit import helper, kernel, unsigned
from covey.distance.formulas import MISMATCH, SQUARE
from covey.methods.centers.space import Space


class Totals(NamedTuple):
    """Weighted sums by cluster.

    In `mass` and `counts`, the last column covers all of a cluster's rows and column j those with
    a blank at j. Counts are exact, so they tell an emptied cluster from rounding left in its mass.
    """

    sums: Floats
    mass: Floats
    counts: Floats

    @classmethod
    def zeros(cls, n_clusters: int, space: Space) -> "Totals":
        shape = (n_clusters, len(space.slots))
        return cls(np.zeros((n_clusters, space.slots[-1])), np.zeros(shape), np.zeros(shape))

    @property
    def present(self) -> Floats:
        """The weight of the rows that have a value, by cluster and column."""
        any_rows = self.counts[:, -1:] > self.counts[:, :-1]
        return np.where(any_rows, self.mass[:, -1:] - self.mass[:, :-1], 0.0)


@helper
def add_row(
    totals: Totals, c: int, values: Floats, row: int, weight: float, space: Space, simple: bool
) -> None:
    """Add a row to cluster c, or take it out with a negative weight.

    `simple` promises a plain space and no blank, which spares the tests on each cell.
    """
    n_columns = values.shape[1]
    step = np.float64(weight > 0) - np.float64(weight < 0)
    totals.mass[c, unsigned(n_columns)] += weight
    totals.counts[c, unsigned(n_columns)] += step
    if simple:
        for j in range(n_columns):
            totals.sums[c, j] += weight * (values[row, j] - space.origin[j])
        return
    for j in range(n_columns):
        value, slot = values[row, j], unsigned(space.slots[j])
        if space.terms[j] != MISMATCH and value == value:
            totals.sums[c, slot] += weight * (value - space.origin[j])
        elif value >= 0:
            totals.sums[c, slot + unsigned(np.int32(value))] += weight
        elif value != value:
            totals.mass[c, j] += weight
            totals.counts[c, j] += step


@helper
def recenter(centers: Floats, c: int, totals: Totals, space: Space) -> bool:
    """Move centre c to its cluster's means and modes; return whether the cluster has any value.

    A column that the cluster has no value for, or that wants a median, stays as it is.
    """
    n_columns = centers.shape[1]
    occupied = False
    for j in range(n_columns):
        if totals.counts[c, n_columns] == totals.counts[c, j]:
            continue
        occupied = True
        first = space.slots[j]
        if space.terms[j] == SQUARE:
            present = totals.mass[c, n_columns] - totals.mass[c, j]
            centers[c, j] = space.origin[j] + totals.sums[c, first] / present
        elif space.terms[j] == MISMATCH:
            mode = first
            for slot in range(first + 1, space.slots[j + 1]):
                if totals.sums[c, slot] > totals.sums[c, mode]:  # A tie goes to the first level.
                    mode = slot
            centers[c, j] = mode - first
    return occupied


@kernel
def recenter_all(centers: Floats, totals: Totals, space: Space) -> int:
    """Move every centre, and return how many clusters are empty."""
    n_empty = 0
    for c in range(len(centers)):
        n_empty += not recenter(centers, unsigned(c), totals, space)
    return n_empty
