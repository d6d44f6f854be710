"""A 10 by 10 map, trained until both of its errors are as low as a peer's."""

from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import cache

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.harness import Race, SelfTimed
from benchmarks.r import run_r
from benchmarks.tables import overlapping
from covey import SelfOrganizingMap

SIDE = 10
# A smoother map has the lower topographic error and the higher quantisation error. Each peer ends
# at its own point of that trade, so Covey takes the first of these settings that beats it on both.
SETTINGS = [
    {"n_epochs": n_epochs, "radius": radius}
    for n_epochs in (8, 15, 30, 100)
    for radius in (None, (2.5, 0), (2.5, 0.4), (2.5, 0.7), (3, 1), (3, 1.5), (3.5, 2.2))
]


def races() -> Iterator[Race]:
    X = overlapping(100_000, 12, 10)
    for name, peer in {"numbasom": _numbasom, "MiniSom": _minisom, "kohonen": _kohonen}.items():
        yield _race(X, name, peer)


def _race(X: np.ndarray, name: str, peer: Callable[[np.ndarray], object]) -> Race:
    def train(settings: dict) -> np.ndarray:
        return SelfOrganizingMap(shape=(SIDE, SIDE), random_state=0, **settings).fit(X).codebook_

    def as_low(ours: np.ndarray, theirs: np.ndarray) -> bool:
        return bool((_errors(X, ours) <= _errors(X, theirs)).all())

    @cache
    def matching_settings() -> dict:
        theirs = peer(X)
        theirs = theirs.answer if isinstance(theirs, SelfTimed) else theirs
        return next((each for each in SETTINGS if as_low(train(each), theirs)), {})

    title = f"map of {SIDE} x {SIDE} on 100,000 x 12, to errors as low as {name}'s"
    return Race(
        title,
        lambda: train(matching_settings()),
        {name: lambda: peer(X)},
        as_low,
        5,
        needs_peer=True,
    )


def _errors(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    distances = cdist(X, codes.reshape(SIDE * SIDE, -1))
    best, second = np.argpartition(distances, (0, 1), axis=1)[:, :2].T
    apart = np.abs(np.subtract(divmod(best, SIDE), divmod(second, SIDE))).max(axis=0)
    return np.array([distances.min(axis=1).mean(), (apart > 1).mean()])


def _numbasom(X: np.ndarray) -> np.ndarray:
    from numbasom import SOM

    with redirect_stdout(None):
        return SOM(som_size=(SIDE, SIDE)).train(X, num_iterations=len(X))


def _minisom(X: np.ndarray) -> np.ndarray:
    from minisom import MiniSom

    som = MiniSom(SIDE, SIDE, X.shape[1], random_seed=0)
    som.pca_weights_init(X)
    som.train(X, len(X), random_order=True)
    return som.get_weights()


def _kohonen(X: np.ndarray) -> SelfTimed:
    # Ten epochs, not its default of a hundred: on this many rows the rest would add only time.
    return run_r(
        "kohonen", f"set.seed(0); t(getCodes(som(X, somgrid({SIDE}, {SIDE}), rlen = 10)))", X
    )
