"""The cost of a row at a centre: a weighted sum of one term for each column present."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper
from covey.compute.lanes import absolute, fma, full, load, store, where
from covey.compute.tiles import has_blanks, squared_distances, zero_blanks

SQUARED, ABSOLUTE, MISMATCH = range(3)

_LARGE_OFFSET = 1024


class Space(NamedTuple):
    """How costs are measured and sums are kept.

    The root of any such cost obeys the triangle inequality, so one set of bounds serves k-means,
    k-prototypes and maps alike.
    """

    plain: bool  # Every term is SQUARED with weight 1.
    terms: Ints
    weights: Floats
    slots: Ints  # Column j's sums take slots[j] to slots[j + 1]: one, or one for each level.
    origin: Floats  # Subtracted before summing, so that a large offset costs no precision.


def make_space(
    head: Floats,
    terms: Ints | None = None,
    weights: Floats | None = None,
    n_levels: Ints | None = None,
) -> Space:
    """Describe the space of a table that begins with the rows `head`; by default, Euclidean."""
    n_columns = head.shape[1]
    low, high = np.fmin.reduce(head, dtype=np.float64), np.fmax.reduce(head, dtype=np.float64)
    origin = np.where(np.abs(low) > _LARGE_OFFSET * (high - low), low, 0.0)
    if terms is None or weights is None or n_levels is None:
        terms, slots = np.full(n_columns, SQUARED), np.arange(n_columns + 1)
        return Space(True, terms, np.ones(n_columns), slots, origin)
    slots = np.cumsum([0, *np.where(terms == MISMATCH, np.maximum(n_levels, 1), 1)])
    plain = bool((terms == SQUARED).all() and (weights == 1).all())
    return Space(plain, terms, weights, slots, origin)


@helper
def tile_costs(tile: Floats, centers: Floats, space: Space, out: Floats) -> bool:
    """Write to out[c] the costs at centre c; return whether the tile is plain and has no blank."""
    if space.plain:
        blanks = has_blanks(tile)
        squared_distances(tile, centers, blanks, out)
        return not blanks
    for c in range(len(centers)):
        cost = full(0, tile)
        for j in range(centers.shape[1]):
            gap = zero_blanks(load(tile, (j, 0)) - centers[c, j])
            if space.terms[j] == MISMATCH:
                cost = where(gap != 0, cost + space.weights[j], cost)
            else:
                term = gap * gap if space.terms[j] == SQUARED else absolute(gap)
                cost = fma(term, space.weights[j], cost)
        store(out, (c, 0), cost)
    return False


@helper
def row_cost(values: Floats, row: int, centers: Floats, c: int, space: Space) -> float:
    """Return one row's cost at one centre, for steps that cannot take a tile at a time."""
    cost = 0.0
    for j in range(centers.shape[1]):
        gap = abs(np.float64(values[row, j]) - centers[c, j])
        if gap > 0:
            term = space.terms[j]
            cost += space.weights[j] * (
                gap * gap if term == SQUARED else gap if term == ABSOLUTE else 1.0
            )
    return cost
