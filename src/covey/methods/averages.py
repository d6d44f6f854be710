"""The average row of each cluster, whatever method found the clusters."""

import numpy as np
from scipy.sparse import csc_array

from covey.arrays import Floats, Ints, sum_by
from covey.table.matrix import Matrix


def means_and_modes(matrix: Matrix, labels: Ints, weights: Floats | None, k: int) -> Floats:
    """Return clusters by columns: each number's mean, and each category's commonest level.

    Blanks and rows labelled -1 are skipped. A cluster with no value in a column gets NaN there.
    """
    n_rows, values = len(labels), matrix.values
    mass = (labels >= 0) * (1.0 if weights is None else weights)
    labels = np.maximum(labels, 0, dtype=np.intp)
    members = csc_array((mass, labels, np.arange(n_rows + 1)), shape=(k, n_rows))
    if matrix.has_blanks:
        totals, sums = members @ ~np.isnan(values), members @ np.nan_to_num(values)
    else:
        totals, sums = members @ np.ones((n_rows, 1)), members @ values
    averages = sums / np.where(totals > 0, totals, np.nan)
    for j in np.flatnonzero(matrix.is_category):
        modes = _modes(values[:, j], labels, mass, (k, len(matrix.columns[j].levels)))
        averages[:, j] = np.where(np.isnan(averages[:, j]), np.nan, modes)
    return averages


def without_blanks(centers: Floats, matrix: Matrix, weights: Floats | None) -> Floats:
    """Give a centre the whole table's average wherever its own rows had no value."""
    if not np.isnan(centers).any():
        return centers
    whole = means_and_modes(matrix, np.zeros(len(matrix), np.intp), weights, 1)
    return np.where(np.isnan(centers), np.nan_to_num(whole), centers)


def _modes(codes: Floats, labels: Ints, mass: Floats, shape: tuple[int, int]) -> Ints:
    known = codes >= 0
    k, n_levels = shape
    cells = labels[known] * n_levels + codes[known].astype(np.intp)
    return sum_by(cells, mass[known], k * n_levels).reshape(shape).argmax(axis=1)
