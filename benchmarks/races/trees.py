"""Hierarchical clustering against fastcluster and quitefastmst."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Race
from benchmarks.tables import overlapping
from covey import Hierarchical

GROUPS = 10
PEERS_WARD_ROWS = 100_000


def races() -> Iterator[Race]:
    table = overlapping(20_000, 12, GROUPS)
    for linkage, target in ("ward", 6), ("average", 3), ("complete", 3), ("single", 2):
        peers = {"fastcluster": partial(_fastcluster, table, linkage)}
        if linkage == "single":
            peers["quitefastmst"] = partial(_quitefastmst, table)
        ours = partial(_covey, table, linkage)
        yield Race(f"{linkage} linkage, 20,000 x 12", ours, peers, _same_heights, target)

    # fastcluster is quadratic, and would take about half an hour here.
    table = overlapping(1_000_000, 3, GROUPS)
    ours, peers = partial(_covey, table, "single"), {"quitefastmst": partial(_quitefastmst, table)}
    yield Race("single linkage, 1,000,000 x 3", ours, peers, _same_heights, 1)

    table = overlapping(1_000_000, 4, GROUPS)
    part = table[:PEERS_WARD_ROWS]
    yield Race(
        "ward linkage, 1,000,000 x 4, the peer on 100,000 of the rows",
        partial(_covey, table, "ward"),
        {"fastcluster": partial(_fastcluster, part, "ward")},
        lambda _, theirs: _same_heights(_covey(part, "ward"), theirs),
        2,
    )


def _covey(table: np.ndarray, linkage: str) -> np.ndarray:
    return Hierarchical(GROUPS, linkage=linkage).fit(table).linkage_matrix_[:, 2]


def _fastcluster(table: np.ndarray, linkage: str) -> np.ndarray:
    import fastcluster

    run = fastcluster.linkage_vector if linkage in ("ward", "single") else fastcluster.linkage
    return run(table, linkage)[:, 2]


def _quitefastmst(table: np.ndarray) -> np.ndarray:
    import quitefastmst

    return quitefastmst.mst_euclid(table)[0]


def _same_heights(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return np.allclose(ours, theirs, rtol=1e-9, atol=0)
