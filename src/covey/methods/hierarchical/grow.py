"""Chooses the algorithm for a linkage and a metric, and runs it on distinct rows."""

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.distance.points import Points
from covey.methods.hierarchical.any_metric import prim
from covey.methods.hierarchical.boruvka import spanning_tree
from covey.methods.hierarchical.by_matrix import merge_by_matrix
from covey.methods.hierarchical.centroids import merge_centroids
from covey.methods.hierarchical.genie import genie_merges
from covey.methods.hierarchical.linkages import GENIE, Linkage
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.row_reader import RowReader, SquareReader

_MOST_GROWTH = 16  # A matrix that is not needed may be this many times the table's size.


def grow(
    points: Points,
    weights: Floats,
    linkage: Linkage,
    *,
    is_spatial: bool,
    gini_threshold: float,
    n_jobs: int | None,
) -> Merges:
    """Return the merges in order. `is_spatial` says that the points are Euclidean and complete."""
    # In many columns a k-d tree prunes little, and its searches measure each pair several times.
    stores = len(points) <= _MOST_GROWTH * points.values.shape[1] and points.is_worth_storing()
    is_spatial = is_spatial and not stores
    with stage("Growing the tree", len(points) - 1) as progress:
        if is_spatial and linkage.follows_spanning_tree:
            merges = _rooted(spanning_tree(points.values, n_jobs, progress))
        elif linkage.follows_spanning_tree:
            reader = SquareReader.of(points, n_jobs) if stores else RowReader(points, n_buffers=1)
            merges = prim(reader, len(points), progress)
        elif is_spatial and linkage.on_squares:
            shifted = _near_origin(points.values)
            merges = merge_centroids(shifted, weights, linkage.rule, n_jobs, progress)
        else:
            merges = merge_by_matrix(points, weights, linkage, n_jobs, progress)
    merges = merges if linkage.can_invert else merges.lowest_first()
    if linkage.rule == GENIE:
        return genie_merges(merges, weights, gini_threshold)
    return _rooted(merges) if linkage.on_squares else merges


def _rooted(merges: Merges) -> Merges:
    return Merges(merges.pairs, np.sqrt(np.maximum(merges.heights, 0)))


def _near_origin(values: Floats) -> Floats:
    """Take a large offset out of each column, so that centroids keep their digits."""
    sample = values[:: len(values) // 1000 + 1]
    low, middle, high = np.quantile(sample, [0.05, 0.5, 0.95], axis=0, method="nearest")
    # Subtracting is exact for values within a factor of two, and gains little for others.
    offsets = np.where(high - low < np.abs(middle) / 2, middle, 0)
    return values - offsets if offsets.any() else values
