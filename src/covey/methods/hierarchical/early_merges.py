"""The first merges of complete, average and weighted linkage, made without a matrix.

These linkages are a maximum or a weighted mean over the pairs of two clusters' rows, and measuring
a pair again is cheaper than fetching it from a large matrix. So rounds of mutual neighbours merge
straight from the rows, on all cores, until the matrix of what is left is small.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import (
    WIDTH,
    Lanes,
    bits,
    first_lane,
    fma,
    full,
    load,
    maximum,
    positions,
    smallest,
    store,
    where,
)
from covey.compute.progress import Stage
from covey.compute.rows import block_spans
from covey.compute.threads import run_each
from covey.distance.formulas import Formula, distances_to
from covey.distance.points import Points
from covey.methods.hierarchical.linkages import COMPLETE, WEIGHTED
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.row_reader import padded

_SHARE_LEFT = 0.25
_CLUSTERS_PER_MERGE = 32  # A round that merges fewer than one in this many is the last.


class Layers(NamedTuple):
    """Clusters in lanes, largest first, so that no sum or maximum runs across lanes.

    Each `WIDTH` clusters have a stack of tiles, from `stacks[s]` up to `stacks[s + 1]`, whose i-th
    holds the i-th row of each. A smaller cluster repeats its last row, with a share of 0.
    Cluster c's own rows are `rows[starts[c] : starts[c + 1]]`.
    """

    tiles: Floats
    tile_shares: Floats
    stacks: Ints
    rows: Floats
    row_shares: Floats
    starts: Ints
    takes_maximum: bool


class EarlyMerges:
    """Clusters named after their first row. A row's share is its part in its cluster's mean."""

    def __init__(self, points: Points, weights: Floats, rule: int, n_jobs: int | None) -> None:
        self.points, self.weights, self.rule, self.n_jobs = points, weights.copy(), rule, n_jobs
        self.owners, self.shares = np.arange(len(points)), np.ones(len(points))
        self.merges: list[Merges] = []
        self._lay_out()

    def merge_rounds(self, progress: Stage) -> None:
        n = len(self.points)
        nearest, costs, is_stale = np.zeros(n, np.intp), np.zeros(n), np.ones(n, np.bool_)
        while len(self.names) > max(_SHARE_LEFT * n, 1):
            names, queries = self.names, np.flatnonzero(is_stale[self.names])
            found, costs[names[queries]] = self._measure(queries, np.empty((0, 0)), progress)
            nearest[names[queries]] = names[found]
            kept = names[(nearest[nearest[names]] == names) & (names < nearest[names])]
            self._merge(kept, nearest[kept], costs[kept])
            progress.advance(len(kept))
            if len(kept) * _CLUSTERS_PER_MERGE < len(names):
                break
            has_merged = np.zeros(n, np.bool_)
            has_merged[kept] = has_merged[nearest[kept]] = True
            is_stale = has_merged[nearest]

    def square(self, progress: Stage) -> Floats:
        """Return the distances between the clusters in `names`, in rows padded to whole tiles."""
        square = np.empty((len(self.names), padded(len(self.names))))
        self._measure(np.arange(len(self.names)), square, progress)
        return square

    def _merge(self, kept: Ints, gone: Ints, heights: Floats) -> None:
        self.merges.append(Merges(np.column_stack([kept, gone]).astype(np.int32), heights))
        summed = self.weights[kept] + self.weights[gone]
        parts, successors = np.ones(len(self.points)), np.arange(len(self.points))
        for side in kept, gone:
            parts[side] = 0.5 if self.rule == WEIGHTED else self.weights[side] / summed
        self.shares *= parts[self.owners]
        self.weights[kept], successors[gone] = summed, kept
        self.owners = successors[self.owners]
        self._lay_out()

    def _lay_out(self) -> None:
        counts = np.bincount(self.owners)
        self.names = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        members = np.lexsort((self.owners, -counts[self.owners]))
        sizes = counts[self.names]
        starts, depths = np.append(0, sizes.cumsum()), sizes[::WIDTH]
        stacks = np.append(0, depths.cumsum())
        stack = np.repeat(np.arange(len(depths)), depths)[:, None]
        layer = np.arange(stacks[-1])[:, None] - stacks[stack]
        cluster = np.minimum(stack * WIDTH + np.arange(WIDTH), len(sizes) - 1)
        cells = members[starts[cluster] + np.minimum(layer, sizes[cluster] - 1)]
        self.layers = Layers(
            tiles=self.points.take(cells.ravel()).tiles,
            tile_shares=self.shares[cells] * (layer < sizes[cluster]),
            stacks=stacks,
            rows=self.points.take(members).values,
            row_shares=self.shares[members],
            starts=starts,
            takes_maximum=self.rule == COMPLETE,
        )

    def _measure(self, queries: Ints, square: Floats, progress: Stage) -> tuple[Ints, Floats]:
        nearest, least = np.zeros(len(queries), np.intp), np.full(len(queries), np.inf)

        def measure(span: slice) -> None:
            found = nearest[span], least[span], square[span]
            _measure_clusters(self.points.formula, self.layers, queries[span], *found)
            progress.advance(0)

        work = len(self.points) * self.points.pair_work * int(np.diff(self.layers.starts).mean())
        run_each(measure, block_spans(len(queries), work), self.n_jobs)
        return nearest, least


@kernel
def _measure_clusters(
    formula: Formula, layers: Layers, queries: Ints, nearest: Ints, least: Floats, square: Floats
) -> None:
    """Write each query's distances to `square` if that has room, or else find its nearest."""
    n_clusters = len(layers.starts) - 1
    for stack in range(len(layers.stacks) - 1):
        others = positions(least) + stack * WIDTH
        for i in range(len(queries)):
            distances = _between(formula, layers, queries[i], stack)
            if len(square):
                store(square, (i, stack * WIDTH), distances)
            elif bits(distances < least[i]):
                distances = where((others < n_clusters) & (others != queries[i]), distances, np.inf)
                if smallest(distances) < least[i]:
                    least[i] = smallest(distances)
                    nearest[i] = stack * WIDTH + first_lane(bits(distances == least[i]))


@helper
def _between(formula: Formula, layers: Layers, cluster: int, stack: int) -> Lanes:
    combined = full(0, layers.tiles)
    for tile in range(layers.stacks[stack], layers.stacks[stack + 1]):
        for row in range(layers.starts[cluster], layers.starts[cluster + 1]):
            distances = distances_to(formula, layers.tiles, tile, layers.rows, row)
            if layers.takes_maximum:
                combined = maximum(combined, distances)
            else:
                shares = load(layers.tile_shares, (tile, 0)) * layers.row_shares[unsigned(row)]
                combined = fma(distances, shares, combined)
    return combined
