"""Chooses starting medoids, and swaps them until no single exchange lowers the cost."""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.lanes import WIDTH
from covey.compute.progress import stage
from covey.errors import CoveyError
from covey.methods.kmedoids.swaps import Medoids, Offers, Pool

_BATCH = 16 * WIDTH  # Fixed, so that the number of threads cannot change the order of swaps.
_ROUNDING = 1e-12  # A smaller share of the cost is no improvement.


def build(pool: Pool, k: int) -> Medoids:
    """Start as PAM does: add the row that lowers the cost most, k times."""
    everyone = np.arange(len(pool.points))
    return _grow(pool, _most_central(pool, everyone), k, lambda _: everyone)


def spread(pool: Pool, k: int, rng: np.random.Generator) -> Medoids:
    """Start by greedy k-medoids++: add the best of a few rows drawn in proportion to their cost."""
    return _grow(pool, _draw(pool.weights, 1, rng), k, lambda costs: _draw(costs, WIDTH, rng))


def spread_from_middle(pool: Pool, k: int, rng: np.random.Generator) -> Medoids:
    """Do as `spread` does, but from a central row, as `build` does.

    After an off-centre first medoid, a second one in the same group can outbid a small, far group.
    """
    first = _most_central(pool, _draw(pool.weights, _BATCH, rng))
    return _grow(pool, first, k, lambda costs: _draw(costs, WIDTH, rng))


def at_random(pool: Pool, k: int, rng: np.random.Generator) -> Medoids:
    """Start from rows drawn in proportion to their weight."""

    def propose(costs: Floats) -> Ints:
        return _draw(pool.weights * (costs > 0), 1, rng)

    return _grow(pool, _draw(pool.weights, 1, rng), k, propose)


def from_given(pool: Pool, rows: Ints) -> Medoids:
    """Start from given rows, in their order. The costliest rows take the place of repeats."""
    _, firsts = np.unique(rows, return_index=True)
    grown = _grow(pool, rows[firsts], len(rows), lambda costs: np.array([costs.argmax()]))
    slots = np.append(firsts, np.setdiff1d(np.arange(len(rows)), firsts))
    return Medoids(pool, grown.rows[slots.argsort()])


def _most_central(pool: Pool, rows: Ints) -> Ints:
    """Return the one of `rows` that would best serve as the only medoid."""
    return rows[[Medoids(pool, rows[:1]).offers(rows).swapped.argmin()]]


def _grow(pool: Pool, rows: Ints, k: int, propose: Callable[[Floats], Ints]) -> Medoids:
    """Add medoids up to k, each the best of those proposed from the rows' present costs."""
    medoids = Medoids(pool, rows)
    with stage("Choosing starting medoids", k) as progress:
        while len(medoids.rows) < k:
            costs = pool.weights * medoids.found.distance
            costs[medoids.rows] = 0
            if not costs.any():
                raise CoveyError(
                    f"n_clusters={k}, but this metric sees only {len(medoids.rows)} distinct rows "
                    f"(n_samples={len(costs)}). Ask for {len(medoids.rows)} clusters or fewer."
                )
            tried = propose(costs)
            tried = tried[costs[tried] > 0]
            medoids.add(tried[medoids.offers(tried).added.argmin()])
            progress.advance()
    return medoids


def swap_steepest(medoids: Medoids, max_iter: int) -> tuple[int, bool]:
    """Make the best of all exchanges, as PAM does. Return the passes, and whether it converged."""
    everyone = np.arange(len(medoids.pool.points))
    for n_passes in range(1, max_iter + 1):
        offers = medoids.offers(everyone)
        if not len(gains := _gains(medoids, offers)):
            return n_passes, True
        medoids.swap(offers.slot[gains[0]], gains[0])
    return max_iter, False


def swap_eagerly(medoids: Medoids, max_iter: int) -> tuple[int, bool]:
    """Make exchanges as they are found. Return the passes, and whether it converged."""
    # Shuffled from an order that the distances set, so that the rows' own order does not matter.
    by_distance = medoids.found.distance.argsort(kind="stable")
    order = np.random.default_rng(0).permutation(by_distance)
    batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
    n_idle = 0
    with stage("Swapping medoids") as progress:
        for step in range(max_iter * len(batches)):
            n_idle = 0 if _swap_among(medoids, batches[step % len(batches)]) else n_idle + 1
            if n_idle == len(batches):
                return step // len(batches) + 1, True
            progress.advance()
    return max_iter, False


def _swap_among(medoids: Medoids, rows: Ints) -> bool:
    """Take the best offer, then weigh up again the best from each other cluster, and so on."""
    swapped = False
    while len(rows):
        offers = medoids.offers(rows)
        if not len(gains := _gains(medoids, offers)):
            break
        _, leaders = np.unique(medoids.found.position[rows[gains]], return_index=True)
        medoids.swap(offers.slot[gains[0]], rows[gains[0]])
        rows, swapped = rows[gains[leaders[leaders > 0]]], True
    return swapped


def _gains(medoids: Medoids, offers: Offers) -> Ints:
    """List the offers that lower the cost, best first."""
    gains = np.flatnonzero(offers.swapped < -_ROUNDING * medoids.cost)
    return gains[offers.swapped[gains].argsort(kind="stable")]


def _draw(weights: Floats, size: int, rng: np.random.Generator) -> Ints:
    ends = weights.cumsum()
    return (ends / ends[-1]).searchsorted(rng.random(size), side="right")
