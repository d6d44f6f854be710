"""The exact silhouette, beside scikit-learn's."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race
from benchmarks.tables import overlapping
from covey import KMeans
from covey.metrics import silhouette_score


def races() -> Iterator[Race]:
    yield _silhouette(30_000, 12, 10)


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
