"""Where a map's units lie, laid out as in R's kohonen."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from covey.arrays import Bools, Floats
from covey.errors import CoveyError, check_choice, check_count

TOPOLOGIES = ("rectangular", "hexagonal")
MOST_UNITS = 4096  # Training keeps a matrix of units by units.
_LONGEST_DEFAULT_SIDE = 20


@dataclass(frozen=True)
class Grid:
    """Units in `shape` (rows, columns), numbered along each row in turn."""

    shape: tuple[int, int]
    topology: str
    toroidal: bool

    @classmethod
    def checked(cls, shape: Any, topology: str, toroidal: bool) -> "Grid":
        check_choice("topology", topology, TOPOLOGIES)
        if np.shape(shape) != (2,):
            raise CoveyError(f"shape={shape!r}, but it must be a pair: (rows, columns).")
        n_rows, n_columns = (check_count("Each side of shape", side) for side in shape)
        if n_rows * n_columns > MOST_UNITS:
            raise CoveyError(f"shape={shape!r} is too large: a map has at most {MOST_UNITS} units.")
        if toroidal and topology == "hexagonal" and n_rows % 2:
            raise CoveyError(f"A hexagonal torus needs an even number of rows, not {n_rows}.")
        return cls((n_rows, n_columns), topology, bool(toroidal))

    @property
    def n_units(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def points(self) -> Floats:
        """Each unit's x and y, counted from 1."""
        y, x = np.indices(self.shape, np.float64).reshape(2, -1) + 1
        if self.topology == "hexagonal":
            x, y = x + y % 2 / 2, y * math.sqrt(3) / 2
        return np.column_stack([x, y])

    @cached_property
    def distances(self) -> Floats:
        """Between units. Neighbours are exactly 1 apart: eight on squares, six on hexagons."""
        dx, dy = (np.abs(axis[:, None] - axis) for axis in self.points.T)
        if self.toroidal:
            dx, dy = np.minimum(dx, self.shape[1] - dx), np.minimum(dy, self.points[-1, 1] - dy)
        if self.topology == "rectangular":
            return np.maximum(dx, dy)
        return np.sqrt(np.rint(dx**2 + dy**2))  # On this lattice the squares are whole numbers.

    @cached_property
    def neighbors(self) -> Bools:
        return self.distances == 1

    @property
    def default_radius(self) -> float:
        """The distance within which two thirds of the pairs of units lie."""
        return float(np.quantile(self.distances, 2 / 3))


def default_shape(n_rows: float, n_clusters: int) -> tuple[int, int]:
    """Return an even square of about 5 * sqrt(rows) units, with room for `n_clusters` groups."""
    side = min(math.sqrt(5 * math.sqrt(n_rows)), _LONGEST_DEFAULT_SIDE)
    even = 2 * max(round(side / 2), math.ceil(math.sqrt(n_clusters / 2)))
    return even, even
