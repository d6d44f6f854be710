"""How well each cluster survives when the rows are resampled."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.errors import CoveyError, check_count
from covey.explain.shown import Summarized
from covey.explain.summary import Summary
from covey.methods.checks import count_distinct, make_rng
from covey.metrics.labels import labels_for
from covey.metrics.sampling import sample_within
from covey.selection.copies import each_row
from covey.selection.estimators import (
    configure,
    count_given_centers,
    k_parameter,
    new_seed,
    read_for,
    without_given_centers,
)
from covey.selection.fitting import Fit, count_clusters, fit
from covey.selection.ladder import mixture_of_size
from covey.selection.points import Points, as_points
from covey.selection.restart import follow_groups
from covey.selection.side_by_side import side_by_side
from covey.selection.survey import Survey
from covey.table.weights import check_weights

WORDS = {"highly stable": 0.85, "stable": 0.75, "doubtful": 0.6, "unstable": 0.0}
"""The least mean overlap that earns each description, after Hennig."""

_MOST_ROWS = 2_000


@dataclass(frozen=True, repr=False, eq=False)
class Stability(Summarized):
    """How much of each cluster came back in the resamples.

    Attributes
    ----------
    overlaps : DataFrame
        Resamples by clusters: the Jaccard overlap with the best match, or NaN if not measured.
    jaccard, words : Series
        Each cluster's mean overlap, and what it amounts to.
    notes : list of str
    """

    overlaps: pd.DataFrame
    notes: list[str]

    @property
    def jaccard(self) -> pd.Series:
        return self.overlaps.mean().rename("jaccard")

    @property
    def words(self) -> pd.Series:
        return self.jaccard.map(_in_words).rename("stability")

    def summary(self) -> Summary:
        table = pd.concat([self.jaccard, self.words], axis="columns")
        facts = {"Resamples": len(self.overlaps)}
        return Summary("Stability under resampling", facts, {"Clusters": table}, self.notes)


def stability(
    X: Any,
    estimator: Any = None,
    *,
    labels: Any = None,
    n_resamples: int = 20,
    sample_weight: Any = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> Stability:
    """Refit on bootstrap samples, and measure how much of each cluster comes back [1]_.

    A stable cluster need not be a real one: the halves of a long cloud come back every time.
    `choose_k` gives the verdict on that.

    Parameters
    ----------
    X : table or array
        The rows, already scaled.
    estimator : clusterer or mixture, optional
        The method, with its k. If it was fitted on these rows, its clusters are the ones tested.
        Starting centres would give the answer away, so each resample finds its own instead.
        The default is k-means or k-prototypes, with as many clusters as `labels` has, or else 2.
    labels : array of int, optional
        The clusters to test, with -1 for a row in none.
    n_resamples : int
        The number of refits, each on at most 2,000 rows drawn within the clusters. A method that
        finds k itself goes by density, which a sample would lower, so it gets all the rows.
    sample_weight : array, optional
        A row of weight 3 counts as three copies.
    random_state, n_jobs
        The seed, and the threads (None is every core), unless the estimator has its own.

    References
    ----------
    .. [1] Hennig (2007), "Cluster-wise assessment of cluster stability",
       Computational Statistics & Data Analysis 52, 258-271.

    Examples
    --------
    >>> from covey import KMeans
    >>> ages = [[age] for age in (*range(20, 35), *range(60, 70))]
    >>> stability(ages, KMeans(2)).words.tolist()
    ['highly stable', 'highly stable']
    """
    matrix, method = read_for(X, estimator)
    weights = check_weights(sample_weight, len(matrix))
    n_resamples = check_count("n_resamples", n_resamples)
    rng = make_rng(random_state)
    if labels is None and len(getattr(method, "labels_", ())) == len(matrix):
        labels = method.labels_
    method = configure(method, n_jobs=n_jobs)
    if labels is None:
        tested = fit(configure(method, random_state=new_seed(rng)), matrix, weights)
        tested.release_warnings()
        labels = tested.labels
    labels = _cluster_numbers(labels_for(labels, X, len(matrix)))
    if estimator is None:
        method = configure(method, count_clusters(labels))
    # Rows in no cluster stay in the resamples, where they may come to join one.
    strata = labels + 1 if weights is None else np.where(weights > 0, labels + 1, -1)
    rows = sample_within(strata, _MOST_ROWS if k_parameter(method) else len(matrix), rng)
    sample = Fit(None, matrix.take(rows), None if weights is None else weights[rows], labels[rows])
    resampler = _Resampler(method, sample, int(labels.max()) + 1, rng)
    overlaps = side_by_side(
        "Resampling", resampler.overlaps, rng.spawn(n_resamples), method, sample.matrix
    )
    notes = []
    if len(rows) < np.count_nonzero(strata >= 0):
        notes.append(f"Stability was measured on {len(rows):,} rows, drawn within each cluster.")
    table = pd.DataFrame(overlaps).rename_axis(index="resample", columns="cluster")
    return Stability(table, notes)


def _cluster_numbers(labels: pd.Series) -> Ints:
    numbers = labels.infer_objects()
    if numbers.dtype.kind not in "iuf":
        raise CoveyError(
            f"labels holds {labels.dtype} values, but it must hold each row's cluster number."
        )
    numbers = numbers.fillna(-1)
    if not (numbers >= 0).any():
        raise CoveyError(
            "No row is in a cluster, so there is nothing to test. "
            "Check the labels, or the method's parameters."
        )
    return numbers.to_numpy(dtype=np.intp).clip(min=-1)


class _Resampler:
    """Clusters resamples, knowing nothing of the clusters under test but their number.

    Starting centres are dropped. `choose_k` may have taken them from a mixture, so in their place
    each resample gets a mixture of its own, from which the method can start again.
    """

    def __init__(self, method: Any, tested: Fit, k: int, rng: np.random.Generator) -> None:
        self._method, self._tested, self._k = method, tested, k
        self._points: Points | None = None
        if count_given_centers(method):
            self._method = without_given_centers(method)
            points = as_points(each_row(tested.matrix, tested.weights), rng)
            self._points = None if points.is_empty else points

    def overlaps(self, rng: np.random.Generator) -> Floats:
        n_rows, weights = len(self._tested.labels), self._tested.weights
        drawn = np.unique(rng.choice(n_rows, n_rows))
        weights = None if weights is None else weights[drawn]
        try:
            found = self._refit(drawn, weights, rng)
        except ValueError:  # A refusal of so few rows says nothing about the clusters.
            return np.full(self._k, np.nan)
        return _overlaps(self._tested.labels[drawn], found.labels, weights, self._k)

    def _refit(self, drawn: Ints, weights: Floats | None, rng: np.random.Generator) -> Fit:
        matrix, k = self._tested.matrix.take(drawn), self._k
        method = configure(self._method, random_state=new_seed(rng))
        if k_parameter(method) and (n_distinct := count_distinct(matrix.values, weights, k)) < k:
            method = configure(method, n_distinct)
        own = fit(method, matrix, weights)
        if self._points is None or len(drawn) <= k:
            return own
        mixture = mixture_of_size(self._points.take(drawn), k, rng)
        if len(mixture) != own.n_clusters:
            return own
        groups = Survey(each_row(matrix, weights), mixture.memberships, k, has_valley=False)
        return follow_groups(method, own, groups) or own


def _overlaps(labels: Ints, found: Ints, weights: Floats | None, k: int) -> Floats:
    """Return each cluster's best Jaccard overlap with one of those found; NaN if it is absent."""
    width = found.max() + 2
    shared = np.bincount((labels + 1) * width + found + 1, weights, (k + 1) * width)
    table = shared.reshape(k + 1, width)
    sizes = table.sum(axis=1, keepdims=True)
    union = sizes + table.sum(axis=0) - table
    jaccard = (table / np.where(union > 0, union, 1))[1:, 1:].max(axis=1, initial=0)
    return np.where(sizes[1:, 0] > 0, jaccard, np.nan)


def _in_words(jaccard: float) -> str:
    return next((words for words, least in WORDS.items() if jaccard >= least), "not measured")
