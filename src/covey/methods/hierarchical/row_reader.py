"""One row of the distance matrix at a time, for the algorithms that serve any metric."""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats
from covey.compute.lanes import WIDTH
from covey.distance.kernels import write_distances
from covey.distance.memory import usable_bytes
from covey.distance.points import Points

ReadRow = Callable[[int, Floats], None]
"""``read(row, out)`` writes a row's distances to every row at the start of `out`."""

# From this much work a pair, it pays to measure the whole matrix first, in tiles on all cores.
_COSTLY_PAIR = 40
_BYTES_WITH_MATRIX = 12  # For each cell: its own 8, and the rows of up to n / 2 clusters.


def row_reader(points: Points, n_jobs: int | None) -> ReadRow:
    n = len(points)
    if points.pair_work >= _COSTLY_PAIR and _BYTES_WITH_MATRIX * n * n <= usable_bytes():
        square = points.square(n_jobs)
        return lambda row, out: np.copyto(out[:n], square[row])
    start, spare = np.zeros(1, np.intp), np.empty(WIDTH)

    def measure(row: int, out: Floats) -> None:
        values = points.values[row : row + 1]
        write_distances(points.formula, values, points.tiles, n, start, start, spare, out)

    return measure
