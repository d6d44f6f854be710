"""The principal axes of plain numbers."""

import numpy as np

from covey.arrays import Floats


def principal_axes(values: Floats) -> Floats:
    """Return the directions of greatest variance as columns, widest first."""
    centered = values - values.mean(axis=0)
    if len(values) < values.shape[1]:
        return np.linalg.svd(centered, full_matrices=False)[2].T
    return np.linalg.eigh(centered.T @ centered)[1][:, ::-1]
