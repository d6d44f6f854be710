"""Tells Dask's collections from arrays in memory, without importing Dask."""

from collections.abc import Callable
from typing import Any

import numpy as np


def is_lazy(data: object) -> bool:
    return hasattr(type(data), "__dask_graph__")


def by_blocks(function: Callable[[Any], Any], array: Any) -> Any:
    """Apply a function of rows to an array, or lazily to each block of a Dask array's rows."""
    if not is_lazy(array):
        return function(array)
    meta = function(np.empty((0, *array.shape[1:]), array.dtype))
    chunks = (array.chunks[0], *((length,) for length in meta.shape[1:]))
    return array.map_blocks(function, chunks=chunks, meta=meta)
