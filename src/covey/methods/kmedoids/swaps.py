"""FasterPAM's step: what every exchange of a medoid for a candidate would do to the cost."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel, unsigned
from covey.compute.lanes import WIDTH, fma, full, load, maximum, minimum, store
from covey.compute.tiles import aligned_empty
from covey.distance.formulas import Formula, distances_in_turn, turned
from covey.distance.kernels import spare_lanes
from covey.distance.points import Points


class Pool(NamedTuple):
    """Distinct weighted rows. candidates[i] is row i as it would serve as a medoid."""

    points: Points
    candidates: Points
    weights: Floats
    n_jobs: int | None


class Offers(NamedTuple):
    """Each candidate's change in cost if it is `added`, or `swapped` into its best `slot`."""

    added: Floats
    swapped: Floats
    slot: Ints


class Medoids:
    """Some of a pool's rows as medoids, and each row's distances to the nearest two of them."""

    def __init__(self, pool: Pool, rows: Ints) -> None:
        self.pool, self.rows = pool, np.array(rows, dtype=np.intp)
        self.found = pool.points.nearest_two(pool.candidates.take(self.rows), pool.n_jobs)

    @property
    def cost(self) -> float:
        return float((self.pool.weights * self.found.distance).sum())

    def offers(self, rows: Ints) -> Offers:
        """Weigh up some candidates, each against all the medoids at once."""
        points, candidates, weights, n_jobs = self.pool
        formula, tried = turned(candidates.formula_with(points)), candidates.take(rows)

        def weigh(span: slice) -> Floats:
            tiles = tried.take(span).tiles
            sums = aligned_empty((len(tiles), len(self.rows) + 1, WIDTH), np.float64)
            sums.fill(0)
            _add_changes(formula, tiles, points.values, weights, *self.found, spare_lanes(), sums)
            return sums

        sums = np.concatenate(tried.map_blocks(weigh, len(points), n_jobs))
        by_candidate = sums.transpose(0, 2, 1).reshape(-1, len(self.rows) + 1)[: len(rows)]
        added, losses = by_candidate[:, -1], by_candidate[:, :-1]
        return Offers(added, added + losses.min(axis=1), losses.argmin(axis=1))

    def add(self, row: int) -> None:
        """Add a medoid in a new last slot."""
        points, candidates, _, n_jobs = self.pool
        (to_new,) = candidates.take([row]).to(points, n_jobs)
        position, distance, next_distance = self.found
        position[to_new < distance] = len(self.rows)
        np.minimum(next_distance, np.maximum(distance, to_new), out=next_distance)
        np.minimum(distance, to_new, out=distance)
        self.rows = np.append(self.rows, row)

    def swap(self, slot: int, row: int) -> None:
        """Replace one medoid, and search again for just the rows that this can affect."""
        points, candidates, _, n_jobs = self.pool
        to_either = candidates.take([self.rows[slot], row]).to(points, n_jobs).min(axis=0)
        affected = np.flatnonzero(to_either <= self.found.next_distance)
        self.rows[slot] = row
        fresh = points.take(affected).nearest_two(candidates.take(self.rows), n_jobs)
        for whole, part in zip(self.found, fresh, strict=True):
            whole[affected] = part


@kernel
def _add_changes(
    formula: Formula,
    tiles: Floats,
    rows: Floats,
    weights: Floats,
    nearest: Ints,
    distance: Floats,
    next_distance: Floats,
    spare: Floats,
    sums: Floats,
) -> None:
    """Add to sums[t, m] the loss from removing medoid m once the candidates of tile t are added.

    The last sum takes the change from adding them. With a candidate in each lane, a row's nearest
    medoid is the same across the lanes, so nothing has to be scattered.
    """
    for t in range(len(tiles)):
        added = full(0, tiles)
        for i in range(len(rows)):
            change = distances_in_turn(formula, tiles, t, rows, i, spare) - distance[i]
            added = fma(minimum(change, 0), weights[i], added)
            loss = minimum(maximum(change, 0), next_distance[i] - distance[i])
            place = (t, unsigned(nearest[i]), 0)
            store(sums, place, fma(loss, weights[i], load(sums, place)))
        store(sums, (t, sums.shape[1] - 1, 0), added)
