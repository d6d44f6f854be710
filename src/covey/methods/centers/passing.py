"""The base of the methods that work in passes over rows, in memory or on Dask."""

from abc import abstractmethod
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from covey.arrays import Floats
from covey.compute.lazy import is_lazy
from covey.compute.rows import Block, LocalRows, Rows
from covey.errors import CoveyError
from covey.methods.base import Clusterer
from covey.methods.centers.place import all_costs
from covey.methods.centers.space import Space
from covey.methods.checks import check_enough_rows, distinct_rows
from covey.table.matrix import Matrix
from covey.table.weights import check_weights


class RowPasser(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer):
    """A method with centres. Given a Dask collection, its results for each row are lazy too."""

    runs_on_dask = True
    _space: Space

    @property
    @abstractmethod
    def _centers(self) -> Floats:
        """The points that `transform` measures to."""

    @abstractmethod
    def continuation(self) -> dict[str, Any]:
        """Return the parameters that carry this fit on over more rows, in a few passes."""

    @abstractmethod
    def _label_rows(self, rows: Rows) -> None:
        """Set the results that have an entry for each row."""

    def with_rows(self, X: Any) -> Self:
        """Return a copy of this fit whose `labels_`, and the like, are those of the rows of `X`."""
        twin = copy(self)
        twin._label_rows(self._new_rows(self._read_input(X)))
        return twin

    def transform(self, X: Any) -> Floats:
        """Return each row's distance to each centre, over the values that it has."""
        rows = self._new_rows(self._read_input(X))
        return self._as_distance(all_costs(rows, self._centers.astype(rows.dtype), self._space))

    def _training_rows(
        self, matrix: Matrix, sample_weight: Any, n_centers: int, n_clusters: int
    ) -> Rows:
        """Check the weights, and that there are `n_clusters` distinct rows."""
        if not is_lazy(matrix.values):
            weights = check_weights(sample_weight, len(matrix))
            check_enough_rows(n_clusters, matrix.values, weights)
            return LocalRows(matrix.values, weights, work_per_value=n_centers, n_jobs=self.n_jobs)
        from covey.compute.dask_rows import DaskRows
        from covey.table.lazy import lazy_weights

        rows = DaskRows(matrix.values, lazy_weights(sample_weight, matrix.values), n_centers).hold()
        found = [distinct for (distinct,) in rows.map_blocks(_distinct_step, n_clusters)]
        check_enough_rows(n_clusters, np.concatenate([np.empty((0, rows.n_columns)), *found]))
        return rows

    def _new_rows(self, matrix: Matrix) -> Rows:
        if not is_lazy(matrix.values):
            return LocalRows(matrix.values, work_per_value=len(self._centers), n_jobs=self.n_jobs)
        from covey.compute.dask_rows import DaskRows

        return DaskRows(matrix.values, None, len(self._centers))

    def _as_distance(self, costs: Floats) -> Floats:
        return np.sqrt(costs)

    def _check_range(self, errors: Floats, rows: Rows) -> None:
        """Refuse a fit whose squared distances overflowed, or all vanished."""
        if not np.isfinite(errors).all():
            raise CoveyError(f"The values are too large to square in {rows.dtype}. Rescale them.")
        widest = np.ptp(self._centers, axis=0).max()
        if 0 < widest < np.sqrt(np.finfo(rows.dtype).tiny):
            raise CoveyError(f"The values are too small to square in {rows.dtype}. Rescale them.")

    @property
    def _n_features_out(self) -> int:
        return len(self._centers)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _distinct_step(block: Block, enough: int) -> tuple[Floats]:
    return (distinct_rows(block.values, block.weights, enough),)
