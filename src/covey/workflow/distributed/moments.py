"""Counts, means and spreads that add up over the parts of a table."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints, sum_by


@dataclass(frozen=True, eq=False)
class Moments:
    """For each of some groups: its weight, its mean, and its squares about that mean."""

    weight: Floats
    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats, groups: Ints, n_groups: int) -> "Moments":
        """Measure the values that are present and have weight."""
        counted = ~np.isnan(values) & (weights > 0)
        if not counted.all():
            values, weights, groups = values[counted], weights[counted], groups[counted]
        weight = sum_by(groups, weights, n_groups)
        mean = sum_by(groups, weights * values, n_groups) / np.where(weight > 0, weight, 1)
        return cls(weight, mean, sum_by(groups, weights * (values - mean[groups]) ** 2, n_groups))

    @classmethod
    def of_parts(cls, parts: list["Moments"]) -> "Moments":
        """Pool each group over the parts."""
        return cls(
            np.array([part.weight for part in parts]),
            np.array([part.mean for part in parts]),
            np.array([part.squares for part in parts]),
        ).pooled()

    def pooled(self) -> "Moments":
        """Pool along the first axis."""
        weight = self.weight.sum(axis=0)
        mean = (self.weight * self.mean).sum(axis=0) / np.where(weight > 0, weight, 1)
        squares = self.squares + self.weight * (self.mean - mean) ** 2
        return Moments(weight, mean, squares.sum(axis=0))

    @property
    def deviation(self) -> Floats:
        return np.sqrt(self.squares / np.where(self.weight > 1, self.weight - 1, np.nan))
