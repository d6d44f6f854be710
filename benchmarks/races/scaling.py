"""Fits on a Dask cluster of two single-threaded workers that hold the data."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race
from benchmarks.tables import overlapping
from covey import KMeans
from covey.compute.rows import LocalRows
from covey.methods.fuzzy.passes import fuzzy_step

N_ROWS, N_COLUMNS, K = 10_000_000, 8, 10
N_PARTITIONS = 4
ITERATIONS = 15


def races() -> Iterator[Race]:
    import dask.array as da
    from distributed import Client, wait

    from benchmarks.cluster import running_cluster
    from covey.compute.dask_rows import DaskRows

    X = overlapping(N_ROWS, N_COLUMNS, K)
    start = X[:K] + 0.1
    with running_cluster("4GB") as cluster, Client(cluster.address) as client:
        parts = np.array_split(X, N_PARTITIONS)
        workers = list(client.nthreads()) * N_PARTITIONS
        held = [client.scatter(part, worker) for part, worker in zip(parts, workers, strict=False)]
        wait(held)
        lazy = da.concatenate(
            [
                da.from_delayed(future, part.shape, X.dtype)
                for future, part in zip(held, parts, strict=True)
            ]
        ).persist()

        def dask_ml() -> np.ndarray:
            from dask_ml.cluster import KMeans

            return KMeans(K, init=start, max_iter=ITERATIONS, tol=0).fit(lazy).cluster_centers_

        yield Race(
            f"k-means on Dask, {N_ROWS:,} x {N_COLUMNS}, k={K}, {ITERATIONS} iterations",
            lambda: KMeans(K, init=start, max_iter=ITERATIONS).fit(lazy).cluster_centers_,
            {"dask-ml": dask_ml},
            np.allclose,
            target=5,
        )
        there, here = DaskRows(lazy, None, K).hold(), LocalRows(X, work_per_value=K)
        yield Race(
            f"one fuzzy pass on Dask, {N_ROWS:,} x {N_COLUMNS}, k={K}",
            lambda: fuzzy_step(there, start, np.zeros(N_COLUMNS), 2.0).centers,
            {"covey in memory": lambda: fuzzy_step(here, start, np.zeros(N_COLUMNS), 2.0).centers},
            np.allclose,
            target=1 / 1.5,
        )
