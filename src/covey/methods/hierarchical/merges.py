"""Merges as the algorithms find them, SciPy's linkage matrix, and cuts through it."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel
from covey.compute.lanes import prefetch
from covey.compute.rows import for_kernels

_AHEAD = 16


class Merges(NamedTuple):
    """Each merge's two rows, one from either cluster, and its height."""

    pairs: Ints
    heights: Floats

    @classmethod
    def among(cls, n_rows: int) -> "Merges":
        """Make room for the merges that join `n_rows`."""
        return cls(np.empty((n_rows - 1, 2), np.int32), np.empty(n_rows - 1))

    def take(self, order: Ints) -> "Merges":
        return Merges(self.pairs.take(order, axis=0), self.heights.take(order))

    def lowest_first(self) -> "Merges":
        """Sort by height. Ties keep their order, so that a cluster forms before it merges."""
        # The unstable sort is several times quicker, and most tables have few ties to put right.
        order = np.argsort(self.heights)
        steps = np.diff(self.heights.take(order), prepend=-np.inf, append=np.inf)
        tied = np.flatnonzero((steps[:-1] == 0) | (steps[1:] == 0))
        runs = np.cumsum(steps[tied] > 0)
        order[tied] = np.sort(runs * len(order) + order[tied]) % max(len(order), 1)
        return self.take(order)


@helper
def root_of(parents: Ints, member: int) -> int:
    """Find a member's set in a disjoint-set forest, halving the path on the way."""
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


def linkage_matrix(merges: Merges) -> Floats:
    """Return SciPy's matrix: for each merge, its two clusters, its height and its leaf count."""
    n_leaves = len(merges.heights) + 1
    matrix = np.empty((n_leaves - 1, 4))
    matrix[:, 2] = merges.heights
    leaves = np.arange(n_leaves, dtype=np.int32)
    _name_clusters(for_kernels(merges.pairs), leaves.copy(), leaves, np.ones_like(leaves), matrix)
    return matrix


@kernel
def _name_clusters(pairs: Ints, parents: Ints, names: Ints, sizes: Ints, matrix: Floats) -> None:
    for step in range(len(pairs)):
        for side in range(2):
            coming = pairs[min(step + _AHEAD, len(pairs) - 1), side]
            prefetch(parents, coming)
            prefetch(names, coming)
            prefetch(sizes, coming)
        a, b = root_of(parents, pairs[step, 0]), root_of(parents, pairs[step, 1])
        if sizes[a] < sizes[b]:
            a, b = b, a
        matrix[step, 0], matrix[step, 1] = min(names[a], names[b]), max(names[a], names[b])
        parents[b], names[a] = a, len(parents) + step
        sizes[a] += sizes[b]
        matrix[step, 3] = sizes[a]


def cut_leaves(matrix: Floats, n_clusters: int) -> Ints:
    """Label the leaves as they stand before the last `n_clusters - 1` merges, in no set order."""
    labels = np.full(2 * len(matrix) + 1, -1, np.int32)
    _label_downwards(for_kernels(matrix), n_clusters, labels)
    return labels[: len(matrix) + 1]


@kernel
def _label_downwards(matrix: Floats, n_clusters: int, labels: Ints) -> None:
    n_leaves = len(matrix) + 1
    labels[-1] = 0
    for undone in range(1, n_leaves):
        step = len(matrix) - undone
        label = labels[n_leaves + step]
        labels[int(matrix[step, 0])] = label
        labels[int(matrix[step, 1])] = undone if undone < n_clusters else label


def clusters_at(matrix: Floats, height: float) -> int:
    """Count the clusters left when merging stops at the first merge above `height`."""
    reached = np.maximum.accumulate(matrix[:, 2])
    return len(matrix) + 1 - int(np.searchsorted(reached, height, side="right"))
