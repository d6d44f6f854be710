"""The statistics that the indices share. Each is computed once, and only if an index asks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from covey.arrays import Floats, Ints
from covey.distance.points import Points
from covey.metrics.pairs import PairSums, add_up_pairs
from covey.metrics.ranks import PairRanks, rank_pairs
from covey.metrics.sampling import sample_within
from covey.metrics.scatter import Scatter, UndefinedError
from covey.metrics.weights import Counts

Result = TypeVar("Result")

MOST_RANKED_ROWS = 5_000
"""Ranking takes 16 bytes a pair: 200 MB for this many rows."""


@dataclass
class Statistics:
    """Several partitions of the same rows, by k. `values` is None if the rows have no coordinates.

    `is_euclidean` says whether the distance between points is that between their `values`.
    """

    points: Points
    values: Floats | None
    is_euclidean: bool
    labels: dict[int, Ints]
    counts: Counts
    largest_k: int
    sample_size: int
    rng: np.random.Generator
    n_jobs: int | None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def scatters(self) -> dict[int, Scatter]:
        if self.values is None:
            raise UndefinedError("it needs centroids, which this distance does not have")
        # Measured from its least value, a column keeps its digits and a constant one is exactly 0.
        values = self.values - np.fmin.reduce(self.values, axis=0).astype(np.float64)
        return {k: Scatter(values, own, self.counts.weights) for k, own in self.labels.items()}

    @cached_property
    def pairs(self) -> dict[int, PairSums]:
        return self._over(self._sample, add_up_pairs)

    @cached_property
    def squared_pairs(self) -> dict[int, PairSums]:
        return self._over(self._sample, partial(add_up_pairs, squared=True))

    @cached_property
    def ranks(self) -> dict[int, PairRanks]:
        if min(self.sample_size, len(self.points)) <= MOST_RANKED_ROWS:
            return self._over(self._sample, rank_pairs)
        subject = "The C-index, gamma, G+, tau and Dunn's index"
        return self._over(self._draw(MOST_RANKED_ROWS, subject), rank_pairs)

    def _over(
        self,
        sample: tuple[Ints, Counts],
        compute: Callable[[Points, list[Ints], Counts, int | None], list[Result]],
    ) -> dict[int, Result]:
        rows, counts = sample
        labelings = [own[rows] for own in self.labels.values()]
        results = compute(self.points.take(rows), labelings, counts, self.n_jobs)
        return dict(zip(self.labels, results, strict=True))

    @cached_property
    def _sample(self) -> tuple[Ints, Counts]:
        return self._draw(self.sample_size, "Indices that compare pairs of rows")

    def _draw(self, size: int, subject: str) -> tuple[Ints, Counts]:
        """Sample within clusters, and weight each row by the rows that it stands for."""
        if len(self.points) <= size:
            return np.arange(len(self.points)), self.counts
        strata = self._smallest_clusters()
        rows = sample_within(strata, size, self.rng)
        self.notes.append(
            f"{subject} were estimated from {len(rows):,} of the {len(strata):,} rows, "
            "drawn within each cluster."
        )
        drawn = strata[rows]
        return rows, self.counts.take(rows, np.bincount(strata)[drawn] / np.bincount(drawn)[drawn])

    def _smallest_clusters(self) -> Ints:
        """Number all the partitions' clusters, and give each row the smallest that it is in."""
        strata, least = np.zeros(len(self.points), np.intp), np.full(len(self.points), np.inf)
        first = 0
        for own in self.labels.values():
            sizes = np.bincount(own)
            strata = np.where(sizes[own] < least, own + first, strata)
            least, first = np.minimum(least, sizes[own]), first + len(sizes)
        return strata


@dataclass(frozen=True)
class Partition:
    """One partition's view of the statistics: all that an index is given."""

    shared: Statistics
    k: int

    def at(self, k: int) -> "Partition":
        if k not in self.shared.labels:
            raise UndefinedError(f"it needs the partition into {k} clusters")
        return Partition(self.shared, k)

    @property
    def sizes(self) -> Floats:
        return self.shared.counts.sizes(self.shared.labels[self.k])

    @property
    def scatter(self) -> Scatter:
        return self.shared.scatters[self.k]

    @property
    def total(self) -> Scatter:
        """The scatter of all rows as one cluster."""
        return self.shared.scatters[1]

    @property
    def pairs(self) -> PairSums:
        return self.shared.pairs[self.k]

    @property
    def ranks(self) -> PairRanks:
        return self.shared.ranks[self.k]
