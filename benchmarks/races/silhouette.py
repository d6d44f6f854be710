"""The exact silhouette, and every index over a range of k."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race
from benchmarks.tables import overlapping
from covey import KMeans
from covey.metrics import silhouette_score
from covey.metrics.scores import score_partitions
from covey.table.matrix import as_matrix


def races() -> Iterator[Race]:
    yield _silhouette(30_000, 12, 10)
    yield _every_index(1_000, 2, 16)


def _silhouette(n_rows: int, n_columns: int, k: int) -> Race:
    values = overlapping(n_rows, n_columns, k)
    labels = KMeans(k, random_state=0).fit_predict(values)

    def scikit_learn() -> float:
        from sklearn import metrics

        return metrics.silhouette_score(values, labels)

    return Race(
        f"Exact silhouette, {n_rows:,} by {n_columns}, k={k}",
        lambda: silhouette_score(values, labels),
        {"scikit-learn": scikit_learn},
        agree=lambda ours, theirs: np.isclose(ours, theirs, rtol=1e-9),
        target=10,
    )


def _every_index(n_rows: int, n_columns: int, largest_k: int) -> Race:
    values = overlapping(n_rows, n_columns, 5)
    ks = range(1, largest_k + 1)
    partitions = {k: KMeans(k, random_state=0).fit_predict(values) for k in ks}
    return Race(
        f"Every index of given partitions, {n_rows:,} by {n_columns}, k from 1 to {largest_k}",
        lambda: score_partitions(as_matrix(values), partitions),
    )
