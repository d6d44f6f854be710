"""Rousseeuw's silhouette, exact and in linear memory."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from covey.arrays import Floats, Ints
from covey.distance.inputs import read_measured
from covey.distance.metric import Metric
from covey.distance.points import Points
from covey.metrics.labels import check_two_clusters, compact, labels_for, number_labels
from covey.metrics.weights import Counts


def silhouette_samples(
    X: Any,
    labels: Any,
    metric: str | Metric | None = None,
    *,
    sample_weight: Any = None,
    n_jobs: int | None = None,
    **options: Any,
) -> Floats:
    """Return how much nearer each row is to its own cluster than to the next, from -1 to 1.

    Time grows as the square of the rows, and memory only as the rows.

    Parameters
    ----------
    X : dataframe or array
        The rows as they were clustered, or their distances if `metric` is "precomputed".
    labels : sequence
        One for each row; a Series with the table's index is matched by it. A row that is alone
        in its cluster scores 0. A row with a blank label, the label -1, weight 0 or no value is
        left out and gets NaN.
    metric : str or Metric, optional
        A name that `covey.distance_matrix` takes, or an estimator's `distance_`. The default is
        "euclidean" for numbers and "gower" for a table with categories.
    sample_weight : sequence, optional
        A row of weight 3 counts as three copies.
    n_jobs : int, optional
        Threads; by default, every core.
    **options
        The metric's own, and `column_weights`, as in `covey.distance_matrix`.

    Examples
    --------
    >>> silhouette_samples([[0], [1], [5]], ["a", "a", "b"]).tolist()
    [0.8, 0.75, 0.0]
    """
    matrix, fitted = read_measured(X, metric, **options)
    points, counts = fitted.points(matrix), Counts.read(sample_weight, len(matrix))
    codes = number_labels(labels_for(labels, X, len(matrix)))
    kept = (codes >= 0) & (counts.weights > 0) & ~points.is_empty
    check_two_clusters(codes[kept])
    widths = np.full(len(matrix), np.nan)
    widths[kept] = _widths(points.take(kept), compact(codes[kept]), counts.take(kept), n_jobs)
    return widths


def silhouette_score(
    X: Any,
    labels: Any,
    metric: str | Metric | None = None,
    *,
    sample_weight: Any = None,
    n_jobs: int | None = None,
    **options: Any,
) -> float:
    """Return the mean of `silhouette_samples`, which describes the arguments.

    Examples
    --------
    >>> round(silhouette_score([[0], [1], [5], [6]], [0, 0, 1, 1]), 3)
    0.798
    """
    widths = silhouette_samples(
        X, labels, metric, sample_weight=sample_weight, n_jobs=n_jobs, **options
    )
    scored = ~np.isnan(widths)
    weights = Counts.read(sample_weight, len(widths)).weights
    return float(np.average(widths[scored], weights=weights[scored]))


def silhouette_scorer(estimator: Any, X: Any, y: Any = None) -> float:
    """Score a fitted clusterer or pipeline on `X`: pass it to `GridSearchCV` as `scoring`.

    It measures the rows as the clusterer sees them, with the clusterer's own distance. Rows that
    all fall in one cluster score 0. A clusterer with no `predict` is fitted to `X` afresh.

    Examples
    --------
    >>> from covey import KMeans
    >>> rows = [[0], [1], [5], [6]]
    >>> round(silhouette_scorer(KMeans(2, random_state=0).fit(rows), rows), 3)
    0.798
    """
    while isinstance(estimator, Pipeline):
        X = estimator[:-1].transform(X) if len(estimator) > 1 else X
        estimator = estimator[-1]
    predict = getattr(estimator, "predict", None) or clone(estimator).fit_predict
    labels = number_labels(pd.Series(predict(X)))
    if labels.max() < 1:
        return 0.0
    return silhouette_score(X, labels, getattr(estimator, "distance_", None))


def widths_from_sums(sums: Floats, labels: Ints, sizes: Floats, counts: Counts) -> Floats:
    """Return the silhouettes of rows, given their summed distances to each cluster."""
    own = np.arange(len(labels)), labels
    peers = counts.peers(sizes[labels])
    means = sums / sizes
    means[own] = np.inf
    with np.errstate(divide="ignore", invalid="ignore"):
        within, nearest = sums[own] / peers, means.min(axis=1)
        widths = (nearest - within) / np.maximum(nearest, within)
    return np.where((peers > 0) & np.isfinite(widths), widths, 0.0)


def _widths(points: Points, labels: Ints, counts: Counts, n_jobs: int | None) -> Floats:
    sizes = counts.sizes(labels)

    def score(span: slice) -> Floats:
        sums, _ = points.take(span).sums_to(points, counts.weights, labels[:, None], len(sizes))
        return widths_from_sums(sums, labels[span], sizes, counts.take(span))

    return np.concatenate(points.map_blocks(score, len(points), n_jobs, len(sizes)))
