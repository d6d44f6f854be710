"""`choose_k` with every index, beside R's NbClust, and the indices without the fits."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race
from benchmarks.r import run_r
from benchmarks.tables import overlapping
from covey import KMeans, choose_k
from covey.metrics.scores import score_partitions
from covey.table.matrix import as_matrix

# "all" leaves out gap, gamma, G+ and tau, NbClust's slowest indices. Covey computes those too.
_NBCLUST = """
pdf(NULL)
NbClust(X, min.nc = 2, max.nc = 15, method = "kmeans", index = "all")$All.index[, "CH"]
"""


def races() -> Iterator[Race]:
    values = overlapping(1_000, 2, 5)
    yield Race(
        "choose_k with every index, 1,000 by 2, k from 2 to 15",
        ours=lambda: choose_k(values).table["ch"].to_numpy(),
        peers={"NbClust": lambda: run_r("NbClust", _NBCLUST, values)},
        agree=_as_good,
        target=50,
    )
    yield _every_index(1_000, 2, 16)


def _as_good(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Each runs its own k-means, so ask for as good an optimum at each k, and the same at k=2."""
    return bool((ours >= 0.99 * theirs).all() and np.isclose(ours[0], theirs[0], rtol=0.01))


def _every_index(n_rows: int, n_columns: int, largest_k: int) -> Race:
    values = overlapping(n_rows, n_columns, 5)
    ks = range(1, largest_k + 1)
    partitions = {k: KMeans(k, random_state=0).fit_predict(values) for k in ks}
    return Race(
        f"Every index of given partitions, {n_rows:,} by {n_columns}, k from 1 to {largest_k}",
        lambda: score_partitions(as_matrix(values), partitions),
    )
