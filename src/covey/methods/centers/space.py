"""The cost of a row at a centre: a weighted sum of one term for each column present."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, unsigned
from covey.compute.lanes import Lanes, absolute, fma, full, load, maximum, store, where
from covey.compute.tiles import has_blanks, squared_distances
from covey.distance.formulas import ABSOLUTE, MISMATCH, SQUARE

_LARGE_OFFSET = 1024


class Space(NamedTuple):
    """How costs are measured and sums are kept.

    The root of any such cost obeys the triangle inequality, so one set of bounds serves k-means,
    k-prototypes and maps alike.
    """

    plain: bool  # Every term is SQUARE with weight 1.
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
        terms, slots = np.full(n_columns, SQUARE), np.arange(n_columns + 1)
        return Space(True, terms, np.ones(n_columns), slots, origin)
    slots = np.cumsum([0, *np.where(terms == MISMATCH, np.maximum(n_levels, 1), 1)])
    plain = bool((terms == SQUARE).all() and (weights == 1).all())
    return Space(plain, terms, weights, slots, origin)


@helper
def tile_costs(tile: Floats, centers: Floats, space: Space, out: Floats) -> bool:
    """Write to out[c] the costs at centre c; return whether the tile is plain and has no blank."""
    if space.plain:
        blanks = has_blanks(tile)
        squared_distances(tile, centers, blanks, out)
        return not blanks
    for c in range(0, len(centers), 2):  # Two at once share each load, and each test of a term.
        other = min(c + 1, len(centers) - 1)
        cost = other_cost = full(0, tile)
        for j in range(centers.shape[1]):
            column, term, weight = load(tile, (j, 0)), space.terms[j], space.weights[j]
            at, other_at = centers[unsigned(c), j], centers[unsigned(other), j]
            cost = _add_term(cost, column - at, term, weight)
            other_cost = _add_term(other_cost, column - other_at, term, weight)
        store(out, (c, 0), cost)
        store(out, (other, 0), other_cost)
    return False


@helper
def _add_term(cost: Lanes, gap: Lanes, term: int, weight: float) -> Lanes:
    """Add one column's term. A blank's gap is NaN, which fails each comparison and adds 0."""
    if term == SQUARE:
        return fma(maximum(0, gap * gap), weight, cost)
    if term == MISMATCH:
        return where(absolute(gap) > 0, cost + weight, cost)
    return fma(maximum(0, absolute(gap)), weight, cost)


@helper
def row_cost(values: Floats, row: int, centers: Floats, c: int, space: Space) -> float:
    """Return one row's cost at one centre, for steps that cannot take a tile at a time."""
    cost = 0.0
    for j in range(centers.shape[1]):
        gap = abs(np.float64(values[row, j]) - centers[c, j])
        if gap > 0:
            term = space.terms[j]
            cost += space.weights[j] * (
                gap * gap if term == SQUARE else gap if term == ABSOLUTE else 1.0
            )
    return cost
