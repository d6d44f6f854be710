"""A k-d tree whose leaves are tiles, and whose points can move, merge and change group."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel
from covey.compute.lanes import WIDTH, bits, full, largest, load, maximum, minimum, smallest
from covey.compute.tiles import aligned_empty
from covey.methods.hierarchical.kd_order import kd_order

MIXED = -1
"""The group of a node whose points are in several."""


class KdTree(NamedTuple):
    """Points in slots, `WIDTH` to a leaf, under nodes numbered as in `kd_order`.

    The cost between two points is their squared distance over the sum of their eases. An ease
    of 1/2 makes that the squared distance, and one of 1 / (2 * weight) Ward's squared height.
    A point is no neighbour to others of its group. An empty slot holds NaN.
    """

    points: Floats
    tiles: Floats
    ids: Ints
    eases: Floats
    groups: Ints
    axes: Ints
    lows: Floats
    highs: Floats
    most_eases: Floats
    node_groups: Ints


def build_tree(points: Floats, n_jobs: int | None) -> KdTree:
    """Give each point a slot, an ease of 1/2 and a group of its own; `ids` are their positions.

    Call `refit` before searching, and after any change.
    """
    order, axes = kd_order(points, n_jobs)
    n_tiles, n_columns, n_nodes = -(-len(points) // WIDTH), points.shape[1], 2 * len(axes)
    slots = np.full((n_tiles * WIDTH, n_columns), np.nan)
    points.take(order, axis=0, out=slots[: len(points)], mode="clip")
    tiles = aligned_empty((n_tiles, n_columns, WIDTH), np.float64)
    tiles[:] = slots.reshape(n_tiles, WIDTH, n_columns).transpose(0, 2, 1)
    eases = aligned_empty((len(slots),), np.float64)
    eases[:] = 0.5
    return KdTree(
        points=slots[: len(points)],
        tiles=tiles,
        ids=order,
        eases=eases,
        groups=np.arange(len(slots), dtype=np.int32),
        axes=axes,
        lows=np.full((n_nodes, n_columns), np.inf),
        highs=np.full((n_nodes, n_columns), -np.inf),
        most_eases=np.zeros(n_nodes),
        node_groups=np.full(n_nodes, MIXED, np.int32),
    )


@helper
def set_cell(tree: KdTree, slot: int, column: int, value: float) -> None:
    tree.points[slot, column] = tree.tiles[slot // WIDTH, column, slot % WIDTH] = value


@kernel
def refit(tree: KdTree) -> None:
    """Shrink every node's box and greatest ease to its points."""
    for tile in range(len(tree.tiles)):
        _fit_leaf(tree, tile)
    for node in range(len(tree.axes) - 1, 0, -1):
        _fit_parent(tree, node)


@helper
def refit_above(tree: KdTree, slot: int) -> None:
    """Refit only the nodes that hold a slot."""
    _fit_leaf(tree, slot // WIDTH)
    node = len(tree.axes) + slot // WIDTH
    while node > 1:
        node //= 2
        _fit_parent(tree, node)


@helper
def _fit_leaf(tree: KdTree, tile: int) -> None:
    node = len(tree.axes) + tile
    for j in range(tree.tiles.shape[1]):
        column = load(tree.tiles, (tile, j, 0))
        tree.lows[node, j] = smallest(minimum(full(np.inf, column), column))
        tree.highs[node, j] = largest(maximum(full(-np.inf, column), column))
    tree.most_eases[node] = largest(load(tree.eases, tile * WIDTH))


@helper
def _fit_parent(tree: KdTree, node: int) -> None:
    left, right = 2 * node, 2 * node + 1
    for j in range(tree.tiles.shape[1]):
        tree.lows[node, j] = min(tree.lows[left, j], tree.lows[right, j])
        tree.highs[node, j] = max(tree.highs[left, j], tree.highs[right, j])
    tree.most_eases[node] = max(tree.most_eases[left], tree.most_eases[right])


@kernel
def mark_groups(tree: KdTree) -> None:
    """Mark the nodes that lie within one group, so that its searches pass them by."""
    for tile in range(len(tree.tiles)):
        group = tree.groups[tile * WIDTH]
        is_mixed = bits(load(tree.groups, tile * WIDTH) != group)
        tree.node_groups[len(tree.axes) + tile] = MIXED if is_mixed else group
    for node in range(len(tree.axes) - 1, 0, -1):
        left, right = tree.node_groups[2 * node], tree.node_groups[2 * node + 1]
        tree.node_groups[node] = left if left == right else MIXED
