"""Exact nearest neighbours in a k-d tree, a tile of queries at a time.

The queries of a tile share one walk of the tree and test each node together. In few columns the
walk meets a handful of leaves. In many it meets most, and becomes a scan in which every leaf is
fetched once for the whole tile.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import (
    WIDTH,
    bits,
    first_lane,
    fma,
    full,
    load,
    maximum,
    smallest,
    where,
)
from covey.compute.progress import Stage
from covey.compute.rows import for_kernels
from covey.compute.threads import run_each
from covey.compute.tiles import aligned_empty, gather_tile
from covey.methods.hierarchical.kd_tree import KdTree

NOBODY = -1

MOST_WORK = 4_000_000_000
"""The multiply-adds of one call if nothing is pruned: few enough for Ctrl-C to land."""

_LEAST_QUERIES = 8 * WIDTH
_USUAL_TASKS = 16
_MOST_DEPTH = 64


class Search(NamedTuple):
    """Points that seek their nearest neighbour outside their group, and what they have found.

    Only a neighbour that costs at most `bounds[pools[point]]` is of interest, and each find
    lowers that bound for the whole pool. A point that finds none gets NOBODY, and a cost that
    all its neighbours exceed. Ties go to the lowest id, and a point's blanks are skipped.
    """

    points: Floats
    eases: Floats
    groups: Ints
    pools: Ints
    bounds: Floats
    nearest: Ints
    costs: Floats
    from_inside: bool

    @classmethod
    def within(cls, tree: KdTree) -> "Search":
        """Prepare for the tree's own points to search, with a pool for each group."""
        n = len(tree.points)
        found = np.full(n, np.inf), np.full(n, NOBODY, np.int32), np.zeros(n)
        points = for_kernels(tree.points)
        return cls(points, tree.eases, tree.groups, tree.groups, *found, from_inside=True)


class Workspace(NamedTuple):
    """The state of the tile of queries under way, and the nodes that it has yet to visit."""

    tile: Floats
    eases: Floats
    groups: Floats
    limits: Floats
    pools: Ints
    nearest: Ints
    pending: Ints

    @classmethod
    def for_columns(cls, n_columns: int) -> "Workspace":
        floats = aligned_empty((n_columns + 3, WIDTH), np.float64)
        pools, nearest, pending = (np.empty(n, np.intp) for n in (WIDTH, WIDTH, _MOST_DEPTH))
        return cls(floats[3:], floats[0], floats[1], floats[2], pools, nearest, pending)


def find_nearest(
    tree: KdTree, search: Search, queries: Ints, n_jobs: int | None, progress: Stage
) -> None:
    """Search for the points that `queries` lists, best with near ones side by side."""
    size = min(max(len(queries) // _USUAL_TASKS, _LEAST_QUERIES), MOST_WORK // tree.points.size)
    size = max(size // WIDTH, 1) * WIDTH

    def search_from(start: int) -> None:
        work = Workspace.for_columns(tree.points.shape[1])
        search_tiles(tree, search, queries[start : start + size], work)
        progress.advance(0)  # Keeps the line alive during a long search.

    run_each(search_from, range(0, len(queries), size), n_jobs)


@kernel
def search_tiles(tree: KdTree, search: Search, queries: Ints, work: Workspace) -> None:
    for start in range(0, len(queries), WIDTH):
        count = min(WIDTH, len(queries) - start)
        gather_tile(work.tile, search.points, queries, start, count)
        for lane in range(count):
            query = queries[start + lane]
            work.eases[lane], work.groups[lane] = search.eases[query], search.groups[query]
            work.pools[lane], work.nearest[lane] = search.pools[query], NOBODY
            work.limits[lane] = search.bounds[search.pools[query]]
            if search.from_inside:  # A point's own leaf gives a tight limit at once.
                _scan_leaf(tree, query // WIDTH, work, lane, search.bounds)
        _walk(tree, search, queries, start, count, work)
        for lane in range(count):
            query = queries[start + lane]
            search.nearest[query] = work.nearest[lane]
            search.costs[query] = max(work.limits[lane], search.costs[query])


@helper
def _walk(
    tree: KdTree, search: Search, queries: Ints, start: int, count: int, work: Workspace
) -> None:
    work.pending[0], n_pending = 1, 1
    while n_pending:
        n_pending -= 1
        node = work.pending[n_pending]
        lanes = _lanes_in_reach(tree, node, work) & ((1 << count) - 1)
        tile = node - len(tree.axes)
        if lanes and tile < 0:
            axis = tree.axes[node]
            right_first = work.tile[axis, count // 2] >= tree.lows[2 * node + 1, axis]
            work.pending[n_pending] = 2 * node + 1 - right_first
            work.pending[n_pending + 1] = 2 * node + right_first
            n_pending += 2
        elif tile < len(tree.tiles):
            while lanes:
                lane = first_lane(lanes)
                lanes &= lanes - 1
                if not search.from_inside or queries[start + lane] // WIDTH != tile:
                    _scan_leaf(tree, tile, work, lane, search.bounds)


@helper
def _lanes_in_reach(tree: KdTree, node: int, work: Workspace) -> int:
    """Tell which queries a node might serve. The sums round as in `_scan_leaf`, so none is lost."""
    squares = full(0, work.tile)
    for j in range(len(work.tile)):
        column = load(work.tile, (j, 0))
        outside = maximum(
            tree.lows[unsigned(node), j] - column, column - tree.highs[unsigned(node), j]
        )
        gap = maximum(0, outside)
        squares = fma(gap, gap, squares)
    costs = squares / (load(work.eases, 0) + tree.most_eases[node])
    is_foreign = load(work.groups, 0) != tree.node_groups[node]
    return bits((costs <= load(work.limits, 0)) & is_foreign)


@helper
def _scan_leaf(tree: KdTree, tile: int, work: Workspace, lane: int, bounds: Floats) -> None:
    squares = full(0, work.tile)
    for j in range(len(work.tile)):
        value = work.tile[j, unsigned(lane)]
        if value == value:
            difference = load(tree.tiles, (tile, j, 0)) - value
            squares = fma(difference, difference, squares)
    costs = squares / (load(tree.eases, tile * WIDTH) + work.eases[lane])
    is_foreign = load(tree.groups, tile * WIDTH) != work.groups[lane]
    is_near = (costs <= work.limits[lane]) & is_foreign
    if not bits(is_near):
        return
    least = smallest(where(is_near, costs, np.inf))
    # Threads lower a pool's bound unguarded. A lost update leaves it looser but still true, and
    # the points that reach the pool's least cost find the same neighbours under any true bound.
    bound = bounds[work.pools[lane]]
    if least > bound:
        work.limits[lane], work.nearest[lane] = bound, NOBODY
        return
    nearest = work.nearest[lane] if least == work.limits[lane] else NOBODY
    ties = bits((costs == least) & is_foreign)
    while ties:
        slot = tile * WIDTH + first_lane(ties)
        ties &= ties - 1
        if nearest == NOBODY or tree.ids[slot] < tree.ids[nearest]:
            nearest = slot
    bounds[work.pools[lane]] = work.limits[lane] = least
    work.nearest[lane] = nearest
