"""Genie: single linkage that merges a smallest cluster whenever sizes have grown too unequal.

Gagolewski, Bartoszuk and Cena (2016), doi:10.1016/j.ins.2016.05.003.
"""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel
from covey.methods.hierarchical.merges import Merges, root_of

_LEAST_UNITS = 1 << 20
_UNITS_PER_ROW = 8


def genie_merges(edges: Merges, weights: Floats, threshold: float) -> Merges:
    """Put a spanning tree's edges, given shortest first, in the order that Genie merges them."""
    sizes = _whole_sizes(weights)
    order = np.empty(len(edges.heights), np.intp)
    census = np.zeros((int(sizes.sum()) + 1, 2), np.int64)
    _order_edges(
        edges.pairs, sizes, threshold, census, np.bincount(sizes, minlength=len(census)), order
    )
    pairs, lengths = edges.take(order)
    # An edge taken out of turn is drawn no higher than those after it, so heights never fall.
    return Merges(pairs, np.minimum.accumulate(lengths[::-1])[::-1])


def _whole_sizes(weights: Floats) -> Ints:
    """Return the weights as they are if they are modest counts, or else in fine, whole units."""
    n_units = max(_LEAST_UNITS, _UNITS_PER_ROW * len(weights))
    if weights.sum() > n_units or (weights % 1).any():
        weights = np.maximum(np.rint(weights * (n_units / weights.sum())), 1)
    return weights.astype(np.int64)


@kernel
def _order_edges(
    pairs: Ints, sizes: Ints, threshold: float, census: Ints, counts: Ints, order: Ints
) -> None:
    """Fill `order`. `counts` holds the number of clusters of each size."""
    n_edges, total = len(pairs), len(census) - 1
    parents = np.arange(n_edges + 1)
    unused = np.arange(n_edges + 1)  # The root of an edge is the first unused one from there on.
    differences = 0  # Between the sizes of every two clusters, which is Gini's numerator.
    for row in range(n_edges + 1):
        differences += _differences_from(census, sizes[row])
        _enroll(census, sizes[row], 1)
    least = cursor = 0
    for step in range(n_edges):
        while counts[least] == 0:
            least, cursor = least + 1, 0
        edge = root_of(unused, 0)
        if differences > threshold * (n_edges - step) * total:
            # Edges already passed over cannot touch a smallest cluster until that size changes.
            edge = cursor = _edge_touching(least, cursor, pairs, parents, sizes, unused)
        order[step], unused[edge] = edge, edge + 1
        a, b = root_of(parents, pairs[edge, 0]), root_of(parents, pairs[edge, 1])
        for size, change in (sizes[a], -1), (sizes[b], -1), (sizes[a] + sizes[b], 1):
            differences += change * _differences_from(census, size)
            _enroll(census, size, change)
            counts[size] += change
        if sizes[a] < sizes[b]:
            a, b = b, a
        parents[b] = a
        sizes[a] += sizes[b]


@helper
def _edge_touching(
    size: int, start: int, pairs: Ints, parents: Ints, sizes: Ints, unused: Ints
) -> int:
    """Return the first unused edge from `start` on that has a cluster of this size at one end."""
    edge = root_of(unused, start)
    while (
        sizes[root_of(parents, pairs[edge, 0])] != size
        and sizes[root_of(parents, pairs[edge, 1])] != size
    ):
        edge = root_of(unused, edge + 1)
    return edge


@helper
def _enroll(census: Ints, size: int, change: int) -> None:
    """Add or remove a cluster in a Fenwick tree of counts and summed sizes; row 0 has totals."""
    census[0, 0] += change
    census[0, 1] += change * size
    node = size
    while node < len(census):
        census[node, 0] += change
        census[node, 1] += change * size
        node += node & -node


@helper
def _differences_from(census: Ints, size: int) -> int:
    """Sum how far the size of every enrolled cluster is from `size`."""
    node, n_below, sum_below = size, 0, 0
    while node:
        n_below, sum_below = n_below + census[node, 0], sum_below + census[node, 1]
        node -= node & -node
    return size * (2 * n_below - census[0, 0]) + census[0, 1] - 2 * sum_below
