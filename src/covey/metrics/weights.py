"""What a row's weight means to an index: a row of weight 3 is three copies of it."""

from typing import Any, NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.table.weights import check_weights


class Counts(NamedTuple):
    """How many of the table's rows each row stands for, and how many other copies it has.

    A row drawn for a sample stands for more rows than its copies, and those are not at distance 0.
    """

    weights: Floats
    copies: Floats

    @classmethod
    def read(cls, sample_weight: Any, n_rows: int) -> "Counts":
        weights = check_weights(sample_weight, n_rows)
        if weights is None:
            return cls(np.ones(n_rows), np.zeros(n_rows))
        # Shares that add up to 1 do not mean that the table has a single row.
        weights = weights / min(weights[weights > 0].mean(), 1)
        return cls(weights, np.maximum(weights - 1, 0))

    def take(self, rows: Any, stands_for: Floats | float = 1.0) -> "Counts":
        return Counts(self.weights[rows] * stands_for, self.copies[rows])

    def sizes(self, labels: Ints) -> Floats:
        """Return each cluster's total weight."""
        return np.asarray(np.bincount(labels, self.weights), dtype=np.float64)

    def peers(self, own_sizes: Floats) -> Floats:
        """Count the other rows in each row's group, given that group's total weight."""
        return own_sizes - self.weights + self.copies
