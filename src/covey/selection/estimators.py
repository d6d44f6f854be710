"""Reads and sets the parameters of any clusterer: Covey's, or one that follows scikit-learn."""

from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from covey.errors import CoveyError
from covey.methods.centers.estimator import HeadStart
from covey.methods.registry import METHODS
from covey.table.matrix import Matrix, as_matrix

_GIVEN_STARTS = ("init", "means_init", "weights_init", "precisions_init")


def read_for(X: Any, estimator: Any) -> tuple[Matrix, Any]:
    """Return the table as a Matrix, and the estimator, or the default one for such a table."""
    matrix = as_matrix(X, getattr(estimator, "categorical", None))
    if estimator is None:
        return matrix, default_estimator(matrix)
    check_estimator(estimator)
    for name in "metric", "affinity":
        if str(getattr(last_step(estimator), name, "")).startswith("precomputed"):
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
    step = last_step(estimator)
    if getattr(step, "distance_threshold", None) is not None:
        return None
    return next((name for name in ("n_clusters", "n_components") if hasattr(step, name)), None)


def count_given_centers(estimator: Any) -> int:
    """Count the starting centres that the estimator holds: 0 if it finds its own."""
    for name in _GIVEN_STARTS:
        given = getattr(last_step(estimator), name, "")
        centers = given.centers if isinstance(given, HeadStart) else given
        if isinstance(centers, Matrix) or np.ndim(centers):
            return len(centers)
    return 0


def without_given_centers(estimator: Any) -> Any:
    """Return an unfitted copy that finds its own starts, in its class's default way."""
    parameters = signature(type(last_step(estimator))).parameters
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
    present = last_step(copy).get_params(deep=False)
    defaults = {"random_state": random_state, "n_jobs": n_jobs}
    wanted = {name: value for name, value in defaults.items() if present.get(name) is None} | others
    if k is not None and (name := k_parameter(copy)):
        wanted[name] = k
    last_step(copy).set_params(**{name: wanted[name] for name in wanted if name in present})
    return copy


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def last_step(estimator: Any) -> Any:
    """Return the clusterer at the end of a pipeline, or else the estimator itself."""
    return estimator[-1] if isinstance(estimator, Pipeline) else estimator
