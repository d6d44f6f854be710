"""A 10 by 10 map, trained until both of its errors are as low as a peer's."""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import cache, partial
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.harness import Race, SelfTimed, timed
from benchmarks.r import run_r
from benchmarks.tables import overlapping
from covey import SelfOrganizingMap

SIDE = 10
EPOCHS = (7, 10, 14, 20, 28, 40, 100)
FIRST_RADII = (1, 1.5, 2)
FINAL_RADII = np.linspace(0, 1, 129)


def races() -> Iterator[Race]:
    X = overlapping(100_000, 12, 10)
    peers = {
        "numbasom, 1 epoch": partial(_numbasom, n_epochs=1),
        "numbasom, 10 epochs": partial(_numbasom, n_epochs=10),
        "MiniSom, 1 epoch": _minisom,
        "kohonen, 10 epochs": _kohonen,
    }
    for name, peer in peers.items():
        yield _race(X, name, peer)


def _race(X: np.ndarray, name: str, peer: Callable[[np.ndarray], object]) -> Race:
    def train(settings: dict) -> np.ndarray:
        return SelfOrganizingMap(shape=(SIDE, SIDE), random_state=0, **settings).fit(X).codebook_

    def as_low(codes: np.ndarray, *_: object) -> bool:
        return bool((_errors(X, codes) <= their_errors()).all())

    # The peer's errors vary from run to run, so its first answer stands for all.
    their_errors = cache(lambda: _errors(X, timed(partial(peer, X))[0]))

    @cache
    def matching_settings() -> dict:
        """A larger final radius trades one error for the other, so find the peer's point."""
        for n_epochs, first in product(EPOCHS, FIRST_RADII):
            each = [{"n_epochs": n_epochs, "radius": (first, end)} for end in FINAL_RADII]
            too_smooth = bisect(each, their_errors()[0], key=lambda s: _errors(X, train(s))[0])
            if too_smooth and as_low(train(each[too_smooth - 1])):
                return each[too_smooth - 1]
        return {}

    title = f"map of {SIDE} x {SIDE} on 100,000 x 12, to errors as low as those of {name}"
    return Race(
        title,
        lambda: train(matching_settings()),
        {name: lambda: peer(X)},
        as_low,
        target=5,
        needs_peer=True,
    )


def _errors(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    distances = cdist(X, codes.reshape(SIDE * SIDE, -1))
    best, second = np.argpartition(distances, (0, 1), axis=1)[:, :2].T
    apart = np.abs(np.subtract(divmod(best, SIDE), divmod(second, SIDE))).max(axis=0)
    return np.array([distances.min(axis=1).mean(), (apart > 1).mean()])


def _numbasom(X: np.ndarray, n_epochs: int) -> np.ndarray:
    from numbasom import SOM

    with redirect_stdout(None):
        return SOM(som_size=(SIDE, SIDE)).train(X, num_iterations=n_epochs * len(X))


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
