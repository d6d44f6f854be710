"""The table being fitted, and the pools of distinct rows that a search draws from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.rows import for_kernels
from covey.distance.duplicates import first_copies
from covey.distance.metric import Metric
from covey.distance.points import Nearest, Points
from covey.methods.kmedoids.swaps import Pool
from covey.table.matrix import Matrix

_DONORS = 512


@dataclass(frozen=True, eq=False)
class Table:
    """Rows, their weights and their metric. `counted` lists those with a weight and a value."""

    matrix: Matrix
    weights: Floats
    metric: Metric
    n_jobs: int | None
    completes: bool = True

    @cached_property
    def points(self) -> Points:
        return self.metric.points(self.matrix)

    @cached_property
    def counted(self) -> Ints:
        return np.flatnonzero((self.weights > 0) & ~self.points.is_empty)

    def pool(self, rows: Ints, weights: Floats) -> tuple[Ints, Pool]:
        """Merge repeated rows. Return the first of each, and their pool."""
        firsts = first_copies(self.points.values[rows])
        is_first = firsts == np.arange(len(rows))
        rows, weights = rows[is_first], np.bincount(firsts, weights, len(rows))[is_first]
        points, candidates = self.points.take(rows), self.as_medoids(rows)
        if self.metric.name == "precomputed":
            # Both read the same triangle, or an asymmetry of rounding would pass for a gain.
            points = Points.of_table(self.matrix.values.T).take(rows)
        elif points.is_worth_storing():
            n_jobs, is_symmetric = self.n_jobs, not self._has_gaps
            distances = points.square(n_jobs) if is_symmetric else candidates.to(points, n_jobs)
            points, candidates = Points.of_table(distances.T), Points.of_table(distances)
        return rows, Pool(points, candidates, for_kernels(weights), self.n_jobs)

    def as_medoids(self, rows: Ints) -> Points:
        """Return rows as they would serve as medoids.

        A row with blanks is near to more rows than it should be, and could hold two groups
        together, so unless `completes` is off it is completed first.
        """
        if self._has_gaps:
            return self.metric.points(self.completed(rows))
        return self.points.take(rows)

    def place(self, medoids: Ints) -> Nearest:
        return self.points.nearest_two(self.as_medoids(medoids), self.n_jobs)

    def completed(self, rows: Ints) -> Matrix:
        """Return rows with each blank filled from the nearest of some rows that have the value."""
        chosen = self.matrix.take(rows)
        gapped = np.flatnonzero(np.isnan(chosen.values).any(axis=1))
        if not len(gapped):
            return chosen
        distances = self.points.take(rows[gapped]).to(self.points.take(self._donors), self.n_jobs)
        for column, given in zip(chosen.values.T, self.matrix.values[self._donors].T, strict=True):
            blank, present = np.isnan(column[gapped]), ~np.isnan(given)
            if present.any():
                column[gapped[blank]] = given[present][distances[blank][:, present].argmin(axis=1)]
        return Matrix(chosen.values, chosen.columns)

    @property
    def _has_gaps(self) -> bool:
        """Whether some rows must be completed before they serve as medoids."""
        return self.completes and self.points.has_blanks

    @cached_property
    def _donors(self) -> Ints:
        """Rows from all through the table, with the first to have each column's value."""
        firsts = np.isnan(self.matrix.values)[self.counted].argmin(axis=0)
        return np.union1d(self.counted[:: len(self.counted) // _DONORS + 1], self.counted[firsts])
