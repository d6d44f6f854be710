"""Dask arrays and dataframes as a `Matrix` whose values stay on the workers."""

from collections.abc import Collection, Hashable, Sequence
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.compute.lazy import by_blocks, is_lazy
from covey.errors import CoveyError
from covey.table.frames import check_columns
from covey.table.matrix import Column, Matrix, as_matrix
from covey.table.weights import check_weights


def learn_columns(data: Any, categorical: Collection[Hashable] | None = None) -> tuple[Column, ...]:
    """Describe the columns, with the levels found in any partition."""
    frame = _as_frame(data)
    # The types of a blank row say which columns have levels.
    blank_row = pd.DataFrame(np.nan, [0], frame.columns).astype(frame.dtypes, errors="ignore")
    columns = as_matrix(blank_row, categorical).columns
    names = [column.name for column in columns if column.kind == "category"]
    found = dask.compute(*(frame[name].dropna().drop_duplicates() for name in names))
    levels = {
        name: Column.learn(cells.astype(object), categorical=True)
        for name, cells in zip(names, found, strict=True)
    }
    return tuple(levels.get(column.name, column) for column in columns)


def lazy_matrix(data: Any, columns: Sequence[Column]) -> Matrix:
    """Encode each partition when it is needed. A dataframe's columns are matched by name."""
    if np.ndim(data) != 2 or len(getattr(data, "columns", range(data.shape[1]))) != len(columns):
        raise CoveyError(f"Expected rows of {len(columns)} columns.")
    if isinstance(data, da.Array) and all(column.kind == "number" for column in columns):
        return Matrix(by_blocks(_checked_floats, data.rechunk({1: -1})), tuple(columns))
    frame, names = _as_frame(data), [column.name for column in columns]
    if not isinstance(data, da.Array) and all(isinstance(name, str) for name in names):
        check_columns(names, frame.columns, "The fitted method")
        frame = frame[names]
    encode = dask.delayed(partial(_encode, tuple(columns)), pure=True)
    shape, meta = (np.nan, len(columns)), np.empty((0, len(columns)))
    parts = [da.from_delayed(encode(part), shape, meta=meta) for part in frame.to_delayed()]
    return Matrix(da.concatenate(parts), tuple(columns))


def lazy_weights(sample_weight: Any, values: da.Array) -> da.Array | None:
    """Return row weights in the same partitions as `values`, checked as they are used."""
    if sample_weight is None:
        return None
    weights = sample_weight
    if hasattr(weights, "to_dask_array"):
        weights = weights.to_dask_array()
    if not is_lazy(weights) or not np.array_equal(
        weights.chunks[0], values.chunks[0], equal_nan=True
    ):
        lengths = values.compute_chunk_sizes().chunks[0]
        if is_lazy(weights):
            weights = weights.compute_chunk_sizes()
        else:
            weights = da.from_array(check_weights(weights, sum(lengths)))
        if weights.shape != (sum(lengths),):
            raise CoveyError(
                f"sample_weight has shape {weights.shape}, but there are {sum(lengths)} rows."
            )
        weights = weights.rechunk((lengths,))
    return by_blocks(_checked_weights, weights)


def _as_frame(data: Any) -> Any:
    if np.ndim(data) != 2:
        raise CoveyError(f"Expected rows and columns, but got {np.ndim(data)} dimensions.")
    return data.rechunk({1: -1}).to_dask_dataframe() if isinstance(data, da.Array) else data


def _encode(columns: tuple[Column, ...], part: pd.DataFrame) -> Floats:
    return Matrix.encode(part, columns).values


def _checked_floats(values: Any) -> Floats:
    values = values if values.dtype == np.float32 else values.astype(np.float64, copy=False)
    if np.isinf(values).any():
        raise CoveyError("The table holds infinity. Blank or fix that cell.")
    return values


def _checked_weights(weights: Any) -> Any:
    # One partition's weights may all be zero.
    return check_weights(weights, len(weights)) if weights.any() else weights.astype(np.float64)
