"""One centre for each cluster, encoded like the table, whatever the method."""

from typing import Any

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.methods.base import Clusterer
from covey.table.matrix import Column, Matrix

FAR = 1.5
"""A row is far at this many times the greatest distance from a fitted row to its centre."""


def find_centers(
    estimator: Any, matrix: Matrix, labels: Ints, weights: Floats | None, k: int
) -> Matrix:
    """Take the method's own centres where it has them, and otherwise means and modes."""
    own = _own_centers(estimator, matrix)
    centers = [
        own[column.name] if column.name in own else _average(column, cells, labels, weights, k)
        for column, cells in zip(matrix.columns, matrix.values.T, strict=True)
    ]
    return Matrix(np.column_stack(centers), matrix.columns)


def measure_reach(matrix: Matrix, centers: Matrix, labels: Ints) -> float:
    """Return the distance from a centre past which a row is unlike all of these."""
    return FAR * float(_distances(matrix, centers, labels)[labels >= 0].max())


def far_rows(matrix: Matrix, centers: Matrix, labels: Ints, reach: float) -> Bools:
    """Flag the rows whose numbers put them beyond the reach of every centre."""
    far = _distances(matrix, centers, labels) > reach
    for cluster in range(len(centers) if far.any() else 0):
        far[far] = _distances(matrix.take(far), centers, cluster) > reach
    return far


def _distances(matrix: Matrix, centers: Matrix, labels: Ints | int) -> Floats:
    """Measure each row against one centre, over the numbers that both have."""
    squares = np.zeros(len(matrix))
    with np.errstate(over="ignore"):
        for j, column in enumerate(matrix.columns):
            if column.kind != "category" and column.weight:
                gaps = matrix.values[:, j] - centers.values[:, j][labels]
                squares += np.fmax(column.weight * gaps * gaps, 0)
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


def _average(column: Column, cells: Floats, labels: Ints, weights: Floats | None, k: int) -> Floats:
    counted = (labels >= 0) & ~np.isnan(cells)
    cells, labels = cells[counted], labels[counted].astype(np.intp)
    mass = np.ones(len(cells)) if weights is None else weights[counted]
    totals = np.bincount(labels, mass, k)
    if column.kind != "category":
        return np.bincount(labels, mass * cells, k) / np.where(totals > 0, totals, np.nan)
    width = len(column.levels)
    counts = np.bincount(labels * width + cells.astype(np.intp), mass, k * width)
    return np.where(totals > 0, counts.reshape(k, width).argmax(axis=1), np.nan)
