"""Weighted medians by cluster: the centres of numbers under Gower's distance."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel
from covey.compute.rows import Rows
from covey.compute.threads import run_each
from covey.distance.formulas import ABSOLUTE
from covey.methods.centers.assign import assigned_labels
from covey.methods.centers.space import Space


class Medians:
    """Sorts each column once, and then finds every cluster's median in one sweep of it."""

    def __init__(self, any_rows: Rows, space: Space) -> None:
        rows = any_rows.in_memory()
        self.rows, self.space = rows, space
        self.columns = np.flatnonzero(space.terms == ABSOLUTE).tolist()
        self.weights = np.array(rows.weights)
        self.orders = dict(
            zip(self.columns, run_each(self._order, self.columns, rows.n_jobs), strict=True)
        )

    def update(self, before: Floats, after: Floats) -> None:
        """Write into `after` the medians of the clusters that `before` attracts."""
        labels = assigned_labels(self.rows, before, self.space)

        def update_column(j: int) -> None:
            balance = np.zeros((2, len(after)))
            _medians(self.rows.values, j, self.orders[j], labels, self.weights, balance, after)

        run_each(update_column, self.columns, self.rows.n_jobs if len(self.rows.blocks) > 1 else 1)

    def _order(self, j: int) -> Ints:
        values = np.where(self.weights > 0, self.rows.values[:, j], np.nan)
        return values.argsort()[: np.count_nonzero(values == values)].astype(np.int32)


@kernel
def _medians(
    values: Floats,
    j: int,
    order: Ints,
    labels: Ints,
    weights: Floats,
    balance: Floats,
    centers: Floats,
) -> None:
    half, passed = balance[0], balance[1]
    for row in order:
        half[labels[row]] += weights[row] / 2
    for row in order:
        c = labels[row]
        if passed[c] < half[c] <= passed[c] + weights[row]:
            centers[c, j] = values[row, j]
        elif passed[c] == half[c]:  # An even split: midway between the two middle values.
            centers[c, j] = (centers[c, j] + values[row, j]) / 2
        passed[c] += weights[row]
