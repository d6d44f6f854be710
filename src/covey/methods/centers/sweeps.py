"""Algorithms that move one row at a time and update the two centres at once."""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.progress import stage
from covey.compute.rows import LocalRows
from covey.methods.centers.assign import assign
from covey.methods.centers.lloyd import Descent, lloyd
from covey.methods.centers.place import nearest
from covey.methods.centers.space import Space, row_cost
from covey.methods.centers.totals import Totals, add_row, recenter, recenter_all

# A move must gain more than rounding could, or two equally good partitions would alternate.
_LEAST_GAIN = 1 - 1e-12
_MOST_QUICK_SWEEPS = 50


def macqueen(rows: LocalRows, centers: Floats, space: Space, max_iter: int) -> Descent:
    """Sweep the rows in order, moving each to its nearest centre (MacQueen, 1967; Huang, 1998)."""
    partition = _Partition(rows, centers, space)
    return partition.repeat(lambda: partition.sweep(_nearest_sweep), max_iter)


def hartigan_wong(rows: LocalRows, centers: Floats, space: Space, max_iter: int) -> Descent:
    """Move a row whenever that lowers the error, the centres' own shift included.

    Hartigan and Wong (1979), doi:10.2307/2346830.
    """
    partition = _Partition(rows, centers, space)

    def transfer() -> int:
        n_moved = partition.sweep(_transfer_sweep, False)
        for _ in range(_MOST_QUICK_SWEEPS if n_moved else 0):
            if not partition.sweep(_transfer_sweep, True):
                break
        return n_moved

    return partition.repeat(transfer, max_iter)


class _Partition:
    """Labels, totals and centres that are kept in step as rows move."""

    def __init__(self, rows: LocalRows, centers: Floats, space: Space) -> None:
        self.rows, self.space = rows, space
        for _attempt in range(len(centers)):
            self.totals = Totals(*map(np.copy, assign(rows, centers, space)))
            self.centers = centers.astype(np.float64)
            self.labels, self.alternatives, _, _ = nearest(rows, centers, space)
            if not recenter_all(self.centers, self.totals, space):
                break
            centers = lloyd(rows, centers, space, 1).centers  # That refills an empty cluster.

    def sweep(self, sweep_block: Callable[..., int], *options: bool) -> int:
        """Visit every row in order, a block at a time, and return how many moved."""
        n_moved = start = 0
        for block in self.rows.blocks:
            span = slice(start, start := start + len(block.values))
            state = self.labels[span], self.alternatives[span], self.centers, self.totals
            n_moved += sweep_block(block.values, block.weights, *state, self.space, *options)
        return n_moved

    def repeat(self, sweep: Callable[[], int], max_iter: int) -> Descent:
        n_iter, converged = 0, False
        with stage("Moving rows") as progress:
            while n_iter < max_iter and not converged:
                n_iter, converged = n_iter + 1, not sweep()
                progress.advance()
        return Descent(self.centers.astype(self.rows.dtype), n_iter, converged)


@kernel
def _nearest_sweep(
    values: Floats,
    weights: Floats,
    labels: Ints,
    alternatives: Ints,
    centers: Floats,
    totals: Totals,
    space: Space,
) -> int:
    n_moved = 0
    for row in range(len(values)):
        if labels[row] < 0 or weights[row] == 0:
            continue
        best, least = 0, np.inf
        for c in range(len(centers)):
            cost = row_cost(values, row, centers, c, space)
            if cost < least:
                best, least = c, cost
        if best != labels[row]:
            _move(values, weights, row, best, labels, alternatives, centers, totals, space)
            n_moved += 1
    return n_moved


@kernel
def _transfer_sweep(
    values: Floats,
    weights: Floats,
    labels: Ints,
    alternatives: Ints,
    centers: Floats,
    totals: Totals,
    space: Space,
    quick: bool,
) -> int:
    """Try each row in every other cluster, or if `quick` only in its alternative."""
    n_moved = 0
    for row in range(len(values)):
        home, best, weight = labels[row], alternatives[row], weights[row]
        if home < 0 or home == best or weight == 0 or totals.counts[home, -1] == 1:
            continue
        least = _error_change(values, row, weight, centers, best, totals)
        for c in range(0 if quick else len(centers)):
            added = _error_change(values, row, weight, centers, c, totals)
            if c != home and added < least:
                best, least = c, added
        alternatives[row] = best
        if least < _LEAST_GAIN * _error_change(values, row, -weight, centers, home, totals):
            _move(values, weights, row, best, labels, alternatives, centers, totals, space)
            n_moved += 1
    return n_moved


@helper
def _error_change(
    values: Floats, row: int, weight: float, centers: Floats, c: int, totals: Totals
) -> float:
    """Return the error, per unit of weight, that a row brings to cluster c or takes from it."""
    change, whole = 0.0, totals.mass[c, -1]
    usual = whole / (whole + weight)  # Spares a division in each column that has no blank.
    for j in range(values.shape[1]):
        gap, present = values[row, j] - centers[c, j], whole - totals.mass[c, j]
        if gap == gap and present + weight > 0:
            change += gap * gap * (usual if present == whole else present / (present + weight))
    return change


@helper
def _move(
    values: Floats,
    weights: Floats,
    row: int,
    target: int,
    labels: Ints,
    alternatives: Ints,
    centers: Floats,
    totals: Totals,
    space: Space,
) -> None:
    for c, weight in (unsigned(labels[row]), -weights[row]), (unsigned(target), weights[row]):
        add_row(totals, c, values, row, weight, space, False)
        recenter(centers, c, totals, space)
    labels[row], alternatives[row] = target, labels[row]
