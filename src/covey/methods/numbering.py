"""Numbers clusters from 0, largest first."""

import numpy as np

from covey.arrays import Floats, Ints


def largest_first(sizes: Floats | Ints) -> Ints:
    """Return the old cluster numbers in their new order. Equal sizes keep their order."""
    return np.argsort(-sizes, kind="stable")


def renumber(labels: Ints, order: Ints) -> Ints:
    """Give cluster order[j] the number j. A label of -1 stays."""
    numbers = np.full(len(order) + 1, -1, dtype=np.int32)
    numbers[order] = np.arange(len(order))
    return numbers.take(labels)
