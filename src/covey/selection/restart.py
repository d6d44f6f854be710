"""Starts a method from clusters that are already known, where the method allows it."""

from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.methods.centers.estimator import CenterClusterer
from covey.methods.numbering import largest_first
from covey.selection.fitting import Fit, cluster_means, configure, fit
from covey.selection.survey import Survey
from covey.table.matrix import Matrix

_WORTH_IT = 0.05  # The gain in agreement for which a restart replaces the method's own fit.
_OUTSIDE_KMEANS = ("KMeans", "MiniBatchKMeans")


def follow_groups(method: Any, own: Fit, found: Survey) -> Fit | None:
    """Start again from the table's groups; return that fit if it follows them better than `own`.

    The least error often comes from splitting a large group and swallowing a small one.
    """
    groups = found.memberships.argmax(axis=0)
    before = found.agreement(own.labels, crisp=True)
    if before > 1 - _WORTH_IT or not _can_restart(method, groups, found.n_groups):
        return None
    centers = _centers_of(method, found.seen.matrix, groups, found.seen.mass)
    other = _restart(method, centers, own.matrix, own.weights)
    after = found.agreement(other.labels, crisp=True)
    return other if after > before + _WORTH_IT else None


def extend_to(matrix: Matrix, weights: Floats | None, method: Any, scanned: Fit, k: int) -> Fit:
    """Return the fit on all the rows that continues the one on the scanned rows."""
    if len(scanned.matrix) == len(matrix):
        return scanned
    if not _can_restart(method, scanned.labels, k):
        return fit(configure(method, k), matrix, weights)
    centers = _centers_of(method, scanned.matrix, scanned.labels, scanned.weights)
    final = _restart(method, centers, matrix, weights)
    # Continuing the scan is a short cut, and no part of the method that was asked for.
    final.estimator.set_params(**scanned.estimator.get_params())
    return final


def _can_restart(method: Any, labels: Ints, k: int) -> bool:
    """Tell whether the method takes starting centres, has none yet, and `labels` can give k."""
    kind = type(method)
    is_kmeans = kind.__module__.startswith("sklearn.") and kind.__name__ in _OUTSIDE_KMEANS
    takes_centers = is_kmeans or isinstance(method, CenterClusterer)
    return takes_centers and isinstance(method.init, str) and len(np.unique(labels)) == k > 1


def _centers_of(method: Any, matrix: Matrix, labels: Ints, weights: Floats | None) -> Any:
    """Return the clusters' centres in the form of the method's `init`: means, and modes."""
    if not getattr(method, "takes_categories", False):
        return cluster_means(matrix.filled().values, labels, weights)
    centers = np.empty((labels.max() + 1, len(matrix.columns)))
    for j, column in enumerate(matrix.columns):
        cells = matrix.select([j])
        if column.kind == "category":
            shares = cluster_means(cells.filled().values, labels, weights)
            centers[:, j] = np.take(column.common, shares.argmax(axis=1))
        else:
            plain = Matrix.of_numbers(cells.values).filled().values
            centers[:, j] = cluster_means(plain, labels, weights)[:, 0]
    return Matrix(centers, matrix.columns).to_frame()


def _restart(method: Any, centers: Any, matrix: Matrix, weights: Floats | None) -> Fit:
    """Fit from `centers`, put in the order that numbers the clusters from the largest."""
    result = fit(configure(method, len(centers), init=centers, n_init=1), matrix, weights)
    order = largest_first(np.bincount(result.labels + 1, weights, len(centers) + 1)[1:])
    if (order == np.arange(len(order))).all():
        return result
    # From where it ended, the method has next to nothing left to do.
    ended = getattr(result.estimator, "prototypes_", result.estimator.cluster_centers_)
    return fit(configure(result.estimator, init=ended.take(order, axis=0)), matrix, weights)
