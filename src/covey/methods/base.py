"""What every Covey estimator shares: reading input, placing new rows and being saved."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.explain.summary import Summary
from covey.table.frames import as_frame, is_dataframe
from covey.table.matrix import Column, Matrix, as_matrix
from covey.table.saved import Saved


class Placement(NamedTuple):
    """Each row's cluster, its distance to it, and its distance to the nearest other cluster.

    Distances are not squared. A row with no value to go on has label -1 and NaN distances.
    """

    labels: Ints
    distance: Floats
    next_distance: Floats


class Clusterer(ClusterMixin, BaseEstimator, ABC):
    """The base of Covey's estimators.

    Besides arrays and dataframes they take a `Matrix`, which is how `analyze` gives a mixed,
    weighted table to any method: one that needs plain numbers sees `Matrix.euclidean`.
    """

    labels_: Ints
    columns_: tuple[Column, ...]

    @abstractmethod
    def summary(self) -> Summary:
        """Describe the fit, as text or as tables in a notebook."""

    @abstractmethod
    def _place(self, matrix: Matrix) -> Placement:
        """Place rows that `_read_input` has checked."""

    @abstractmethod
    def _state(self) -> dict[str, Any]:
        """Return what `_place` needs, as arrays and plain values."""

    @abstractmethod
    def _restore(self, state: Saved) -> None:
        """Check and take back what `_state` gave. `columns_` is already set."""

    @property
    def takes_categories(self) -> bool:
        """Whether, with these parameters, the method measures categories itself."""
        return False

    def predict(self, X: Any) -> Ints:
        """Return the cluster of each row, or -1 for a row that is all blank."""
        return self.place(X).labels

    def place(self, X: Any) -> Placement:
        """Return each row's cluster, with its distances to that cluster and to the next."""
        return self._place(self._read_input(X))

    def export_state(self) -> dict[str, Any]:
        """Return what a model file keeps of the fit: enough to `place` new rows."""
        check_is_fitted(self)
        return {"columns": self.columns_, **self._state()}

    def import_state(self, state: Saved) -> Self:
        """Become the fitted estimator that gave `export_state`."""
        self.columns_ = state.columns("columns")
        self.n_features_in_ = len(self.columns_)
        self._restore(state)
        return self

    def _learn_input(self, X: Any, categorical: Collection[Hashable] | None = None) -> Matrix:
        """Check the table given to `fit`, and remember its columns."""
        if isinstance(X, Matrix):
            matrix = X if self.takes_categories else X.euclidean()
            self.n_features_in_ = len(matrix.columns)
        elif self.takes_categories and (categorical is not None or _may_hold_categories(X)):
            matrix = as_matrix(X, categorical)
            validate_data(self, as_frame(X), skip_check_array=True)
        else:
            matrix = Matrix.of_numbers(
                self._numbers(X, reset=True), getattr(self, "feature_names_in_", None)
            )
        self.columns_ = matrix.columns
        return matrix

    def _read_input(self, X: Any) -> Matrix:
        """Check new rows, and encode them as the fitted ones were."""
        check_is_fitted(self)
        if isinstance(X, Matrix):
            matrix = X if self.takes_categories else X.euclidean()
            if matrix.columns != self.columns_:
                raise CoveyError(
                    "These rows do not have the columns that the method was fitted on."
                )
            return matrix
        if all(column.kind == "number" for column in self.columns_):
            return Matrix(self._numbers(X, reset=False), self.columns_)
        frame = validate_data(self, as_frame(X), skip_check_array=True, reset=False)
        return Matrix.encode(frame, self.columns_)

    def _read_centers(self, given: Any, count: int) -> Floats:
        """Check the `init` of a method that starts from `count` centres, and encode it."""
        names = [column.name for column in self.columns_]
        frame = as_frame(given)
        if frame.shape != (count, len(names)):
            raise CoveyError(
                f"init has shape {frame.shape}, but it needs {count} centres of {len(names)} columns."
            )
        by_name = is_dataframe(given) and set(frame.columns) == set(names)
        centers = Matrix.encode(frame[names] if by_name else frame, self.columns_)
        if centers.has_blanks:
            raise CoveyError(
                "init has a blank, but a starting centre needs a value in every column."
            )
        return centers.values

    def _check_has_fit(self) -> None:
        """Refuse to describe a fit that was not run here."""
        check_is_fitted(self)
        if not hasattr(self, "labels_"):
            raise CoveyError("A model file keeps only what labels new rows. Refit for a summary.")

    def _numbers(self, X: Any, *, reset: bool) -> Floats:
        if is_dataframe(X):
            X = as_frame(X)
            for name, cells in X.infer_objects().items():
                if cells.dtype.kind not in "biuf" and cells.notna().any():
                    raise CoveyError(
                        f"Column {name!r} holds {cells.dtype} values, but {type(self).__name__} "
                        "needs numbers here. Leave it out, or use KPrototypes or covey.analyze."
                    )
        floats = [np.float64, np.float32]
        return validate_data(
            self, X, reset=reset, dtype=floats, order="C", ensure_all_finite="allow-nan"
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _may_hold_categories(X: Any) -> bool:
    if is_dataframe(X):
        return True
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OSU":
        return False
    cells = np.asarray(X, dtype=object)
    return cells.ndim == 2 and any(isinstance(cell, str) for cell in cells.flat)
