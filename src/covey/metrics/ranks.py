"""How within-cluster distances rank among all distances: one sort serves every k."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, fma, full, load, maximum, minimum, store, where
from covey.compute.rows import for_kernels
from covey.compute.tiles import aligned_empty
from covey.distance.points import Points, pair_offsets
from covey.metrics.weights import Counts

_RUN = 1 << 15  # Pairs whose arrays fit in the cache.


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
    batches = [labelings[start : start + WIDTH] for start in range(0, len(labelings), WIDTH)]
    tallies = [_Tally(batch, counts) for batch in batches]
    for run in _closest_first(points.condensed(n_jobs), len(points)):
        for tally in tallies:
            _sweep(*run, tally.labels, tally.weights, tally.rows)
    return [ranks for tally in tallies for ranks in tally.ranks()]


class _Tally:
    """Running totals, with a partition in each lane.

    `rows` has one for each field of `PairRanks`, then the within pairs seen, then all those seen.
    """

    def __init__(self, labelings: list[Ints], counts: Counts) -> None:
        self._count, self.weights = len(labelings), for_kernels(counts.weights)
        self.labels = aligned_empty((len(self.weights), WIDTH), np.float64)
        self.labels.fill(0)
        self.rows = np.zeros((len(PairRanks._fields) + 2, WIDTH))
        n_pairs = _count_within(np.zeros(len(self.weights), np.intp), counts)
        for lane, own in enumerate(labelings):
            self.labels[:, lane] = own
            n_within = _count_within(own, counts)
            self.rows[:2, lane] = n_within, n_pairs - n_within
        self.rows[PairRanks._fields.index("separation")] = np.inf
        # A row and its own copies make pairs too, all within clusters and at distance 0.
        self.rows[-2:] = (counts.weights * counts.copies).sum() / 2

    def ranks(self) -> list[PairRanks]:
        return list(map(PairRanks._make, self.rows[:-2, : self._count].T))


def _count_within(labels: Ints, counts: Counts) -> float:
    return (counts.weights * counts.peers(counts.sizes(labels)[labels])).sum() / 2


def _closest_first(distances: Floats, n_rows: int) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield the pairs' two rows and their distances, in order, in runs that split no tie.

    Sorting is several times quicker than `argsort`. So each pair becomes one integer: its
    distance's leading bits, then its two rows. The remaining bits are heeded a run at a time.
    """
    n_bits, offsets = n_rows.bit_length(), pair_offsets(n_rows)
    leading, last_row = -1 << 2 * n_bits, (1 << n_bits) - 1
    keys = np.maximum(distances.view(np.int64), 0)  # Positive floats sort as their bits do.
    keys &= leading
    for i, offset in enumerate(offsets):
        keys[offset + i + 1 : offset + n_rows] |= np.arange(i + 1, n_rows) + (i << n_bits)
    keys.sort()
    for run in np.split(keys, keys.searchsorted(keys[_RUN::_RUN] & leading)):
        firsts, seconds = (run >> n_bits) & last_row, run & last_row
        exact = distances.take(offsets[firsts] + seconds)
        order = exact.argsort(kind="stable")  # Quick on values that are nearly in order.
        yield firsts[order], seconds[order], exact[order]


@kernel
def _sweep(
    firsts: Ints, seconds: Ints, distances: Floats, labels: Floats, weights: Floats, tally: Floats
) -> None:
    """Add a run of pairs to the rows of a `_Tally`."""
    n_within, n_between = load(tally, (0, 0)), load(tally, (1, 0))
    concordant, discordant = load(tally, (2, 0)), load(tally, (3, 0))
    within_sum, least_sum = load(tally, (4, 0)), load(tally, (5, 0))
    most_sum, diameter = load(tally, (6, 0)), load(tally, (7, 0))
    separation, within, seen = load(tally, (8, 0)), load(tally, (9, 0)), tally[10, 0]
    closer_within = closer_between = full(0, tally)  # Pairs before the present tie.
    previous = 0.0
    for pair in range(len(distances)):
        i, j, distance = firsts[pair], seconds[pair], distances[pair]
        weight = weights[i] * weights[j]
        if distance > previous:
            closer_within, closer_between, previous = within, seen - within, distance
        same = load(labels, (i, 0)) == load(labels, (j, 0))
        inside = where(same, full(weight, tally), 0)
        within += inside
        concordant = fma(weight - inside, closer_within, concordant)
        discordant = fma(inside, closer_between, discordant)
        within_sum = fma(inside, distance, within_sum)
        least_sum = fma(minimum(maximum(n_within - seen, 0), weight), distance, least_sum)
        seen += weight
        most_sum = fma(minimum(maximum(seen - n_between, 0), weight), distance, most_sum)
        diameter = where(same, distance, diameter)
        separation = where(same, separation, minimum(separation, distance))
    store(tally, (2, 0), concordant)
    store(tally, (3, 0), discordant)
    store(tally, (4, 0), within_sum)
    store(tally, (5, 0), least_sum)
    store(tally, (6, 0), most_sum)
    store(tally, (7, 0), diameter)
    store(tally, (8, 0), separation)
    store(tally, (9, 0), within)
    tally[10, 0] = seen
