"""The scaling that `analyze` applies, as a scikit-learn transformer."""

from collections.abc import Callable
from typing import Any, Self

import narwhals as nw
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from covey.arrays import Floats
from covey.errors import CoveyError, check_choice
from covey.table.frames import as_frame, is_dataframe, with_plain_numbers, without_mask
from covey.table.matrix import Column, Matrix
from covey.table.scaling import SCALINGS, measure
from covey.table.weights import check_weights


class Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Put columns of numbers on one scale, so that none swamps the rest.

    Blanks are skipped and stay blank. A dataframe keeps its names, its index and its library,
    and its columns that are not numbers pass through unchanged.

    Parameters
    ----------
    method : {"standard", "robust", "range", "none"}
        ``"standard"`` subtracts the mean and divides by the standard deviation with n-1, as R's
        ``scale`` does. ``"robust"`` uses the median and the interquartile range, and suits long
        tails. ``"range"`` maps each column onto 0 to 1.
    with_mean : bool
        If false, columns are only divided, so that zero stays zero.

    Attributes
    ----------
    center_, scale_ : ndarray of shape (n_features,)
        What is subtracted from each column, and what it is then divided by. A constant column
        has a scale of 1.

    Examples
    --------
    >>> table = pd.DataFrame({"age": [20, 30, 40], "plan": ["a", "b", "a"]})
    >>> scaler = Scaler().fit(table)
    >>> scaler.transform(table)
       age plan
    0 -1.0    a
    1  0.0    b
    2  1.0    a
    >>> scaler.inverse_transform([[0.5, 0]])[0, 0].item()
    35.0
    """

    def __init__(self, method: str = "standard", *, with_mean: bool = True) -> None:
        self.method = method
        self.with_mean = with_mean

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Measure each column. A row of weight 3 counts as three rows."""
        check_choice("method", self.method, SCALINGS)
        frame = self._check(X, reset=True)
        weights = check_weights(sample_weight, len(frame))
        kinds = [with_plain_numbers(cells).dtype.kind for _, cells in frame.items()]
        self._is_number = np.isin(kinds, list("iuf"))
        self.center_, self.scale_ = np.zeros(frame.shape[1]), np.ones(frame.shape[1])
        for j in np.flatnonzero(self._is_number).tolist():
            self.center_[j], self.scale_[j] = measure(_numbers(frame, j), self.method, weights)
        if not self.with_mean:
            self.center_[:] = 0
        return self

    def transform(self, X: Any) -> Any:
        """Scale the columns."""
        check_is_fitted(self)
        frame = self._check(X, reset=False)
        return self._apply(lambda v, j: (v - self.center_[j]) / self.scale_[j], frame, like=X)

    def inverse_transform(self, X: Any) -> Any:
        """Return scaled rows, such as cluster centres, to the original units."""
        check_is_fitted(self)
        frame = self._check(X, reset=False) if is_dataframe(X) else as_frame(X)
        if frame.shape[1] != self.n_features_in_:
            raise CoveyError(
                f"X has {frame.shape[1]} columns, not the {self.n_features_in_} fitted."
            )
        return self._apply(lambda v, j: v * self.scale_[j] + self.center_[j], frame, like=X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _check(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if is_dataframe(X):
            return as_frame(validate_data(self, X, reset=reset, skip_check_array=True))
        floats = [np.float64, np.float32]
        values = validate_data(
            self, without_mask(X), reset=reset, dtype=floats, ensure_all_finite="allow-nan"
        )
        return pd.DataFrame(values, copy=False)

    def _apply(
        self, change: Callable[[Floats, int], Floats], frame: pd.DataFrame, like: Any
    ) -> Any:
        columns = {j: cells.array for j, (_, cells) in enumerate(frame.items())}
        for j in np.flatnonzero(self._is_number).tolist():
            precision = np.float32 if frame.iloc[:, j].dtype == np.float32 else np.float64
            columns[j] = change(_numbers(frame, j), j).astype(precision, copy=False)
        result = pd.DataFrame(columns, frame.index, copy=False).set_axis(frame.columns, axis=1)
        if isinstance(like, pd.DataFrame):
            return result
        if not is_dataframe(like):
            return result.to_numpy(copy=True)
        table = nw.from_native(result, eager_only=True).to_arrow()
        return nw.from_arrow(table, backend=nw.get_native_namespace(like)).to_native()


def _numbers(frame: pd.DataFrame, j: int) -> Floats:
    return Matrix.encode(frame.iloc[:, [j]], [Column(frame.columns[j])]).values[:, 0]
