"""Ward's, centroid and median linkage in linear memory: a cluster is a point in a k-d tree.

Under Ward's linkage no merge brings a cluster nearer to a third, so every pair of mutual
neighbours can merge at once, and the searches between such rounds run on all cores. The other two
linkages, and Ward's where such pairs are rare, merge the closest pair and search again only when
a stale neighbour comes to the front, as in Müllner (2011), arXiv:1109.2378.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.compute.jit import helper, kernel
from covey.compute.progress import Stage
from covey.methods.hierarchical.kd_tree import KdTree, build_tree, refit, refit_above, set_cell
from covey.methods.hierarchical.linkages import MEDIAN, WARD
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.neighbors import (
    MOST_WORK,
    Search,
    Workspace,
    find_nearest,
    search_tiles,
)

# A round visits every slot, which is worth it while one in this many merges.
_SLOTS_PER_MERGE = 128
# A lone query has the tile's lanes to itself, and makes poorer use of the cache.
_LONE_QUERY_COST = 8


class Clusters(NamedTuple):
    """Clusters by slot. One that has merged away weighs 0; the tree's ids are their first rows."""

    tree: KdTree
    search: Search
    weights: Floats
    rule: int


class Queue(NamedTuple):
    """A tournament of the slots by cost, and the step at which each last changed and searched."""

    winners: Ints
    changed: Ints
    searched: Ints


def merge_centroids(
    points: Floats, weights: Floats, rule: int, n_jobs: int | None, progress: Stage
) -> Merges:
    """Return the merges with squared heights; Ward's are in no set order."""
    merges = Merges.among(len(points))
    rows, step = np.arange(len(points), dtype=np.int32), 0
    while len(points) > 1:
        # Merges loosen the tree and leave holes, so it is rebuilt whenever half has gone.
        clusters = _plant(points, weights, rows, rule, n_jobs)
        step = _merge_half(clusters, merges, step, n_jobs, progress)
        left = np.flatnonzero(clusters.weights)
        points = clusters.tree.points.take(left, axis=0)
        weights, rows = clusters.weights[left], clusters.tree.ids[left]
    return merges


def _plant(points: Floats, weights: Floats, rows: Ints, rule: int, n_jobs: int | None) -> Clusters:
    tree = build_tree(points, n_jobs)
    weights, tree.ids[:] = weights[tree.ids], rows[tree.ids]
    if rule == WARD:
        tree.eases[:] = 0
        tree.eases[: len(weights)] = 0.5 / weights
    return Clusters(tree, Search.within(tree), weights, rule)


def _merge_half(
    clusters: Clusters, merges: Merges, step: int, n_jobs: int | None, progress: Stage
) -> int:
    """Merge at least half of the clusters away, and return the next step."""
    n_slots = len(clusters.weights)
    stop = step + n_slots // 2
    queries = np.arange(n_slots, dtype=np.int32)
    n_queries, has_pairs = n_slots, clusters.rule == WARD
    while step < stop:
        refit(clusters.tree)
        find_nearest(clusters.tree, clusters.search, queries[:n_queries], n_jobs, progress)
        if not has_pairs:
            return _merge_in_turn(clusters, merges, step, stop, progress)
        merged = np.zeros(n_slots, np.bool_)
        n_merges, n_queries = _merge_mutual_pairs(clusters, merges, step, merged, queries)
        step, has_pairs = step + n_merges, n_merges >= n_slots // _SLOTS_PER_MERGE
        progress.advance(n_merges)
    return step


@kernel
def _merge_mutual_pairs(
    clusters: Clusters, merges: Merges, step: int, merged: Bools, queries: Ints
) -> tuple[int, int]:
    """Return the numbers of merges made, and of slots put in `queries` to search again."""
    nearest, costs, weights = clusters.search.nearest, clusters.search.costs, clusters.weights
    n_merges = n_queries = 0
    for a in range(len(weights)):
        b = nearest[a]
        # Comparing costs, not neighbours, also finds the pairs that a tie would hide.
        if (weights[a] > 0) & (costs[a] <= costs[b]) & (not merged[a]) & (not merged[b]):
            _merge(clusters, a, b, merges, step + n_merges)
            merged[a] = merged[b] = True
            n_merges += 1
    for a in range(len(weights)):
        queries[n_queries] = a
        n_queries += (weights[a] > 0) & (merged[a] | merged[nearest[a]])
    for query in range(n_queries):
        _forget_neighbor(clusters.search, queries[query])
    return n_merges, n_queries


