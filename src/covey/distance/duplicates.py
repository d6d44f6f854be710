"""Finds repeated rows in linear time, so that each distinct row is measured once."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel
from covey.compute.lanes import prefetch
from covey.compute.rows import for_kernels

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.
_HALF = np.uint64(32)
_AHEAD = 16


def first_copies(values: Floats) -> Ints:
    """Return, for each row, the position of the first row equal to it. Blanks equal blanks."""
    buckets = np.full(2 ** (2 * len(values)).bit_length(), -1, np.int32)
    firsts = np.empty(len(values), np.int32)
    _find_firsts(for_kernels(values.astype(np.float64, copy=False)), buckets, firsts)
    return firsts


@kernel
def _find_firsts(values: Floats, buckets: Ints, firsts: Ints) -> None:
    last = len(buckets) - 1
    for row in range(len(values)):
        firsts[row] = _hash(values, row) & last
    for row in range(len(values)):
        prefetch(buckets, firsts[min(row + _AHEAD, len(values) - 1)])
        bucket = firsts[row]
        while buckets[bucket] >= 0 and not _are_equal(values, row, buckets[bucket]):
            bucket = (bucket + 1) & last
        if buckets[bucket] < 0:
            buckets[bucket] = row
        firsts[row] = buckets[bucket]


@helper
def _hash(values: Floats, row: int) -> int:
    mixed = _MULTIPLIER
    for j in range(values.shape[1]):
        # Adding zero turns -0.0 into 0.0, and every NaN gets the same bits.
        value = values[row, j] + 0.0 if values[row, j] == values[row, j] else np.inf
        mixed ^= np.float64(value).view(np.uint64)
        mixed = (mixed ^ (mixed >> _HALF)) * _MULTIPLIER
    return int(np.int64(mixed >> _HALF))


@helper
def _are_equal(values: Floats, a: int, b: int) -> bool:
    for j in range(values.shape[1]):
        x, y = values[a, j], values[b, j]
        if x != y and (x == x or y == y):
            return False
    return True
