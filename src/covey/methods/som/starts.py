"""Starting codes that are already in order."""

import numpy as np

from covey.arrays import Floats
from covey.compute.blas import one_blas_thread
from covey.compute.rows import LocalRows
from covey.methods.centers.lloyd import grand_center
from covey.methods.centers.space import Space
from covey.methods.som.grid import Grid

_DEVIATIONS = 1.5


def principal_plane(rows: LocalRows, grid: Grid, space: Space) -> Floats:
    """Spread the codes over the first two principal components, the longer side along the first."""
    mean = grand_center(rows, space)
    centered = rows.values - mean
    centered[np.isnan(centered)] = 0
    centered *= np.sqrt(rows.weights / rows.weights.sum())[:, None]
    with one_blas_thread():
        variances, axes = np.linalg.eigh(centered.T @ centered)
    plane = (axes * np.sqrt(np.maximum(variances, 0))).T[::-1][:2]
    plane *= np.sign(np.take_along_axis(plane, np.abs(plane).argmax(axis=1)[:, None], axis=1))
    extent = np.ptp(grid.points, axis=0)
    spots = (grid.points - grid.points.mean(axis=0)) / np.maximum(extent / 2, 1)
    spots = spots[:, np.argsort(-extent, kind="stable")[: len(plane)]]
    return (mean + _DEVIATIONS * spots @ plane).astype(rows.dtype)
