"""A wide table's leading principal components, on which to search for its centres.

K centres span fewer than k directions, and those are among the table's widest (Kumar and Kannan,
2010, "Clustering with spectral norm and the k-means algorithm"). Without the noise of the other
directions, a row makes a good seed, and a pass costs a fraction as much.
"""

import numpy as np

from covey.arrays import Floats
from covey.compute.blas import one_blas_thread
from covey.compute.rows import LocalRows
from covey.distance.formulas import ABSOLUTE, MISMATCH
from covey.methods.centers.lloyd import grand_center
from covey.methods.centers.space import Space

_SPARE_AXES = 10
_LEAST_COLUMNS = 128
_LEAST_SHRINKAGE = 4
_SLOTS_PER_COLUMN = 8  # With more levels than this, the indicators would dwarf the table.
_POWER_STEPS = 10


def is_worth_sketching(rows: LocalRows, n_clusters: int, space: Space) -> bool:
    """Tell whether the table is far wider than its sketch, under a cost that rotation keeps."""
    least = max(_LEAST_COLUMNS, _LEAST_SHRINKAGE * (n_clusters + _SPARE_AXES))
    if n_clusters == 1 or min(rows.n_rows, rows.n_columns) < least:
        return False
    return ABSOLUTE not in space.terms and space.slots[-1] <= _SLOTS_PER_COLUMN * rows.n_columns


class Sketch:
    """`rows` holds the components' scores, in which plain squared distance stands for the cost."""

    def __init__(
        self, rows: LocalRows, n_clusters: int, space: Space, rng: np.random.Generator
    ) -> None:
        self._space, self._dtype = space, rows.dtype
        self._typical = grand_center(rows, space)
        values = self._embed(rows.values)
        self._mean = np.einsum("rj,r->j", values, rows.weights / rows.weights.sum())
        values -= self._mean
        with one_blas_thread():
            self._axes = _leading_axes(values, rows.weights, n_clusters + _SPARE_AXES, rng)
            scores = (values @ self._axes).astype(rows.dtype)
        self.rows = rows.like(scores, rows.weights)
        whole, kept = (np.einsum("rj,rj,r->", v, v, rows.weights) for v in (values, scores))
        self.lost_squares = float(whole - kept)

    def project(self, centers: Floats) -> Floats:
        """Return centres in the table's own columns as centres of the sketch."""
        offsets = self._embed(centers) - self._mean
        return np.einsum("cj,ja->ca", offsets, self._axes).astype(self._dtype, order="C")

    def lift(self, centers: Floats) -> Floats:
        """Return centres of the sketch in the table's own columns."""
        space = self._space
        embedded = self._mean + np.einsum("ca,ja->cj", centers, self._axes)
        scales = np.sqrt(np.where(space.weights > 0, space.weights, 1))
        lifted = self._typical + embedded[:, space.slots[:-1]] / scales
        for j in np.flatnonzero(space.terms == MISMATCH):
            lifted[:, j] = embedded[:, space.slots[j] : space.slots[j + 1]].argmax(axis=1)
        return lifted.astype(self._dtype, order="C")

    def _embed(self, values: Floats) -> Floats:
        """Give a category an indicator for each level. A blank counts as the typical value."""
        space = self._space
        sources = np.repeat(np.arange(values.shape[1]), np.diff(space.slots))
        is_level = space.terms[sources] == MISMATCH
        levels = (np.arange(len(sources)) - space.slots[sources])[is_level]
        embedded = np.subtract(values, self._typical, dtype=np.float64).take(sources, axis=1)
        embedded[np.isnan(embedded)] = 0
        embedded[:, is_level] = values[:, sources[is_level]] == levels
        # A mismatch moves two indicators.
        embedded *= np.sqrt(space.weights[sources] / (1 + is_level))
        return embedded


def _leading_axes(values: Floats, weights: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Find the widest directions of centred rows by subspace iteration, as columns."""
    # Single precision is twice as quick, and the axes only shape a start.
    largest = max(values.max(), -values.min()) or 1
    scales = np.sqrt(weights / weights.max())[:, None] / largest
    scaled = np.multiply(values, scales, out=np.empty(values.shape, np.float32))
    axes = rng.standard_normal((values.shape[1], count), np.float32)
    for _ in range(_POWER_STEPS):
        axes = np.linalg.qr(scaled.T @ (scaled @ axes))[0]
    return axes.astype(np.float64)
