"""Escapes a poor optimum by moving centres from where they are spare to where they are needed.

After Fritzke (2020), "Breathing k-means", arXiv:2006.15666: add centres where they help most,
settle, remove the least useful centres, settle, and keep the result if it is better.
"""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.rows import LocalRows
from covey.methods.centers.place import Errors, all_costs, errors, nearest
from covey.methods.centers.space import Space
from covey.methods.centers.starts import pick

_CANDIDATES, _JUDGES = 16, 512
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
    while depth and 0 < least < np.inf:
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
    """Return up to `count` rows, in different clusters, that would lower the error most as centres.

    The paper nudges the centres with the largest error instead. That has no meaning for a category,
    and among many columns it overlooks a small group that a small cluster has swallowed.
    """
    found = nearest(rows, centers, space)
    # Each cluster has the same chance, and within it a row has its share of the error.
    within = np.where(current.within > 0, current.within, 1)
    odds = np.fmax(rows.weights * found.costs / within[found.labels], 0)
    drawn, judges = np.split(pick(odds, rng.random(_CANDIDATES + _JUDGES)), [_CANDIDATES])
    homes = found.labels[drawn]
    tried = np.where(np.isnan(rows.values[drawn]), centers[homes], rows.values[drawn])
    # A judge stands for a share of its cluster's error, and tells how much of that would be left.
    costs = all_costs(rows.like(rows.values[judges]), tried, space).T
    left = np.fmin(costs, found.costs[judges]) / found.costs[judges]
    ranked = np.einsum("cj,j->c", left, within[found.labels[judges]]).argsort(kind="stable")
    _, firsts = np.unique(homes[ranked], return_index=True)
    return tried[ranked[np.sort(firsts)[:count]]]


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
