"""A partition's centroids and the spread around them, each computed when first asked for."""

from functools import cached_property

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from covey.arrays import Floats, Ints

_CONSTANT, _DEPENDENT = 1e-24, 1e-11


class UndefinedError(Exception):
    """An index has no value for this partition. The message says why."""


class Scatter:
    """Weighted rows in clusters, none of them empty. A blank counts as its cluster's mean."""

    def __init__(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.values, self.labels, self.weights = values, labels, weights
        self.sizes: Floats = np.bincount(labels, weights).astype(np.float64)
        self.n, self.k, self.p = self.sizes.sum(), len(self.sizes), values.shape[1]
        self._has_blanks = np.isnan(values.min())

    def add_up(self, per_row: Floats) -> Floats:
        """Return each cluster's weighted sum of a matrix's rows."""
        return self._members @ per_row

    @cached_property
    def _members(self) -> csc_array:
        return csc_array((self.weights, self.labels, np.arange(len(self.labels) + 1)))

    @cached_property
    def centroids(self) -> Floats:
        if not self._has_blanks:
            return self.add_up(self.values) / self.sizes[:, None]
        sums, counts = self.add_up(np.nan_to_num(self.values)), self.add_up(~np.isnan(self.values))
        overall = sums.sum(axis=0) / np.where(counts.any(axis=0), counts.sum(axis=0), 1)
        return np.divide(sums, counts, out=np.tile(overall, (self.k, 1)), where=counts > 0)

    @cached_property
    def centroid_distances(self) -> Floats:
        return cdist(self.centroids, self.centroids)

    @cached_property
    def column_squares(self) -> Floats:
        """The sums of squares, clusters by columns."""
        residuals = self._residuals()
        return self.add_up(np.square(residuals, out=residuals))

    @cached_property
    def within(self) -> Floats:
        """Each cluster's sum of squares."""
        return self.column_squares.sum(axis=1)

    @cached_property
    def error(self) -> float:
        return self.within.sum()

    @cached_property
    def spreads(self) -> Floats:
        """The length of each cluster's vector of column variances."""
        return np.linalg.norm(self.column_squares, axis=1) / self.sizes

    @cached_property
    def squared_to_centroids(self) -> Floats:
        """The squared distances, rows by clusters."""
        filled = self.values
        if self._has_blanks:
            filled = np.where(np.isnan(filled), self.centroids[self.labels], filled)
        return cdist(filled, self.centroids, "sqeuclidean")

    @cached_property
    def squared_to_own(self) -> Floats:
        return self.squared_to_centroids[np.arange(len(self.labels)), self.labels]

    @cached_property
    def matrix(self) -> Floats:
        """The pooled scatter matrix, W."""
        scaled = self._residuals()
        scaled *= np.sqrt(self.weights)[:, None]
        return scaled.T @ scaled

    @property
    def log_determinant(self) -> float:
        return 2 * np.log(self.root.diagonal()).sum()

    @property
    def root(self) -> Floats:
        """Cholesky's lower triangle L, such that W is L L'."""
        if self._root is None:
            raise UndefinedError(
                "the scatter matrix is singular: within the clusters, "
                "a column is constant or follows from the others"
            )
        return self._root

    @cached_property
    def _root(self) -> Floats | None:
        diagonal = self.column_squares.sum(axis=0)
        # What rounding leaves of a constant column is small beside the centroids themselves.
        is_constant = diagonal <= _CONSTANT * (self.sizes @ self.centroids**2)
        if is_constant.any() or len(self.labels) - self.k < self.p:
            return None
        try:
            root = np.linalg.cholesky(self.matrix)
        except np.linalg.LinAlgError:
            return None
        # A pivot's square is what the columns before it leave unexplained of its own column.
        return root if (root.diagonal() ** 2 > _DEPENDENT * diagonal).all() else None

    @cached_property
    def axis_lengths(self) -> Floats:
        """The standard deviations along the principal axes, largest first."""
        return np.sqrt(np.linalg.eigvalsh(self.matrix / (self.n - 1))[::-1])

    def _residuals(self) -> Floats:
        residuals = self.centroids.take(self.labels, axis=0)
        np.subtract(self.values, residuals, out=residuals)
        return np.nan_to_num(residuals, copy=False) if self._has_blanks else residuals
