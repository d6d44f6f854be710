"""Fuzzy c-means: one pass, and a whole fit to the same objective."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from benchmarks.harness import Race, SelfTimed, timed
from benchmarks.tables import SHARED, overlapping
from covey import FuzzyCMeans

WINE = SHARED / "data" / "winequality-red.csv"
MOST_PASSES = 1000

Runner = Callable[[np.ndarray, np.ndarray, float, int], np.ndarray]


def races() -> Iterator[Race]:
    yield _one_pass(2.0, target=20)
    yield _one_pass(1.7, target=10)
    # The passes needed depend on the table: on the first, m=2 soon merges all ten centres.
    for spacing in 1, 2, 3:
        X = overlapping(200_000, 12, 10, spacing=spacing)
        yield _to_the_same_objective(f"200,000 x 12, {4 * spacing} sd apart", X, 10, target=50)
    if WINE.exists():
        yield _to_the_same_objective("the wine table", pd.read_csv(WINE).to_numpy(), 5, target=10)


def _per_pass(
    run: Runner, X: np.ndarray, start: np.ndarray, m: float, passes: int
) -> Callable[[], SelfTimed]:
    """Subtract a one-pass fit from a longer one, to leave out what comes before and after."""

    def runner() -> SelfTimed:
        centers, short = timed(partial(run, X, start, m, 1))
        _, long = timed(partial(run, X, start, m, 1 + passes))
        return SelfTimed(centers, (long - short) / passes)

    return runner


def _one_pass(m: float, target: float) -> Race:
    X = overlapping(1_000_000, 12, 10)
    start = X[:10] + 0.1
    return Race(
        f"one fuzzy pass, 1,000,000 x 12, k=10, m={m}",
        _per_pass(_covey, X, start, m, 20),
        {name: _per_pass(run, X, start, m, 4) for name, run in PEERS.items()},
        np.allclose,
        target,
    )


def _to_the_same_objective(table: str, X: np.ndarray, k: int, target: float) -> Race:
    """Stop Covey by its own rule, and give the peers just the passes that reach its objective."""
    start = X[:: len(X) // k][:k] + 0.1

    def ours() -> FuzzyCMeans:
        return FuzzyCMeans(k, m=2, init=start, stop_on="objective").fit(X)

    @cache
    def passes() -> int:
        goal, centers = ours().objective_ * (1 + 1e-9), start
        for count in range(1, MOST_PASSES):
            model = FuzzyCMeans(k, m=2, init=centers, max_iter=1).fit(X)
            centers = model.cluster_centers_
            if model.objective_ <= goal:
                return count
        return MOST_PASSES

    def peer(run: Runner) -> Callable[[], SelfTimed]:
        # Counting the passes stays off the peer's clock.
        return lambda: SelfTimed(*timed(partial(run, X, start, 2.0, passes())))

    def objective(centers: np.ndarray) -> float:
        return (1 / (1 / cdist(X, centers, "sqeuclidean")).sum(axis=1)).sum()

    return Race(
        f"fuzzy c-means to the same objective, {table}, k={k}",
        lambda: ours().cluster_centers_,
        {name: peer(run) for name, run in PEERS.items()},
        lambda ours, theirs: np.isclose(objective(ours), objective(theirs), rtol=1e-8),
        target,
    )


def _covey(X: np.ndarray, start: np.ndarray, m: float, passes: int) -> np.ndarray:
    return FuzzyCMeans(len(start), m=m, init=start, max_iter=passes, tol=0).fit(X).cluster_centers_


def _memberships(X: np.ndarray, centers: np.ndarray, m: float) -> np.ndarray:
    affinities = cdist(X, centers, "sqeuclidean") ** (-1 / (m - 1))
    return affinities / affinities.sum(axis=1, keepdims=True)


def _fuzzy_c_means(X: np.ndarray, start: np.ndarray, m: float, passes: int) -> np.ndarray:
    from fcmeans import FCM

    # Its `fit` takes no start, so this is that method's own loop.
    model = FCM(n_clusters=len(start), m=m)
    model.u = _memberships(X, start, m)
    for _ in range(passes):
        before = model.u.copy()
        model._update_centers(X)
        model._update_u(X)
        np.linalg.norm(model.u - before)
    return model._centers


def _scikit_fuzzy(X: np.ndarray, start: np.ndarray, m: float, passes: int) -> np.ndarray:
    from skfuzzy import cmeans

    return cmeans(X.T, len(start), m, 0, passes, init=_memberships(X, start, m).T)[0]


PEERS: dict[str, Runner] = {"fuzzy-c-means": _fuzzy_c_means, "scikit-fuzzy": _scikit_fuzzy}
