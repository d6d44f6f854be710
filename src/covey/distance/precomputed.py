"""Checks on distances that the caller computed."""

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError

_BLOCK = 256  # A block and its mirror image stay in the cache.
_ROUNDING = 1e-6  # Of the largest distance: what float32, or a matrix product, may leave.


def check_distances(distances: Floats) -> None:
    """Refuse a blank or a negative distance."""
    if not distances.min(initial=0) >= 0:
        i, j = np.argwhere(~(distances >= 0))[0]
        problem = "NaN" if np.isnan(distances[i, j]) else "Negative"
        raise CoveyError(
            f"{problem} values in data given as precomputed distances: row {i}, column {j} holds "
            f"{distances[i, j]}. Every distance must be a number, 0 or more."
        )


def check_square(distances: Floats) -> None:
    """Refuse a matrix that is not the distances between one set of rows."""
    n_rows, n_columns = distances.shape
    if n_rows != n_columns:
        raise CoveyError(
            f"metric='precomputed' needs a square matrix, but this one is {n_rows} by {n_columns}. "
            "Make one with covey.distance_matrix, or with SciPy's squareform from a condensed one."
        )
    check_distances(distances)
    slack = _ROUNDING * distances.max()
    if distances.diagonal().max() > slack:
        i = distances.diagonal().argmax()
        raise CoveyError(
            f"The precomputed distance from row {i} to itself is {distances[i, i]}, not 0. "
            "If these are similarities, turn them into distances first."
        )
    for top in range(0, n_rows, _BLOCK):
        for left in range(top, n_rows, _BLOCK):
            down, across = slice(top, top + _BLOCK), slice(left, left + _BLOCK)
            gaps = np.abs(distances[down, across] - distances[across, down].T)
            if gaps.max() > slack:
                i, j = np.add(np.unravel_index(gaps.argmax(), gaps.shape), (top, left))
                raise CoveyError(
                    f"The precomputed distance from row {i} to row {j} is {distances[i, j]}, but "
                    f"the way back is {distances[j, i]}. Make the matrix symmetric: (D + D.T) / 2."
                )