def _merge_in_turn(
    clusters: Clusters, merges: Merges, step: int, stop: int, progress: Stage
) -> int:
    n_slots, n_columns = clusters.tree.points.shape
    winners = np.tile(np.arange(n_slots, dtype=np.int32), 2)
    queue = Queue(winners, np.full(n_slots, step), np.full(n_slots, step))
    _hold_tournament(winners, clusters.search.costs)
    work, query = Workspace.for_columns(n_columns), np.empty(1, np.int32)
    n_turns = max(MOST_WORK // (_LONE_QUERY_COST * n_slots * n_columns), 1)
    while step < stop:
        reached = _take_turns(clusters, queue, merges, step, stop, n_turns, query, work)
        progress.advance(reached - step)
        step = reached
    return step


@kernel
def _take_turns(
    clusters: Clusters,
    queue: Queue,
    merges: Merges,
    step: int,
    stop: int,
    n_turns: int,
    query: Ints,
    work: Workspace,
) -> int:
    """Merge the slot of least cost, or renew its neighbour if that has changed since it looked.

    Of any two clusters, the one that searched last saw the other, so the least cost is never
    above the closest pair's.
    """
    tree, search = clusters.tree, clusters.search
    for _ in range(n_turns):
        a = queue.winners[1]
        b = search.nearest[a]
        if queue.changed[b] <= queue.searched[a]:
            a, b = _merge(clusters, a, b, merges, step)
            step += 1
            if step == stop:
                break
            queue.changed[a] = queue.changed[b] = step
            refit_above(tree, a)
            refit_above(tree, b)
            _replay_matches(queue.winners, search.costs, b)
        query[0], queue.searched[a] = a, step
        _forget_neighbor(search, a)
        search_tiles(tree, search, query, work)
        _replay_matches(queue.winners, search.costs, a)
    return step


@helper
def _merge(clusters: Clusters, a: int, b: int, merges: Merges, step: int) -> tuple[int, int]:
    """Merge a with its neighbour b, and return the slots kept and emptied."""
    tree, weights = clusters.tree, clusters.weights
    merges.pairs[step, 0], merges.pairs[step, 1] = tree.ids[a], tree.ids[b]
    merges.heights[step] = clusters.search.costs[a]
    if weights[a] < weights[b]:  # The heavier one moves less, so its leaf stays compact.
        a, b = b, a
    share = 0.5 if clusters.rule == MEDIAN else weights[b] / (weights[a] + weights[b])
    for j in range(tree.points.shape[1]):
        set_cell(tree, a, j, tree.points[a, j] + share * (tree.points[b, j] - tree.points[a, j]))
        set_cell(tree, b, j, np.nan)
    weights[a], weights[b] = weights[a] + weights[b], 0
    tree.ids[a] = min(tree.ids[a], tree.ids[b])
    tree.eases[a], tree.eases[b] = 0.5 / weights[a] if clusters.rule == WARD else 0.5, 0
    clusters.search.costs[b] = np.inf
    return a, b


@helper
def _forget_neighbor(search: Search, slot: int) -> None:
    search.bounds[slot], search.costs[slot] = np.inf, 0


@kernel
def _hold_tournament(winners: Ints, costs: Floats) -> None:
    for match in range(len(costs) - 1, 0, -1):
        _play(winners, costs, match)


@helper
def _replay_matches(winners: Ints, costs: Floats, slot: int) -> None:
    match = len(costs) + slot
    while match > 1:
        match //= 2
        _play(winners, costs, match)


@helper
def _play(winners: Ints, costs: Floats, match: int) -> None:
    a, b = winners[2 * match], winners[2 * match + 1]
    winners[match] = a if costs[a] <= costs[b] else b
