"""Sums of distances within and between clusters: one pass over the pairs serves every k."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.rows import Arrays, add_in_order
from covey.distance.points import Points
from covey.metrics.silhouette import widths_from_sums
from covey.metrics.weights import Counts


class PairSums(NamedTuple):
    """One partition's distances. Every pair is counted from both its ends.

    `sums` and `counts` are clusters by clusters, and `clusters` says which of the partition's they
    are, since a sample may miss one. `squares` adds up all the squared distances.
    """

    clusters: Ints
    sums: Floats
    counts: Floats
    squares: float
    silhouette: float

    @property
    def n_within(self) -> float:
        return self.counts.trace()

    @property
    def n_between(self) -> float:
        return self.counts.sum() - self.n_within

    @property
    def mean_within(self) -> float:
        return self.sums.trace() / self.n_within

    @property
    def mean_between(self) -> float:
        return (self.sums.sum() - self.sums.trace()) / self.n_between

    def correlation_with(self, between_clusters: Floats) -> float:
        """Correlate the distances with a quantity that depends only on a pair's two clusters."""
        n_pairs = self.counts.sum()
        centered = between_clusters - (between_clusters * self.counts).sum() / n_pairs
        own_spread = self.squares - self.sums.sum() ** 2 / n_pairs
        return (centered * self.sums).sum() / np.sqrt(
            own_spread * (centered**2 * self.counts).sum()
        )


def add_up_pairs(
    points: Points, labelings: list[Ints], counts: Counts, n_jobs: int | None, squared: bool = False
) -> list[PairSums]:
    """Return the sums of distances, or of their squares, for each labelling of the points."""
    clusters, labels = zip(*(np.unique(one, return_inverse=True) for one in labelings), strict=True)
    sizes = [counts.sizes(one) for one in labels]
    starts = np.cumsum([0, *map(len, sizes)])
    groups = np.column_stack(labels) + starts[:-1]

    def add_block(span: slice) -> Arrays:
        sums, squares = points.take(span).sums_to(
            points, counts.weights, groups, starts[-1], squared
        )
        block = counts.take(span)
        widths, tables = [], []
        for own, size, part in zip(
            labels, sizes, np.split(sums, starts[1:-1], axis=1), strict=True
        ):
            widths.append((widths_from_sums(part, own[span], size, block) * block.weights).sum())
            cells = own[span, None] * len(size) + np.arange(len(size))
            weighted = part * block.weights[:, None]
            tables.append(np.bincount(cells.ravel(), weighted.ravel(), len(size) ** 2))
        return (squares * block.weights).sum(), np.array(widths), *tables

    blocks = points.map_blocks(add_block, len(points), n_jobs, starts[-1])
    squares, widths, *tables = add_in_order(blocks)
    found = []
    for present, own, size, table, width in zip(
        clusters, labels, sizes, tables, widths, strict=True
    ):
        n_pairs = np.outer(size, size)
        np.fill_diagonal(n_pairs, np.bincount(own, counts.weights * counts.peers(size[own])))
        sums = table.reshape(n_pairs.shape)
        found.append(PairSums(present, sums, n_pairs, squares, width / size.sum()))
    return found
