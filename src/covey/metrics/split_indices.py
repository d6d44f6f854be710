"""Duda and Hart's and Beale's tests of whether the next split of a cluster is worth making."""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from covey.metrics.statistics import Partition

_NORMAL_SCORE = 3.2  # As in NbClust.


class Split(NamedTuple):
    """A cluster of `n` rows in `p` columns, and its sum of squares `before` and `after` a split."""

    n: float
    p: int
    before: float
    after: float

    @classmethod
    def next_after(cls, part: Partition) -> "Split":
        """Find the two clusters at k + 1 that most nearly halve one at k. In a tree, they do."""
        coarse, fine = part.scatter, part.at(part.k + 1).scatter
        if fine.k < 2:
            return cls(np.nan, fine.p, np.nan, np.nan)
        cells = coarse.labels * fine.k + fine.labels
        overlaps = np.bincount(cells, fine.weights, coarse.k * fine.k).reshape(coarse.k, fine.k)
        parent = np.sort(overlaps, axis=1)[:, -2].argmax()
        a, b = overlaps[parent].argsort(kind="stable")[-2:]
        n, after = fine.sizes[a] + fine.sizes[b], fine.within[a] + fine.within[b]
        gain = fine.sizes[a] * fine.sizes[b] / n * fine.centroid_distances[a, b] ** 2
        return cls(n, fine.p, after + gain, after)

    def duda(self) -> float:
        return self.after / self.before

    def duda_critical(self) -> float:
        variance = 2 * (1 - 8 / (np.pi**2 * self.p)) / (self.n * self.p)
        return 1 - 2 / (np.pi * self.p) - _NORMAL_SCORE * np.sqrt(variance)

    def pseudo_t2(self) -> float:
        return (self.before / self.after - 1) * (self.n - 2)

    def pseudo_t2_critical(self) -> float:
        return (1 / self.duda_critical() - 1) * (self.n - 2)

    def beale(self) -> float:
        expected = (self.n - 1) / (self.n - 2) * 2 ** (2 / self.p) - 1
        return (self.before / self.after - 1) / expected

    def beale_p_value(self) -> float:
        return fdtrc(self.p, (self.n - 2) * self.p, self.beale())
