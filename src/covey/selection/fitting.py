"""One way to set up, fit and apply any clusterer: Covey's, or one that follows scikit-learn."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.base import clone
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from covey.arrays import Bools, Floats, Ints
from covey.errors import CoveyError
from covey.methods.base import Clusterer, Placement
from covey.methods.registry import METHODS
from covey.table.matrix import Matrix, as_matrix

# A method that takes no weights is given repeated rows, up to this many times the table.
_MOST_REPEATS = 10
_GIVEN_STARTS = ("init", "means_init", "weights_init", "precisions_init")


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted estimator, the rows that it was fitted on, and their labels (-1 for none)."""

    estimator: Any
    matrix: Matrix
    weights: Floats | None
    labels: Ints

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1

    def centers(self) -> Floats:
        """Return each cluster's mean in the columns of `Matrix.filled`; NaN if it has no row."""
        return cluster_means(self.matrix.filled().values, self.labels, self.weights)

    def error(self) -> float:
        """Return what the method lowers, if it says, or else the squares about the means."""
        return float(getattr(self.estimator, "inertia_", None) or self.within_ss())

    def within_ss(self) -> float:
        """Add up the labelled rows' squared distances to their cluster's mean."""
        labeled = self.labels >= 0
        offsets = self.matrix.filled().values[labeled] - self.centers()[self.labels[labeled]]
        squares = np.nan_to_num((offsets**2).sum(axis=1))
        return float(squares.sum() if self.weights is None else squares @ self.weights[labeled])

    def place(self, matrix: Matrix) -> Placement:
        """Place new rows: by the estimator's `predict`, or else with the nearest fitted row."""
        if isinstance(self.estimator, Clusterer):
            return self.estimator.place(matrix)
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
        if isinstance(self.estimator, Clusterer):
            return self.estimator.predict_proba(matrix)
        shares = self.estimator.predict_proba(self._filled(matrix))
        return np.where(all_blank(matrix)[:, None], np.nan, shares)

    def _filled(self, matrix: Matrix) -> Floats:
        plain = matrix.euclidean().values
        return np.where(np.isnan(plain), self.matrix.filled().values.mean(axis=0), plain)


def read_for(X: Any, estimator: Any) -> tuple[Matrix, Any]:
    """Return the table as a Matrix, and the estimator, or the default one for such a table."""
    matrix = as_matrix(X, getattr(estimator, "categorical", None))
    if estimator is None:
        return matrix, default_estimator(matrix)
    check_estimator(estimator)
    for name in "metric", "affinity":
        if str(getattr(_last_step(estimator), name, "")).startswith("precomputed"):
            raise CoveyError(
                f"{name}='precomputed' leaves no columns to test for clusters, or for a model "
                "file to measure new rows by. Give the table itself, and name the distance, "
                "as in KMedoids(metric='gower')."
            )
    return matrix, estimator


def default_estimator(matrix: Matrix) -> Any:
    """Return k-means for a table of numbers, and k-prototypes for one with categories."""
    return METHODS["kprototypes" if matrix.is_category.any() else "kmeans"].estimator_class()()


def check_estimator(estimator: Any) -> None:
    """Refuse anything but an instance that can be cloned and fitted."""
    if isinstance(estimator, type) or not all(hasattr(estimator, m) for m in ("fit", "get_params")):
        raise CoveyError(
            f"estimator={estimator!r}, but it must be a clusterer or a mixture, "
            "such as covey.KMeans()."
        )


def k_parameter(estimator: Any) -> str | None:
    """Name the parameter that sets k, or return None for a method that finds k itself."""
    step = _last_step(estimator)
    if getattr(step, "distance_threshold", None) is not None:
        return None
    return next((name for name in ("n_clusters", "n_components") if hasattr(step, name)), None)


def count_given_centers(estimator: Any) -> int:
    """Count the starting centres that the estimator holds: 0 if it finds its own."""
    shapes = [np.shape(getattr(_last_step(estimator), name, "")) for name in _GIVEN_STARTS]
    return next((shape[0] for shape in shapes if shape), 0)


def without_given_centers(estimator: Any) -> Any:
    """Return an unfitted copy that finds its own starts, in its class's default way."""
    parameters = signature(type(_last_step(estimator))).parameters
    names = [name for name in (*_GIVEN_STARTS, "n_init") if name in parameters]
    return configure(estimator, **{name: parameters[name].default for name in names})


def configure(
    estimator: Any,
    k: int | None = None,
    *,
    random_state: int | None = None,
    n_jobs: int | None = None,
    **others: Any,
) -> Any:
    """Return an unfitted copy with k set, and a seed and thread count unless it has its own.

    Parameters in `others` are set where the estimator has them. Starting centres for another k
    are dropped.
    """
    if k is not None and count_given_centers(estimator) not in (0, k):
        estimator = without_given_centers(estimator)
    copy = clone(estimator)
    present = _last_step(copy).get_params(deep=False)
    defaults = {"random_state": random_state, "n_jobs": n_jobs}
    wanted = {name: value for name, value in defaults.items() if present.get(name) is None} | others
    if k is not None and (name := k_parameter(copy)):
        wanted[name] = k
    _last_step(copy).set_params(**{name: wanted[name] for name in wanted if name in present})
    return copy


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def fit(estimator: Any, matrix: Matrix, weights: Floats | None = None) -> Fit:
    """Fit `estimator` itself. One from outside Covey sees plain numbers with blanks filled in."""
    if isinstance(estimator, Clusterer):
        values: Any = matrix
    else:
        values = matrix.filled().values
    if weights is None:
        labels = _fit_labels(estimator, values)
    elif has_fit_parameter(estimator, "sample_weight"):
        labels = _fit_labels(estimator, values, sample_weight=weights)
    else:
        return _fit_repeated(estimator, matrix, weights)
    return Fit(estimator, matrix, weights, np.where(all_blank(matrix), -1, labels))


def cluster_means(values: Floats, labels: Ints, weights: Floats | None = None) -> Floats:
    """Average the rows of each cluster. One that has no weight gets NaN."""
    mass = np.ones(len(values)) if weights is None else weights
    totals = np.bincount(labels + 1, mass)[1:]
    sums = np.column_stack([np.bincount(labels + 1, mass * column)[1:] for column in values.T])
    return sums / np.where(totals > 0, totals, np.nan)[:, None]


def _fit_labels(estimator: Any, values: Any, **options: Any) -> Ints:
    estimator.fit(values, **options)
    if hasattr(_last_step(estimator), "labels_"):
        return np.asarray(_last_step(estimator).labels_, dtype=np.intp).clip(min=-1)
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
    repeated = fit(estimator, matrix.take(rows))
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
    if not matrix.has_blanks:
        return np.zeros(len(matrix), dtype=bool)
    return np.asarray(np.isnan(matrix.values).all(axis=1))


def _last_step(estimator: Any) -> Any:
    return estimator[-1] if isinstance(estimator, Pipeline) else estimator
