"""Trees that need distances between clusters in memory: how much it takes, and how to use less."""

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import Stage
from covey.distance.formulas import Lookup
from covey.distance.memory import check_fits
from covey.distance.points import Points
from covey.methods.hierarchical.any_metric import follow_chains, merge_closest
from covey.methods.hierarchical.cluster_rows import ClusterRows, most_rows_held
from covey.methods.hierarchical.early_merges import EarlyMerges
from covey.methods.hierarchical.linkages import AVERAGE, COMPLETE, WEIGHTED, Linkage
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.row_reader import RowReader, SquareReader, padded

# Up to this much work a row, the table stays in a core's own cache and a lone row is cheap.
_CACHED_WORK = 1 << 15


def merge_by_matrix(
    points: Points, weights: Floats, linkage: Linkage, n_jobs: int | None, progress: Stage
) -> Merges:
    """Return the merges, in order only if the linkage can invert, or refuse at once."""
    n = len(points)
    if points.is_worth_storing():
        reader = SquareReader.of(points, n_jobs)
        return _merge_all(ClusterRows(reader, weights, linkage), progress)
    n_held = most_rows_held(n)
    check_fits(
        8 * n_held * padded(n),
        f"The distance matrix for this tree of {n:,} distinct rows",
        "The linkages 'single' and 'genie' need no matrix, nor do 'ward', 'centroid' and 'median' "
        "with metric='euclidean' and no blanks. Use one of those, KMedoids, or a sample of rows.",
    )
    is_cheap = n * points.pair_work <= _CACHED_WORK or isinstance(points.formula, Lookup)
    if linkage.rule in (COMPLETE, AVERAGE, WEIGHTED) and not is_cheap:
        start = EarlyMerges(points, weights, linkage.rule, n_jobs)
        start.merge_rounds(progress)
        # With few mutual neighbours, what is left would take more memory than was checked.
        if len(start.names) ** 2 <= n_held * n:
            return _finish(start, linkage, progress)
        progress.done = 0
    return _merge_all(ClusterRows(RowReader(points, n_held), weights, linkage), progress)


def _finish(start: EarlyMerges, linkage: Linkage, progress: Stage) -> Merges:
    clusters = ClusterRows(
        SquareReader(start.square(progress)), start.weights[start.names], linkage
    )
    pairs, heights = _merge_all(clusters, progress)
    parts = [*start.merges, Merges(start.names[pairs].astype(np.int32), heights)]
    return Merges(*map(np.concatenate, zip(*parts, strict=True)))


def _merge_all(clusters: ClusterRows, progress: Stage) -> Merges:
    return (merge_closest if clusters.linkage.can_invert else follow_chains)(clusters, progress)
