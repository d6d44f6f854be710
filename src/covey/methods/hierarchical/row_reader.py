"""Rows of the distance matrix, one at a time, for the algorithms that serve any metric."""

import numpy as np

from covey.arrays import Floats
from covey.compute.lanes import WIDTH
from covey.compute.tiles import aligned_empty
from covey.distance.kernels import spare_lanes, write_distances
from covey.distance.points import Points


def padded(n_rows: int) -> int:
    """Return the length of a row of distances, which fills whole tiles."""
    return -(-n_rows // WIDTH) * WIDTH


class RowReader:
    """Measures each row when asked, into one of `n_buffers`. The caller may overwrite it."""

    can_reread = True

    def __init__(self, points: Points, n_buffers: int) -> None:
        self.points = points
        self.free = list(aligned_empty((n_buffers, padded(len(points))), np.float64)[::-1])
        self.start, self.spare = np.zeros(1, np.intp), spare_lanes()

    def read(self, row: int) -> Floats:
        points, start, out = self.points, self.start, self.free.pop()
        values = points.values[row : row + 1]
        write_distances(
            points.formula, values, points.tiles, len(points), start, start, self.spare, out
        )
        return out

    def recycle(self, buffer: Floats) -> None:
        self.free.append(buffer)


class SquareReader:
    """Gives out each row of a padded square matrix once, for the caller to overwrite."""

    can_reread = False

    def __init__(self, square: Floats) -> None:
        self.square = square

    @classmethod
    def of(cls, points: Points, n_jobs: int | None) -> "SquareReader":
        return cls(points.square(n_jobs, padded(len(points))))

    def read(self, row: int) -> Floats:
        return self.square[row]

    def recycle(self, buffer: Floats) -> None:
        """Do nothing, since every row has its own memory."""
