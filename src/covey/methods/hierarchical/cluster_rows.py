"""Distances between clusters under Lance and Williams' update, kept a row at a time.

Updating a matrix's column misses the cache at every cell. So a merge only combines two rows and
goes into a log, and any other row replays the log when it is next needed. A lone table row can
be measured on demand, and then only merged clusters take memory: at most half the square matrix.
"""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import WIDTH, bits, first_lane, full, load, minimum, smallest
from covey.methods.hierarchical.linkages import AVERAGE, CENTROID, COMPLETE, MEDIAN, WARD, Linkage
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.row_reader import RowReader, SquareReader

LONE_ROWS_HELD = 32
"""Callers `release` lone rows, so that no more than this many are held."""


def most_rows_held(n_rows: int) -> int:
    """Return how many rows of distances `ClusterRows` can need at once."""
    return min(n_rows // 2 + LONE_ROWS_HELD + 1, n_rows)


class ClusterRows:
    """Clusters named after their first row. Those merged away, and a row's own, are at infinity."""

    def __init__(self, reader: RowReader | SquareReader, weights: Floats, linkage: Linkage) -> None:
        self.reader, self.linkage, self.row_weights = reader, linkage, weights
        self.weights = weights.copy()
        self.merges, self.step = Merges.among(len(weights)), 0
        self.terms = np.empty((len(weights) - 1, 3))  # Each merge's two weights and its height.
        self.held: dict[int, Floats] = {}
        self.replayed = [0] * len(weights)
        self.is_lone = [True] * len(weights)
        self.has_weights = bool((weights != 1).any())

    def nearest(self, cluster: int) -> tuple[int, float]:
        """Return the nearest other cluster, the first on a tie, and its distance."""
        return _least(self.row(cluster))

    def row(self, cluster: int) -> Floats:
        if cluster not in self.held:
            self.held[cluster], self.replayed[cluster] = self._measure(cluster), 0
        row, start, weight = self.held[cluster], self.replayed[cluster], self.weights[cluster]
        if start < self.step:
            _replay(self.linkage.rule, self.merges.pairs, self.terms, start, self.step, weight, row)
            self.replayed[cluster] = self.step
        return row

    def release(self, cluster: int) -> None:
        """Drop a lone row's distances, which can be measured again."""
        if self.reader.can_reread and self.is_lone[cluster] and cluster in self.held:
            self.reader.recycle(self.held.pop(cluster))

    def merge(self, a: int, b: int) -> int:
        """Merge two clusters, and return the name of the result."""
        a, b = min(a, b), max(a, b)
        rows, weights = (self.row(a), self.row(b)), self.weights
        _combine(self.linkage.rule, a, b, *rows, weights, self.terms[self.step])
        self.merges.pairs[self.step] = a, b
        self.merges.heights[self.step] = self.terms[self.step, 2]
        self.reader.recycle(self.held.pop(b))
        self.step += 1
        self.replayed[a], self.is_lone[a] = self.step, False
        return a

    def _measure(self, lone: int) -> Floats:
        row, weights = self.reader.read(lone), self.row_weights
        distances = row[: len(weights)]
        if self.linkage.on_squares:
            distances *= distances
        if self.linkage.rule == WARD and self.has_weights:
            distances /= 0.5 / weights + 0.5 / weights[lone]
        row[lone] = row[len(weights) :] = np.inf
        return row


@helper
def _updated(
    rule: int, to_a: float, to_b: float, own: float, a: float, b: float, between: float
) -> float:
    """Return the distance from a cluster of weight `own` to the union of two of weights a and b."""
    if rule == COMPLETE:
        return max(to_a, to_b)
    if rule == WARD:
        return ((a + own) * to_a + (b + own) * to_b - own * between) / (a + b + own)
    if (rule == AVERAGE) | (rule == CENTROID):
        mean = (a * to_a + b * to_b) / (a + b)
        return mean - a * b * between / (a + b) ** 2 if rule == CENTROID else mean
    return (to_a + to_b) / 2 - (between / 4 if rule == MEDIAN else 0)


@kernel
def _replay(
    rule: int, pairs: Ints, terms: Floats, start: int, stop: int, own: float, row: Floats
) -> None:
    for position in range(start, stop):
        step = unsigned(position)
        a, b = unsigned(pairs[step, 0]), unsigned(pairs[step, 1])
        row[a] = _updated(rule, row[a], row[b], own, terms[step, 0], terms[step, 1], terms[step, 2])
        row[b] = np.inf


@kernel
def _combine(
    rule: int, a: int, b: int, row_a: Floats, row_b: Floats, weights: Floats, terms: Floats
) -> None:
    weight_a, weight_b, between = weights[a], weights[b], row_a[b]
    for other in range(len(weights)):
        to_a, to_b = row_a[other], row_b[other]
        row_a[other] = _updated(rule, to_a, to_b, weights[other], weight_a, weight_b, between)
    terms[0], terms[1], terms[2] = weight_a, weight_b, between
    weights[a] += weight_b


@kernel
def _least(row: Floats) -> tuple[int, float]:
    lowest = full(np.inf, row)
    for start in range(0, len(row), WIDTH):
        lowest = minimum(lowest, load(row, start))
    least, start = smallest(lowest), 0
    while not bits(load(row, start) == least):
        start += WIDTH
    return start + first_lane(bits(load(row, start) == least)), least
