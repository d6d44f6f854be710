"""Rows of the distance matrix, one at a time, for the algorithms that serve any metric."""

import numpy as np

from covey.arrays import Floats
from covey.compute.lanes import WIDTH
from covey.compute.tiles import aligned_empty
from covey.distance.kernels import write_distances
from covey.distance.memory import usable_bytes
from covey.distance.points import Points

_CACHED_WORK = 1 << 16  # Up to this much work a row, the table stays in a core's own cache.


def padded(n_rows: int) -> int:
    """Return the length of a row of distances, which fills whole tiles."""
    return -(-n_rows // WIDTH) * WIDTH


class RowReader:
    """Measures each row when asked, into one of `n_buffers`. The caller may overwrite it."""

    can_reread = True

    def __init__(self, points: Points, n_buffers: int) -> None:
        self.points = points
        self.free = list(aligned_empty((n_buffers, padded(len(points))), np.float64)[::-1])
        self.start, self.spare = np.zeros(1, np.intp), np.empty(WIDTH)

    def read(self, row: int) -> Floats:
        points, start, out = self.points, self.start, self.free.pop()
        values = points.values[row : row + 1]
        write_distances(
            points.formula, values, points.tiles, len(points), start, start, self.spare, out
        )
        return out

    def recycle(self, buffer: Floats) -> None:
        self.free.append(buffer)


class SquareReader(RowReader):
    """Measures all the rows at the start, in tiles and on all cores, and gives each out once."""

    can_reread = False

    def __init__(self, points: Points, n_jobs: int | None) -> None:
        super().__init__(points, n_buffers=0)
        columns = np.minimum(np.arange(padded(len(points))), len(points) - 1)
        self.square = points.to(points.take(columns), n_jobs)

    def read(self, row: int) -> Floats:
        return self.square[row]


def fastest_reader(points: Points, n_buffers: int, n_jobs: int | None) -> RowReader:
    """Spend memory on the square matrix where that saves time and there is plenty."""
    n = len(points)
    is_costly = points.values.shape[1] > 1 and n * points.pair_work > _CACHED_WORK
    if is_costly and 8 * n * padded(n) <= usable_bytes() // 2:
        return SquareReader(points, n_jobs)
    return RowReader(points, n_buffers)
