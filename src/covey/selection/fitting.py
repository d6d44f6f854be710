"""One way to fit and apply any clusterer: Covey's, or one that follows scikit-learn."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils.validation import has_fit_parameter

from covey.arrays import Bools, Floats, Ints
from covey.errors import CoveyError
from covey.methods.averages import means_and_modes
from covey.methods.base import Clusterer, Placement
from covey.metrics.labels import compact
from covey.metrics.scatter import Scatter
from covey.selection.estimators import last_step
from covey.table.matrix import Matrix

# A method that takes no weights is given repeated rows, up to this many times the table.
_MOST_REPEATS = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted estimator, the rows that it was fitted on, and their labels (-1 for none).

    `place` and `memberships` serve an estimator from outside Covey, which takes no `Matrix`.
    """

    estimator: Any
    matrix: Matrix
    weights: Floats | None
    labels: Ints
    held_warnings: tuple[Warning | str, ...] = ()

    def release_warnings(self) -> None:
        """Issue an outside estimator's warnings. Those of the many trial fits concern nobody."""
        for warning in self.held_warnings:
            warnings.warn(warning, stacklevel=3)

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1

    def centers(self) -> Floats:
        """Return each cluster's mean in the columns of `Matrix.filled`; NaN if it has no row."""
        return means_and_modes(self.matrix.filled(), self.labels, self.weights, self.n_clusters)

    def error(self) -> float:
        """Return what the method lowers, if it says, or else the squares about the means."""
        return float(getattr(self.estimator, "inertia_", None) or self.within_ss())

    def within_ss(self) -> float:
        """Add up the labelled rows' squared distances to their cluster's mean."""
        weights = np.ones(len(self.labels)) if self.weights is None else self.weights
        counted = (self.labels >= 0) & (weights > 0)
        if not counted.any():
            return 0.0
        rows = slice(None) if counted.all() else counted
        values = self.matrix.filled().values[rows]
        return float(Scatter(values, compact(self.labels[rows]), weights[rows]).error)

    def place(self, matrix: Matrix) -> Placement:
        """Place new rows: by the estimator's `predict`, or else with the nearest fitted row."""
        values = self._filled(matrix)
        distances = _distances(values, self.centers())
        if hasattr(self.estimator, "predict"):
            labels = np.array(self.estimator.predict(values), dtype=np.intp)
        else:
            labels = self.labels[KDTree(self.matrix.filled().values).query(values)[1]]
        labels[all_blank(matrix) | (labels >= distances.shape[1])] = -1
        rows = np.arange(len(values))
        own = distances[rows, labels]
        distances[rows, labels] = np.inf
        own, other = (np.where(labels < 0, np.nan, d) for d in (own, distances.min(axis=1)))
        return Placement(labels, own, other)

    def memberships(self, matrix: Matrix) -> Floats | None:
        """Return each row's membership of each cluster, if the method has such a thing."""
        if not hasattr(self.estimator, "predict_proba"):
            return None
        shares = self.estimator.predict_proba(self._filled(matrix))
        return np.where(all_blank(matrix)[:, None], np.nan, shares)

    def _filled(self, matrix: Matrix) -> Floats:
        plain = matrix.euclidean().values
        return np.where(np.isnan(plain), self.matrix.filled().values.mean(axis=0), plain)


def fit(estimator: Any, matrix: Matrix, weights: Floats | None = None) -> Fit:
    """Fit `estimator` itself. One from outside Covey sees plain numbers with blanks filled in."""
    if isinstance(estimator, Clusterer):
        return _fit_on(matrix, estimator, matrix, weights)
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = _fit_on(matrix.filled().values, estimator, matrix, weights)
    return replace(result, held_warnings=tuple(one.message for one in caught))


def _fit_on(values: Any, estimator: Any, matrix: Matrix, weights: Floats | None) -> Fit:
    if weights is None:
        labels = _fit_labels(estimator, values)
    elif has_fit_parameter(estimator, "sample_weight"):
        labels = _fit_labels(estimator, values, sample_weight=weights)
    else:
        return _fit_repeated(estimator, matrix, weights)
    return Fit(estimator, matrix, weights, np.where(all_blank(matrix), -1, labels))


def count_clusters(labels: Ints) -> int:
    """Count the clusters that hold a row."""
    return len(np.unique(labels[labels >= 0]))


def _fit_labels(estimator: Any, values: Any, **options: Any) -> Ints:
    estimator.fit(values, **options)
    if hasattr(last_step(estimator), "labels_"):
        return np.asarray(last_step(estimator).labels_, dtype=np.intp).clip(min=-1)
    if not hasattr(estimator, "predict"):
        raise CoveyError(
            f"{type(estimator).__name__} has neither labels_ nor predict, so it gives no clusters. "
            "Use a clusterer or a mixture, such as covey.KMeans()."
        )
    return np.asarray(estimator.predict(values), dtype=np.intp)


def _fit_repeated(estimator: Any, matrix: Matrix, weights: Floats) -> Fit:
    """Fit a method that takes no weights, on rows repeated in proportion to theirs."""
    most = _MOST_REPEATS * len(matrix)
    scale = 1.0 if (weights % 1 == 0).all() else 1 / weights[weights > 0].min()
    ends = np.rint(np.cumsum(weights) * min(scale, most / weights.sum()))
    rows = np.repeat(np.arange(len(matrix)), np.diff(ends, prepend=0).astype(np.intp))
    copies = matrix.take(rows)
    repeated = _fit_on(copies.filled().values, estimator, copies, None)
    labels = repeated.place(matrix).labels
    labels[rows] = repeated.labels
    return Fit(estimator, matrix, weights, labels)


def _distances(values: Floats, centers: Floats) -> Floats:
    """Measure rows against centres; one that is NaN is infinitely far."""
    present = ~np.isnan(centers).any(axis=1)
    distances = np.full((len(values), max(len(centers), 1)), np.inf)
    if present.any():
        origin = centers[present].mean(axis=0)  # The fast formula loses digits far from zero.
        distances[:, present] = euclidean_distances(values - origin, centers[present] - origin)
    return distances


def all_blank(matrix: Matrix) -> Bools:
    """Mark the rows that have no value."""
    if not matrix.has_blanks:
        return np.zeros(len(matrix), dtype=bool)
    return np.asarray(np.isnan(matrix.values).all(axis=1))
