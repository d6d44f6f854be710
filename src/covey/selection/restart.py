"""Starts a method from clusters that are already known, where the method allows it."""

from typing import Any

from covey.arrays import Floats, Ints
from covey.methods.averages import means_and_modes, without_blanks
from covey.methods.base import Clusterer
from covey.methods.centers.estimator import CenterClusterer, HeadStart
from covey.methods.numbering import largest_first
from covey.selection.estimators import configure
from covey.selection.fitting import Fit, count_clusters, fit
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


def start_from_largest(fitted: Any, k: int) -> dict[str, Any]:
    """Return any parameters that start a fit to the same rows from the k largest clusters."""
    if isinstance(fitted, CenterClusterer):
        centers = fitted.continuation()["init"].centers
    elif isinstance(fitted, Clusterer) and hasattr(fitted, "medoid_indices_"):
        centers = fitted.medoid_indices_
    else:
        return {}
    largest = largest_first(fitted.sizes_)[:k]
    init = centers.take(largest) if isinstance(centers, Matrix) else centers[largest]
    # The same rows would give the same estimate of gamma.
    return {"init": init, "gamma": getattr(fitted, "gamma_", None)}


def _can_restart(method: Any, labels: Ints, k: int) -> bool:
    """Tell whether the method takes starting centres, has none yet, and `labels` can give k."""
    kind = type(method)
    is_kmeans = kind.__module__.startswith("sklearn.") and kind.__name__ in _OUTSIDE_KMEANS
    takes_centers = is_kmeans or isinstance(method, CenterClusterer)
    return takes_centers and isinstance(method.init, str) and count_clusters(labels) == k > 1


def _centers_of(method: Any, matrix: Matrix, labels: Ints, weights: Floats | None) -> Any:
    """Return the clusters' centres in the form of the method's `init`: means, and modes."""
    k = int(labels.max()) + 1
    if not getattr(method, "takes_categories", False):
        return means_and_modes(matrix.filled(), labels, weights, k)
    centers = means_and_modes(matrix, labels, weights, k)
    return Matrix(without_blanks(centers, matrix, weights), matrix.columns)


def _restart(method: Any, centers: Any, matrix: Matrix, weights: Floats | None) -> Fit:
    init = HeadStart(centers) if isinstance(method, CenterClusterer) else centers
    return fit(configure(method, len(centers), init=init, n_init=1), matrix, weights)
