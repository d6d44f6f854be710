"""Samples of rows in which no cluster goes missing."""

import numpy as np

from covey.arrays import Ints

LEAST_PER_CLUSTER = 30


def sample_within(labels: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Return the sorted positions of at most `size` labelled rows, drawn within each cluster.

    Clusters keep their proportions, except that a small one keeps up to `LEAST_PER_CLUSTER`
    rows, and none keeps fewer than one. Rows labelled -1 are never drawn.
    """
    sizes = np.bincount(labels[labels >= 0])
    if sizes.sum() <= size:
        return np.flatnonzero(labels >= 0)
    drawn = [
        rng.choice(rows, quota, replace=False, shuffle=False)
        for rows, quota in zip(cluster_rows(labels), _quotas(sizes, size), strict=True)
    ]
    return np.sort(np.concatenate(drawn))


def cluster_rows(labels: Ints) -> list[Ints]:
    """List the positions of each cluster's rows, in order, from cluster 0 to the last."""
    counts = np.bincount(labels + 1)
    # NumPy sorts integers of up to 16 bits in linear time.
    narrow = labels.astype(np.min_scalar_type(-len(counts)))
    return np.split(np.argsort(narrow, kind="stable"), np.cumsum(counts)[:-1])[1:]


def _quotas(sizes: Ints, size: int) -> Ints:
    """Share out `size` rows: in proportion, once the clusters below a floor have had theirs."""
    floor = max(min(LEAST_PER_CLUSTER, size // (2 * int(np.count_nonzero(sizes)))), 1)
    quotas = np.minimum(sizes, floor)
    rows_left, places_left = int(sizes.sum()), size
    for cluster in np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]:
        fair = int(sizes[cluster]) * places_left // rows_left
        quotas[cluster] = max(quotas[cluster], min(fair, sizes[cluster]))
        rows_left -= int(sizes[cluster])
        places_left -= int(quotas[cluster])
    return quotas
