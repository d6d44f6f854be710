"""The Euclidean minimum spanning tree, by Borůvka's rounds over a k-d tree.

In each round, groups of points join their nearest other group. A point remembers its neighbour
while that stays in another group, and afterwards keeps the distance as a floor, so most points
stop searching early. March, Ram and Gray (2010) give the idea, doi:10.1145/1835804.1835882.
"""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel
from covey.compute.progress import Stage
from covey.methods.hierarchical.kd_tree import KdTree, build_tree, mark_groups, refit
from covey.methods.hierarchical.merges import Merges, root_of
from covey.methods.hierarchical.neighbors import NOBODY, Search, find_nearest

# A group this many times the mean size waits to be joined, which spares the costliest searches.
_LARGE = 1.9


def spanning_tree(points: Floats, n_jobs: int | None, progress: Stage) -> Merges:
    """Return the edges in no set order, with squared lengths."""
    tree = build_tree(points, n_jobs)
    refit(tree)
    search = Search.within(tree)
    edges, queries = Merges.among(len(points)), np.empty(len(points), np.int32)
    sizes = np.ones(len(points), np.int32)
    while len(sizes) > 1:
        n_queries = _choose_queries(search, sizes, queries)
        find_nearest(tree, search, queries[:n_queries], n_jobs, progress)
        parents = np.arange(len(sizes), dtype=np.int32)
        _join_groups(tree, search, _shortest_edges(search, sizes), parents, edges)
        sizes = _renumber_groups(tree, parents, sizes)
        mark_groups(tree)
        progress.advance(len(parents) - len(sizes))
    return edges


@kernel
def _choose_queries(search: Search, sizes: Ints, queries: Ints) -> int:
    """Bound each group by the neighbours still valid, and list the points that might beat that."""
    groups, nearest, costs, bounds = search.groups, search.nearest, search.costs, search.bounds
    most = _LARGE * len(nearest) / len(sizes)
    for group in range(len(sizes)):
        bounds[group] = np.inf if sizes[group] <= most else -np.inf
    for slot in range(len(nearest)):
        group, other = groups[slot], nearest[slot]
        is_valid = (other != NOBODY) & (groups[max(other, 0)] != group)
        nearest[slot] = other if is_valid else NOBODY
        bounds[group] = min(bounds[group], costs[slot] if is_valid else np.inf)
    count = 0
    for slot in range(len(nearest)):
        queries[count] = slot
        count += (nearest[slot] == NOBODY) & (costs[slot] <= bounds[groups[slot]])
    return count


@kernel
def _shortest_edges(search: Search, sizes: Ints) -> Ints:
    """Return for each group the first slot that its shortest edge leaves from, or NOBODY."""
    starts = np.full(len(sizes), NOBODY, np.int32)
    for slot in range(len(search.nearest) - 1, -1, -1):
        group = search.groups[slot]
        best = starts[group]
        least = search.bounds[group] if best == NOBODY else search.costs[best]
        if (search.nearest[slot] != NOBODY) & (search.costs[slot] <= least):
            starts[group] = slot
    return starts


@kernel
def _join_groups(tree: KdTree, search: Search, starts: Ints, parents: Ints, edges: Merges) -> None:
    step = len(tree.points) - len(parents)
    for group in range(len(parents)):
        slot = starts[group]
        if slot == NOBODY:
            continue
        other = search.nearest[slot]
        a, b = root_of(parents, group), root_of(parents, tree.groups[other])
        if a != b:  # Only edges of equal length can close a cycle, so any one of them may go.
            parents[max(a, b)] = min(a, b)
            edges.pairs[step, 0], edges.pairs[step, 1] = tree.ids[slot], tree.ids[other]
            edges.heights[step] = search.costs[slot]
            step += 1


@kernel
def _renumber_groups(tree: KdTree, parents: Ints, sizes: Ints) -> Ints:
    """Number the joined groups from 0, and return their sizes."""
    count = 0
    for group in range(len(parents)):
        size = sizes[group]
        # A parent comes before its children, so it already holds its new number.
        if parents[group] == group:
            parents[group], sizes[count] = count, 0
            count += 1
        else:
            parents[group] = parents[parents[group]]
        sizes[parents[group]] += size
    for slot in range(len(tree.points)):
        tree.groups[slot] = parents[tree.groups[slot]]
    return sizes[:count]
