"""What every Covey estimator shares: reading input, placing new rows and being saved."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable
from typing import Any, ClassVar, NamedTuple, NoReturn, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from covey.arrays import Floats, Ints
from covey.compute.lazy import is_lazy
from covey.errors import CoveyError
from covey.explain.summary import Summary
from covey.methods.registry import METHODS
from covey.table.frames import as_frame, is_dataframe, with_plain_numbers, without_mask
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

    runs_on_dask: ClassVar[bool] = False

    n_jobs: int | None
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

    def _option_for_memory(self) -> str | None:
        """Name the parameter, if any, whose value rules out Dask."""
        return None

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
        self._name_features(self.columns_)
        self._restore(state)
        return self

    def _learn_input(self, X: Any, categorical: Collection[Hashable] | None = None) -> Matrix:
        """Check the table given to `fit`, and remember its columns."""
        if is_lazy(X):
            check_runs_on_dask(self)
            X = self._lazy_input(X, None, categorical)
        if isinstance(X, Matrix):
            matrix = self._as_measured(X)
            self._name_features(matrix.columns)
        elif self.takes_categories and (categorical is not None or _may_hold_categories(X)):
            matrix = as_matrix(X, categorical, self.n_jobs)
            self._validate(as_frame(X), skip_check_array=True)
        else:
            matrix = Matrix.of_numbers(
                self._numbers(X, reset=True), getattr(self, "feature_names_in_", None)
            )
        self.columns_ = matrix.columns
        return matrix

    def _name_features(self, columns: tuple[Column, ...]) -> None:
        """Record what scikit-learn's validation would have, had the columns come in a dataframe."""
        self.n_features_in_ = len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(column.name, str) for column in columns):
            self.feature_names_in_ = np.array([column.name for column in columns], dtype=object)

    def _read_input(self, X: Any) -> Matrix:
        """Check new rows, and encode them as the fitted ones were."""
        check_is_fitted(self)
        if is_lazy(X):
            check_runs_on_dask(type(self)())
            return self._lazy_input(X, self.columns_)
        if isinstance(X, Matrix):
            matrix = self._as_measured(X)
            if matrix.columns != self.columns_:
                raise CoveyError(
                    "These rows do not have the columns that the method was fitted on."
                )
            return matrix
        if self._has_only_numbers:
            return Matrix(self._numbers(X, reset=False), self.columns_)
        frame = self._validate(as_frame(X), skip_check_array=True, reset=False)
        return Matrix.encode(frame, self.columns_)

    def _lazy_input(
        self,
        X: Any,
        columns: tuple[Column, ...] | None,
        categorical: Collection[Hashable] | None = None,
    ) -> Matrix:
        from covey.table.lazy import lazy_matrix, learn_columns

        columns = columns or learn_columns(X, categorical)
        for column in columns:
            if column.kind != "number" and not self.takes_categories:
                self._refuse_column(column.name, "categories")
        return lazy_matrix(X, columns)

    def _refuse_column(self, name: Hashable, content: str) -> NoReturn:
        raise CoveyError(
            f"Column {name!r} holds {content}, but {type(self).__name__} needs numbers here. "
            "Leave it out, or use KPrototypes or covey.analyze."
        )

    def _read_centers(self, given: Any, count: int) -> Floats:
        """Check the `init` of a method that starts from `count` centres, and encode it."""
        if isinstance(given, Matrix):
            centers = self._as_measured(given).values
        elif isinstance(given, np.ndarray) and given.dtype.kind == "f" and self._has_only_numbers:
            centers = np.ascontiguousarray(given)
        else:
            table, names = as_frame(given), [column.name for column in self.columns_]
            self._check_shape_of_init(table.shape, count)
            if is_dataframe(given) and list(table) != names and set(table) == set(names):
                table = table[names]
            centers = Matrix.encode(table, self.columns_).values
        self._check_shape_of_init(centers.shape, count)
        if not np.isfinite(centers).all():
            raise CoveyError("init has a blank or infinite cell, but a centre needs every value.")
        return centers

    def _check_shape_of_init(self, shape: tuple[int, ...], count: int) -> None:
        if shape != (wanted := (count, len(self.columns_))):
            raise CoveyError(f"init has shape {shape}, but it must be {wanted}.")

    def _as_measured(self, matrix: Matrix) -> Matrix:
        return matrix if self.takes_categories else matrix.euclidean()

    @property
    def _has_only_numbers(self) -> bool:
        return all(column.kind == "number" for column in self.columns_)

    def _check_has_fit(self) -> None:
        """Refuse to describe a fit that was not run here."""
        check_is_fitted(self)
        if not hasattr(self, "labels_"):
            raise CoveyError("A model file keeps only what labels new rows. Refit for a summary.")

    def _numbers(self, X: Any, *, reset: bool) -> Floats:
        if _is_ready(X) and not hasattr(self, "feature_names_in_"):
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == self.n_features_in_:
                return np.ascontiguousarray(X)
        if is_dataframe(X):
            X = as_frame(X)
            for name, cells in X.items():
                if with_plain_numbers(cells).dtype.kind not in "biuf" and cells.notna().any():
                    self._refuse_column(name, f"{cells.dtype} values")
        floats = [np.float64, np.float32]
        return self._validate(
            without_mask(X), reset=reset, dtype=floats, order="C", ensure_all_finite="allow-nan"
        )

    def _validate(self, X: Any, **options: Any) -> Any:
        """Run scikit-learn's checks, and refuse in its words but with Covey's error."""
        try:
            return validate_data(self, X, **options)
        except ValueError as refusal:
            raise CoveyError(str(refusal)) from None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def check_runs_on_dask(estimator: Any) -> None:
    """Refuse a method that needs every row in one memory, and name those that do not."""
    is_able = getattr(estimator, "runs_on_dask", False)
    if obstacle := estimator._option_for_memory() if is_able else type(estimator).__name__:
        able = [name for name, method in METHODS.items() if method.estimator_class().runs_on_dask]
        raise CoveyError(
            f"{obstacle} needs the table in memory, so it cannot run on Dask. "
            f"These methods can: {', '.join(able)}, with their default options."
        )


def _is_ready(X: Any) -> bool:
    """Tell whether scikit-learn's validation, which outlasts a small fit, has nothing to do."""
    if type(X) is not np.ndarray or X.dtype not in (np.float64, np.float32):
        return False
    return X.ndim == 2 and X.size > 0 and math.isfinite(np.einsum("ij->", X))


def _may_hold_categories(X: Any) -> bool:
    if is_dataframe(X):
        return True
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OSU":
        return False
    cells = np.asarray(X, dtype=object)
    return cells.ndim == 2 and any(isinstance(cell, str) for cell in cells.flat)
