"""The average row of each cluster, whatever method found the clusters."""

import numpy as np

from covey.arrays import Floats, Ints, sum_by
from covey.table.matrix import Column, Matrix


def means_and_modes(matrix: Matrix, labels: Ints, weights: Floats | None, k: int) -> Floats:
    """Return clusters by columns: each number's mean, and each category's commonest level.

    Blanks and rows labelled -1 are skipped. A cluster with no value in a column gets NaN there.
    """
    labels = labels.astype(np.intp, copy=False)
    weights = np.ones(len(labels)) if weights is None else weights
    averages = np.empty((k, len(matrix.columns)))
    for j, column in enumerate(matrix.columns):
        counted = (labels >= 0) & ~np.isnan(matrix.values[:, j])
        cells = matrix.values[counted, j]
        averages[:, j] = _average(column, cells, labels[counted], weights[counted], k)
    return averages


def _average(column: Column, cells: Floats, labels: Ints, weights: Floats, k: int) -> Floats:
    totals = sum_by(labels, weights, k)
    if column.kind != "category":
        return sum_by(labels, weights * cells, k) / np.where(totals > 0, totals, np.nan)
    width = len(column.levels)
    counts = sum_by(labels * width + cells.astype(np.intp), weights, k * width)
    return np.where(totals > 0, counts.reshape(k, width).argmax(axis=1), np.nan)
