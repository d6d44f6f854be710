"""One centre for each cluster, encoded like the table, whatever the method."""

from typing import Any

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.methods.averages import means_and_modes, without_blanks
from covey.methods.base import Clusterer
from covey.table.matrix import Matrix

FAR = 1.5
"""A row is far at this many times the greatest distance from a fitted row to its centre."""

_BLOCK_CELLS = 1 << 15


def find_centers(
    estimator: Any, matrix: Matrix, labels: Ints, weights: Floats | None, k: int
) -> Matrix:
    """Take the method's own centres where it has them, and otherwise means and modes."""
    own = _own_centers(estimator, matrix)
    lacking = [j for j, name in enumerate(matrix.names) if name not in own]
    centers = np.column_stack([own.get(name, np.zeros(k)) for name in matrix.names])
    centers[:, lacking] = means_and_modes(matrix.select(lacking), labels, weights, k)
    return Matrix(without_blanks(centers, matrix, weights), matrix.columns)


def measure_reach(matrix: Matrix, centers: Matrix, labels: Ints) -> float:
    """Return the distance from a centre past which a row is unlike all of these."""
    return FAR * float(_distances(matrix, centers, labels)[labels >= 0].max())


def far_rows(matrix: Matrix, centers: Matrix, labels: Ints, reach: float) -> Bools:
    """Flag the rows whose numbers put them beyond the reach of every centre."""
    far = _distances(matrix, centers, labels) > reach
    for cluster in range(len(centers)):
        if not len(rows := np.flatnonzero(far)):
            break
        far[rows] = _distances(matrix.take(rows), centers, np.full(len(rows), cluster)) > reach
    return far


def _distances(matrix: Matrix, centers: Matrix, labels: Ints) -> Floats:
    """Measure each row against one centre, over the numbers that both have."""
    weights = np.where(matrix.is_category, 0, matrix.column_weights)
    squares, step = np.empty(len(matrix)), max(_BLOCK_CELLS // len(weights), 1)
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(matrix), step):
            block = slice(start, start + step)
            gaps = matrix.values[block] - centers.values.take(labels[block], axis=0)
            gaps[np.isnan(gaps)] = 0
            squares[block] = np.einsum("ij,ij->i", gaps * weights, gaps)
    return np.sqrt(squares)


def _own_centers(estimator: Any, matrix: Matrix) -> dict[Any, Floats]:
    if not isinstance(estimator, Clusterer) or not hasattr(estimator, "cluster_centers_"):
        return {}
    weights = {column.name: column.weight for column in matrix.columns}
    # A method that needs plain numbers saw each column times the root of its weight.
    return {
        seen.name: values * np.sqrt(seen.weight / weights[seen.name])
        for seen, values in zip(estimator.columns_, estimator.cluster_centers_.T, strict=True)
        if weights.get(seen.name)
    }
