"""Reads the table and the metric that a public function or an estimator is given."""

from typing import Any

import pandas as pd

from covey.arrays import Floats
from covey.distance.metric import Metric
from covey.distance.precomputed import check_square
from covey.errors import CoveyError
from covey.table.frames import as_frame
from covey.table.matrix import Matrix, as_matrix


def read_measured(
    data: Any, metric: str | Metric | None, column_weights: Any = None, **options: Any
) -> tuple[Matrix, Metric]:
    """Encode a table and fit a metric to it, unless the metric comes fitted.

    No metric means Gower's for a table with categories, and otherwise Euclidean. A `Matrix` has
    been prepared for clustering, so there the default is always Euclidean, over indicators.
    """
    if isinstance(metric, Metric):
        if options or column_weights is not None:
            raise CoveyError("A fitted metric takes no options or weights. Give the metric's name.")
        matrix = _encode_for(metric, data)
        if metric.name == "precomputed":
            check_square(matrix.values)
        return matrix, metric
    matrix = _encode(data).weighted(column_weights)
    if not isinstance(data, Matrix):
        metric = metric or ("gower" if _non_numbers(matrix) else None)
        _check_measurable(matrix, metric)
    return matrix, Metric.learn(matrix, metric or "euclidean", **options)


def learn_metric(matrix: Matrix, name: str, params: Any, weights: Floats | None) -> Metric:
    """Fit an estimator's `metric` and `metric_params` to the rows that have a weight."""
    if not isinstance(params, dict | None):
        raise CoveyError(f"metric_params={params!r}, but it must be a dict.")
    options = dict(params or {})
    matrix = matrix.weighted(options.pop("column_weights", None))
    if weights is not None and not weights.all() and name != "precomputed":
        matrix = matrix.take(weights > 0)  # A weightless row must not stretch Gower's ranges.
    return Metric.learn(matrix, name, **options)


def _check_measurable(matrix: Matrix, metric: str | None) -> None:
    """Refuse categories, which may well be names, under a metric meant for numbers."""
    if metric != "gower" and (names := _non_numbers(matrix)):
        raise CoveyError(
            f"Column {names[0]!r} does not hold numbers, which metric={metric!r} needs. Use "
            "metric='gower', leave the column out, or make it the index if it names the rows."
        )


def _non_numbers(matrix: Matrix) -> list[Any]:
    return [column.name for column in matrix.columns if column.kind != "number"]


def _encode(data: Any) -> Matrix:
    if isinstance(data, Matrix):
        return data
    frame = as_frame(data)
    flags = [name for name, dtype in frame.dtypes.items() if dtype.kind == "b"]
    return as_matrix(frame.astype(dict.fromkeys(flags, pd.Float64Dtype())) if flags else frame)


def _encode_for(metric: Metric, data: Any) -> Matrix:
    """Give levels the codes that they had when the metric was fitted."""
    if isinstance(data, Matrix):
        return data
    frame = as_frame(data)
    names = [column.name for column in metric.columns]
    if len(names) != frame.shape[1]:
        return as_matrix(frame)
    by_name = frame.columns.is_unique and set(names) == set(frame.columns)
    return Matrix.encode(frame[names] if by_name else frame, metric.columns)
