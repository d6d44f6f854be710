"""Scores one partition, or one for each k, with every index."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.compute.progress import stage
from covey.distance.inputs import read_measured
from covey.distance.memory import check_fits
from covey.distance.metric import Metric
from covey.errors import CoveyError, check_count
from covey.metrics.catalog import INDICES, Index
from covey.metrics.labels import check_two_clusters, compact, labels_for, number_labels
from covey.metrics.rules import Rule
from covey.metrics.scatter import UndefinedError
from covey.metrics.statistics import Partition, Statistics
from covey.metrics.weights import Counts
from covey.table.matrix import Matrix

_BYTES_PER_CENTROID = 32  # For each row: its distance, and the arrays made from that.


@dataclass(frozen=True)
class Scores:
    """The `values`, k by index; ``reasons[name][k]`` for each NaN; the `votes`; and `notes`."""

    values: pd.DataFrame
    reasons: dict[str, dict[int, str]]
    votes: pd.Series
    notes: list[str]


def indices(
    X: Any,
    labels: Any,
    metric: str | Metric | None = None,
    *,
    sample_weight: Any = None,
    sample_size: int = 50_000,
    random_state: int = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> pd.Series:
    """Return every index that one partition defines, under NbClust's names.

    An undefined index is NaN, and ``.attrs["reasons"]`` says why. Indices that compare pairs of
    rows use at most `sample_size` rows, drawn within each cluster, and those that rank the pairs
    at most 5,000; ``.attrs["notes"]`` says when. The other arguments are `silhouette_samples`'s.

    Examples
    --------
    >>> found = indices([[0], [1], [5], [6]], [0, 0, 1, 1])
    >>> found[["ch", "dunn", "gamma"]].tolist()
    [50.0, 4.0, 1.0]
    """
    matrix, fitted = read_measured(X, metric, **options)
    codes = number_labels(labels_for(labels, X, len(matrix)))
    check_two_clusters(codes)
    k = int(codes.max()) + 1
    check_fits(
        _BYTES_PER_CENTROID * len(matrix) * k,
        f"Measuring {len(matrix):,} rows against {k:,} centroids",
        "Use silhouette_score, which needs little memory, or take a sample.",
    )
    scores = score_partitions(
        matrix,
        {k: codes},
        fitted,
        [name for name, index in INDICES.items() if not index.relative],
        sample_weight=sample_weight,
        sample_size=sample_size,
        random_state=random_state,
        n_jobs=n_jobs,
        # A raw table's columns, in their own units, are not what Gower's distance measures.
        centroids=isinstance(X, Matrix) or fitted.name not in ("gower", "mixed"),
    )
    found = scores.values.loc[k].rename(None)
    found.attrs["reasons"] = {name: reasons[k] for name, reasons in scores.reasons.items()}
    found.attrs["notes"] = scores.notes
    return found


def score_partitions(
    matrix: Matrix,
    partitions: Mapping[int, Ints],
    metric: Metric | None = None,
    names: Iterable[str] | None = None,
    *,
    ks: Iterable[int] | None = None,
    sample_weight: Any = None,
    sample_size: int = 2_000,
    random_state: int | np.random.Generator | None = 0,
    n_jobs: int | None = None,
    centroids: bool = True,
) -> Scores:
    """Score the partitions at `ks` (by default, all) with the named indices, and take their votes.

    Some indices look at k - 1 and k + 1 too; the partition at k = 1 is implied. A row that any
    partition leaves unlabelled is left out of all. Indices on pairs of rows use `metric` and at
    most `sample_size` rows. The others use all of `matrix.euclidean()`, unless `centroids` is off.
    """
    names = list(INDICES if names is None else names)
    ks = sorted(partitions if ks is None else ks)
    metric = metric or Metric.learn(matrix)
    points, counts = metric.points(matrix), Counts.read(sample_weight, len(matrix))
    labelings = {1: np.zeros(len(matrix), np.intp), **partitions}
    kept = (counts.weights > 0) & ~points.is_empty
    for labels in labelings.values():
        kept &= labels >= 0
    if not kept.any():
        raise CoveyError("No row has a value, a weight and a label, so there is nothing to score.")
    rows = slice(None) if kept.all() else kept
    has_centroids = centroids and metric.name != "precomputed"
    shared = Statistics(
        points.take(rows),
        matrix.euclidean().values[rows] if has_centroids else None,
        has_centroids and metric.name in ("euclidean", "sqeuclidean", "mixed"),
        {k: compact(labels[rows]) for k, labels in labelings.items()},
        counts.take(rows),
        max((k for k in ks if k in partitions), default=1),
        check_count("sample_size", sample_size, least=2),
        np.random.default_rng(random_state),
        n_jobs,
    )
    with np.errstate(all="ignore"):
        return _score(shared, names, ks)


def _score(shared: Statistics, names: list[str], ks: list[int]) -> Scores:
    values = np.full((len(ks), len(names)), np.nan)
    reasons: dict[str, dict[int, str]] = {}
    votes = {}
    with stage("Computing indices", len(names)) as progress:
        for name, column in zip(names, values.T, strict=True):
            for row, k in enumerate(ks):
                try:
                    column[row] = _evaluate(INDICES[name], Partition(shared, 1).at(k))
                except UndefinedError as reason:
                    reasons.setdefault(name, {})[k] = str(reason)
            if best := _vote(INDICES[name].rule, shared, ks, column):
                votes[name] = best
            progress.advance()
    table = pd.DataFrame(values, index=pd.Index(ks, name="k"), columns=names)
    return Scores(table, reasons, pd.Series(votes, dtype=np.int64, name="k"), shared.notes)


def _evaluate(index: Index, part: Partition) -> float:
    n_clusters = part.shared.labels[part.k].max() + 1
    if n_clusters < index.least_k:
        raise UndefinedError("it needs at least two clusters")
    if n_clusters == len(part.shared.points) and not part.shared.counts.copies.any():
        raise UndefinedError("every row is a cluster of its own")
    value = index.value(part)
    if not np.isfinite(value):
        raise UndefinedError("its formula divides by zero or overflows here")
    return value


def _vote(rule: Rule, shared: Statistics, ks: list[int], values: Floats) -> int | None:
    """Return the best k from 2 up. A tie goes to the smaller."""
    span = range(2, max(ks[-1], 2) + 1)
    value_at = dict(zip(ks, values, strict=True))
    curve = np.array([value_at.get(k, np.nan) for k in span])
    scores = rule(curve, [Partition(shared, k) for k in span])
    scores[~np.isin(span, ks)] = np.nan
    return None if np.isnan(scores).all() else span[np.nanargmax(scores)]
