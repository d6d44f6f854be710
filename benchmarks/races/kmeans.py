"""K-means from given centres to convergence, and with default settings."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from benchmarks.harness import Race
from benchmarks.tables import overlapping
from covey import KMeans

MAX_ITER = 300


def races() -> Iterator[Race]:
    for shape, target in [
        ((1_000_000, 4, 6), 4),
        ((1_000_000, 12, 10), 4),
        ((200_000, 32, 50), 2),
        ((100_000, 128, 100), 2),
        ((1_600, 12, 5), 2),
    ]:
        yield _from_centers(*shape, target)
        yield _from_centers_float32(*shape, target)
    for shape in (200_000, 12, 10), (20_000, 2, 50):
        yield _default(*shape, "scikit-learn, 10 starts", _ten_starts, 5)
        yield _default(*shape, "bkmeans", _bkmeans, 2)


def _from_centers(n_rows: int, n_columns: int, k: int, target: float) -> Race:
    X = overlapping(n_rows, n_columns, k)
    options = {"init": X[:k], "n_init": 1, "tol": 0, "max_iter": MAX_ITER}

    def scikit_learn() -> float:
        from sklearn.cluster import KMeans

        return KMeans(k, **options).fit(X).inertia_

    def intelex() -> float:
        from sklearnex.cluster import KMeans

        return KMeans(k, **options).fit(X).inertia_

    return Race(
        f"k-means from given centres, {n_rows:,} x {n_columns}, k={k}, float64",
        lambda: KMeans(k, **options).fit(X).inertia_,
        {"scikit-learn": scikit_learn, "scikit-learn-intelex": intelex},
        lambda ours, theirs: np.isclose(ours, theirs, rtol=1e-6),
        target,
    )


def _from_centers_float32(n_rows: int, n_columns: int, k: int, target: float) -> Race:
    X = overlapping(n_rows, n_columns, k).astype(np.float32)

    def ours() -> KMeans:
        return KMeans(k, init=X[:k], max_iter=MAX_ITER).fit(X)

    # faiss runs a set number of iterations, so it gets as many as convergence takes.
    n_iter = cache(lambda: ours().n_iter_)

    def with_faiss() -> float:
        import faiss

        model = faiss.Kmeans(n_columns, k, niter=n_iter(), max_points_per_centroid=n_rows)
        return model.train(X, init_centroids=X[:k])

    return Race(
        f"k-means from given centres, {n_rows:,} x {n_columns}, k={k}, float32",
        lambda: ours().inertia_,
        {"faiss": with_faiss},
        lambda ours, theirs: np.isclose(ours, theirs, rtol=1e-3),  # It adds errors in float32.
        target,
    )


def _default(
    n_rows: int,
    n_columns: int,
    k: int,
    name: str,
    peer: Callable[[np.ndarray, int], float],
    target: float,
) -> Race:
    X = overlapping(n_rows, n_columns, k)
    return Race(
        f"default k-means, {n_rows:,} x {n_columns}, k={k}, against {name}",
        lambda: KMeans(k, random_state=0).fit(X).inertia_,
        {name: lambda: peer(X, k)},
        lambda ours, theirs: ours <= theirs * 1.001,
        target,
    )


def _ten_starts(X: np.ndarray, k: int) -> float:
    from sklearn.cluster import KMeans

    return KMeans(k, n_init=10, random_state=0).fit(X).inertia_


def _bkmeans(X: np.ndarray, k: int) -> float:
    from bkmeans import BKMeans

    return BKMeans(n_clusters=k, random_state=0).fit(X).inertia_
