"""The three passes over pairs of rows: write the distances, find the nearest, or add them up."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel
from covey.compute.lanes import (
    WIDTH,
    fma,
    full,
    load,
    maximum,
    minimum,
    positions,
    smallest,
    store,
    where,
)
from covey.distance.formulas import ROWS_AHEAD, Formula, distances_in_turn, distances_to

_CACHED_COLUMNS = 128  # Columns of tiles that stay in a core's first cache: 32 KB.


def spare_lanes() -> Floats:
    """Return a kernel's working room: for the rows measured ahead, and one more."""
    return np.empty((ROWS_AHEAD + 1, WIDTH))


@kernel
def write_distances(
    formula: Formula,
    rows: Floats,
    tiles: Floats,
    n_others: int,
    firsts: Ints,
    offsets: Ints,
    spare: Floats,
    out: Floats,
) -> None:
    """Write the distance from row i to other j at out[offsets[i] + j], from j = firsts[i] on.

    `firsts` never falls. `spare` comes from `spare_lanes`.
    """
    run = max(_CACHED_COLUMNS // rows.shape[1], 1)
    for start in range(0, len(tiles), run):
        for i in range(len(rows)):
            first, offset = firsts[i], offsets[i]
            for t in range(max(start, first // WIDTH), min(start + run, len(tiles))):
                if run == 1:
                    distances = distances_in_turn(formula, tiles, t, rows, i, spare)
                else:
                    distances = distances_to(formula, tiles, t, rows, i)
                j = t * WIDTH
                if first <= j <= n_others - WIDTH:
                    store(out, offset + j, distances)
                else:
                    store(spare, (ROWS_AHEAD, 0), distances)
                    for other in range(max(j, first), min(j + WIDTH, n_others)):
                        out[offset + other] = spare[ROWS_AHEAD, other - j]


@kernel
def find_nearest_two(
    formula: Formula,
    rows: Floats,
    tiles: Floats,
    n_others: int,
    nearest: Ints,
    distance: Floats,
    next_distance: Floats,
) -> None:
    """Write each row's nearest other (the lowest on a tie), its distance and the next distance."""
    for i in range(len(rows)):
        least = next_least = full(np.inf, tiles)
        closest = others = positions(tiles)
        for t in range(len(tiles)):
            distances = where(others < n_others, distances_to(formula, tiles, t, rows, i), np.inf)
            closest = where(distances < least, others, closest)
            next_least = minimum(next_least, maximum(least, distances))
            least = minimum(least, distances)
            others += WIDTH
        distance[i] = best = smallest(least)
        nearest[i] = winner = smallest(where(least == best, closest, np.inf))
        next_distance[i] = smallest(where(closest == winner, next_least, least))


@kernel
def add_by_group(
    formula: Formula,
    tiles: Floats,
    rows: Floats,
    weights: Floats,
    groups: Ints,
    squared: bool,
    spare: Floats,
    sums: Floats,
) -> None:
    """Add row i's weighted distances from tile t to sums[t, g], for each g in groups[i].

    The last sum of each tile takes the squares of all its distances.
    """
    for t in range(len(tiles)):
        squares = full(0, tiles)
        for i in range(len(rows)):
            distances = distances_in_turn(formula, tiles, t, rows, i, spare)
            weighted = distances * weights[i]
            squares = fma(weighted, distances, squares)
            if squared:
                weighted *= distances
            for g in range(groups.shape[1]):
                place = (t, groups[i, g], 0)
                store(sums, place, load(sums, place) + weighted)
        store(sums, (t, sums.shape[1] - 1, 0), squares)
