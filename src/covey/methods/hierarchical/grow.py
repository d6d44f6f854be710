"""Chooses the algorithm for a linkage and a metric, and runs it on distinct rows."""

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import Stage, stage
from covey.distance.memory import check_fits
from covey.distance.points import Points
from covey.methods.hierarchical.any_metric import follow_chains, merge_closest, prim
from covey.methods.hierarchical.boruvka import spanning_tree
from covey.methods.hierarchical.centroids import merge_centroids
from covey.methods.hierarchical.cluster_rows import ClusterRows, most_rows_held
from covey.methods.hierarchical.genie import genie_merges
from covey.methods.hierarchical.linkages import GENIE, Linkage
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.row_reader import fastest_reader, padded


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
    with stage("Growing the tree", len(points) - 1) as progress:
        if is_spatial and linkage.follows_spanning_tree:
            merges = _rooted(spanning_tree(points.values, n_jobs, progress))
        elif linkage.follows_spanning_tree:
            merges = prim(points, progress)
        elif is_spatial and linkage.on_squares:
            shifted = _near_origin(points.values)
            merges = merge_centroids(shifted, weights, linkage.rule, n_jobs, progress)
        else:
            merges = _merge_by_distances(points, weights, linkage, n_jobs, progress)
    merges = merges if linkage.can_invert else merges.lowest_first()
    if linkage.rule == GENIE:
        return genie_merges(merges, weights, gini_threshold)
    return _rooted(merges) if linkage.on_squares else merges


def _merge_by_distances(
    points: Points, weights: Floats, linkage: Linkage, n_jobs: int | None, progress: Stage
) -> Merges:
    n_held = most_rows_held(len(points))
    check_fits(
        8 * n_held * padded(len(points)),
        f"The distance matrix for this tree of {len(points):,} distinct rows",
        "The linkages 'single' and 'genie' need no matrix, nor do 'ward', 'centroid' and 'median' "
        "with metric='euclidean' and no blanks. Use one of those, KMedoids, or a sample of rows.",
    )
    clusters = ClusterRows(fastest_reader(points, n_held, n_jobs), weights, linkage)
    return (merge_closest if linkage.can_invert else follow_chains)(clusters, progress)


def _rooted(merges: Merges) -> Merges:
    return Merges(merges.pairs, np.sqrt(np.maximum(merges.heights, 0)))


def _near_origin(values: Floats) -> Floats:
    """Take a large offset out of each column, so that centroids keep their digits."""
    sample = values[:: len(values) // 1000 + 1]
    low, middle, high = np.quantile(sample, [0.05, 0.5, 0.95], axis=0, method="nearest")
    # Subtracting is exact for values within a factor of two, and gains little for others.
    offsets = np.where(high - low < np.abs(middle) / 2, middle, 0)
    return values - offsets if offsets.any() else values
