"""K-prototypes from a dataframe, with one start."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import Race
from benchmarks.tables import mixed
from covey import KPrototypes

N_NUMBERS, N_CATEGORIES, K, GAMMA = 6, 4, 6, 2.0


def races() -> Iterator[Race]:
    yield _race(100_000, "FasterKModes", _faster_kmodes, target=30)
    yield _race(10_000, "kmodes", _kmodes, target=300)


def _race(
    n_rows: int, name: str, peer: Callable[[pd.DataFrame], np.ndarray], target: float
) -> Race:
    table = mixed(n_rows, N_NUMBERS, N_CATEGORIES, K)

    def cost(labels: np.ndarray) -> float:
        groups = table.groupby(labels)
        numbers, categories = table.columns[:N_NUMBERS], table.columns[N_NUMBERS:]
        squares = (groups[numbers].var(ddof=0).sum(axis=1) * groups.size()).sum()
        matches = sum(pd.crosstab(labels, table[name]).max(axis=1).sum() for name in categories)
        return squares + GAMMA * (n_rows * N_CATEGORIES - matches)

    return Race(
        f"k-prototypes, {n_rows:,} x {N_NUMBERS} numbers and {N_CATEGORIES} categories, k={K}",
        lambda: KPrototypes(K, gamma=GAMMA, init=table[:K]).fit(table).labels_,
        {name: lambda: peer(table)},
        # The peers update or measure a little differently, so their labels need not be ours.
        lambda ours, theirs: cost(ours) <= cost(theirs) * 1.001,
        target,
    )


def _encoded(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    codes = [table[name].factorize(sort=True)[0] for name in table.columns[N_NUMBERS:]]
    return table.iloc[:, :N_NUMBERS].to_numpy(), np.column_stack(codes)


def _faster_kmodes(table: pd.DataFrame) -> np.ndarray:
    from FasterKModes import FasterKPrototypes

    numbers, codes = _encoded(table)
    X = np.ascontiguousarray(np.hstack([numbers, codes]), np.float32)
    model = FasterKPrototypes(K, gamma=GAMMA, max_iter=300, print_log=False)
    start = {"init_Ccat": codes[:K].astype(np.uint8), "init_Cnum": X[:K, :N_NUMBERS].copy()}
    model.fit(X, list(range(N_NUMBERS, X.shape[1])), **start)
    return model.predict(X)


def _kmodes(table: pd.DataFrame) -> np.ndarray:
    from kmodes.kprototypes import KPrototypes

    numbers, codes = _encoded(table)
    model = KPrototypes(K, gamma=GAMMA, n_init=1, init=[numbers[:K].copy(), codes[:K].copy()])
    X = np.hstack([numbers, codes])
    return model.fit_predict(X, categorical=list(range(N_NUMBERS, X.shape[1])))
