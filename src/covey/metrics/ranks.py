"""How within-cluster distances rank among all distances: one sort serves every k."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, fma, full, load, maximum, minimum, prefetch, store, where
from covey.compute.tiles import aligned_empty
from covey.distance.points import Points, pair_offsets
from covey.metrics.weights import Counts

_LOOKAHEAD = 16


class PairRanks(NamedTuple):
    """One partition's pairs, each counted once.

    Of all combinations of a within pair and a between pair, the within pair is strictly closer in
    `concordant` and strictly further in `discordant`. `least_sum` and `most_sum` are what
    `within_sum` would be if the within pairs were the closest of all, or the furthest.
    """

    n_within: float
    n_between: float
    concordant: float
    discordant: float
    within_sum: float
    least_sum: float
    most_sum: float
    diameter: float
    separation: float

    @property
    def n_combinations(self) -> float:
        """The number of ways to choose two pairs."""
        n_pairs = self.n_within + self.n_between
        return n_pairs * (n_pairs - 1) / 2


def rank_pairs(
    points: Points, labelings: list[Ints], counts: Counts, n_jobs: int | None
) -> list[PairRanks]:
    """Rank the pairs for each labelling. Memory grows as the square of the points."""
    n, weights = len(points), counts.weights
    distances = points.condensed(n_jobs)
    order = distances.argsort()
    firsts = np.repeat(np.arange(n, dtype=np.int32), np.arange(n)[::-1])
    n_pairs = _count_within(np.zeros(n, np.intp), counts)
    n_copies = (weights * counts.copies).sum() / 2
    found: list[PairRanks] = []
    for start in range(0, len(labelings), WIDTH):
        batch = labelings[start : start + WIDTH]
        labels, out = (
            aligned_empty((n, WIDTH), np.float64),
            np.zeros((len(PairRanks._fields), WIDTH)),
        )
        labels.fill(0)
        for lane, own in enumerate(batch):
            labels[:, lane] = own
            n_within = _count_within(own, counts)
            out[:2, lane] = n_within, n_pairs - n_within
        _sweep(distances, order, firsts, pair_offsets(n), labels, weights, n_copies, out)
        found += map(PairRanks._make, out.T[: len(batch)])
    return found


def _count_within(labels: Ints, counts: Counts) -> float:
    return (counts.weights * counts.peers(counts.sizes(labels)[labels])).sum() / 2


@kernel
def _sweep(
    distances: Floats,
    order: Ints,
    firsts: Ints,
    offsets: Ints,
    labels: Floats,
    weights: Floats,
    n_copies: float,
    out: Floats,
) -> None:
    """Visit the pairs from closest to furthest, with a partition in each lane.

    `out` has a row for each field of `PairRanks`, and the first two come filled in. A row and its
    own copies make `n_copies` further pairs, all within clusters and at distance 0.
    """
    n_within, n_between = load(out, (0, 0)), load(out, (1, 0))
    concordant = discordant = within_sum = least_sum = most_sum = diameter = full(0, out)
    within, separation = full(n_copies, out), full(np.inf, out)
    closer_within = closer_between = full(0, out)  # Pairs before the present run of ties.
    seen, previous = n_copies, 0.0
    for rank in range(len(order)):
        if rank + _LOOKAHEAD < len(order):
            prefetch(distances, order[rank + _LOOKAHEAD])
            prefetch(firsts, order[rank + _LOOKAHEAD])
        pair = order[rank]
        i, distance = firsts[pair], distances[pair]
        j = pair - offsets[i]
        weight = weights[i] * weights[j]
        if distance > previous:
            closer_within, closer_between, previous = within, seen - within, distance
        same = load(labels, (i, 0)) == load(labels, (j, 0))
        inside = where(same, full(weight, out), 0)
        within += inside
        concordant = fma(weight - inside, closer_within, concordant)
        discordant = fma(inside, closer_between, discordant)
        within_sum = fma(inside, distance, within_sum)
        least_sum = fma(minimum(maximum(n_within - seen, 0), weight), distance, least_sum)
        seen += weight
        most_sum = fma(minimum(maximum(seen - n_between, 0), weight), distance, most_sum)
        diameter = where(same, distance, diameter)
        separation = where(same, separation, minimum(separation, distance))
    store(out, (2, 0), concordant)
    store(out, (3, 0), discordant)
    store(out, (4, 0), within_sum)
    store(out, (5, 0), least_sum)
    store(out, (6, 0), most_sum)
    store(out, (7, 0), diameter)
    store(out, (8, 0), separation)
