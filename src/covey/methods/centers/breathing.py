"""Escapes a poor optimum by moving centres from where they are spare to where they are needed.

After Fritzke (2020), "Breathing k-means", arXiv:2006.15666: add centres to the clusters with the
largest error, settle, remove the least useful centres, settle, and keep the result if it is better.
"""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.rows import LocalRows
from covey.methods.centers.place import Errors, all_costs, errors, nearest
from covey.methods.centers.space import Space

_WORTHWHILE_GAIN = 1e-4


def breathe(
    rows: LocalRows,
    centers: Floats,
    space: Space,
    settle: Callable[[Floats], Floats],
    depth: int,
    rng: np.random.Generator,
) -> tuple[Floats, float]:
    """Return the best centres found from settled `centers`, and their error.

    The first breath moves `depth` centres, and each one that gains nothing moves one fewer.
    """
    current = errors(rows, centers, space)
    best, least = centers, current.within.sum()
    depth = min(depth, len(centers)) if len(centers) > 1 else 0
    while depth and least > 0:
        crowded = settle(
            np.concatenate([centers, _extra_centers(rows, centers, space, current, depth, rng)])
        )
        spare = _least_useful(rows, crowded, space, len(crowded) - len(centers))
        centers = settle(np.delete(crowded, spare, axis=0))
        current = errors(rows, centers, space)
        error = current.within.sum()
        if not error < least * (1 - _WORTHWHILE_GAIN):
            depth -= 1
        if error < least:
            best, least = centers, error
    return best, float(least)


def _extra_centers(
    rows: LocalRows,
    centers: Floats,
    space: Space,
    current: Errors,
    count: int,
    rng: np.random.Generator,
) -> Floats:
    """Draw a row, by its share of the error, from each of the clusters served worst.

    The paper nudges a copy of the centre instead, which has no meaning for a category.
    """
    found = nearest(rows, centers, space)
    odds = rows.weights * found.costs
    extra = []
    for c in np.argsort(-current.within, kind="stable")[:count]:
        if current.within[c] > 0:
            members = np.flatnonzero(found.labels == c)
            running = odds[members].cumsum()
            row = rows.values[members[running.searchsorted(rng.random() * running[-1])]]
            extra.append(np.where(np.isnan(row), centers[c], row))
    return np.array(extra, centers.dtype).reshape(-1, centers.shape[1])


def _least_useful(rows: LocalRows, centers: Floats, space: Space, count: int) -> Ints:
    """Choose centres to remove. Two neighbours each make the other look spare, so one stays."""
    between = all_costs(rows.like(centers), centers, space)
    np.fill_diagonal(between, np.inf)
    neighbors = between.argmin(axis=1)
    removed: list[int] = []
    frozen: set[int] = set()
    for c in np.argsort(errors(rows, centers, space).utility, kind="stable"):
        if len(removed) < count and c not in frozen:
            removed.append(c)
            if len(frozen) + count < len(centers):
                frozen.add(neighbors[c])
    return np.array(removed, dtype=np.intp)
