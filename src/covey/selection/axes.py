"""The principal axes of plain numbers."""

import numpy as np

from covey.arrays import Floats
from covey.table.matrix import Matrix


def principal_axes(values: Floats) -> Floats:
    """Return the directions of greatest variance as columns, widest first."""
    centered = values - values.mean(axis=0)
    if len(values) < values.shape[1]:
        return np.linalg.svd(centered, full_matrices=False)[2].T
    return np.linalg.eigh(centered.T @ centered)[1][:, ::-1]


def standardized(values: Floats) -> Floats:
    """Give each column a mean of 0 and a variance of 1, with blanks at the mean."""
    filled = Matrix.of_numbers(values).filled().values
    spreads = filled.std(axis=0)
    return (filled - filled.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
