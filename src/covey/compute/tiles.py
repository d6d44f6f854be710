"""Tiles: `WIDTH` rows held transposed, so that each column loads as one set of lanes."""

import numpy as np
from numpy.typing import DTypeLike

from covey.arrays import Floats, Ints
from covey.compute.jit import helper
from covey.compute.lanes import WIDTH, Lanes, bits, fma, full, load, maximum, minimum, store, where

_CACHE_LINE = 64


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> Floats:
    """Allocate on a cache line, so that no load of lanes straddles two."""
    size = np.dtype(dtype).itemsize
    for length in shape:
        size *= length
    buffer = np.empty(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % _CACHE_LINE)


@helper
def fill_tile(tile: Floats, values: Floats, start: int, count: int) -> None:
    """Transpose `count` rows from `start` on into the tile; spare lanes repeat the last row."""
    for lane in range(WIDTH):
        set_lane(tile, lane, values, start + min(lane, count - 1))


@helper
def gather_tile(tile: Floats, values: Floats, rows: Ints, start: int, count: int) -> None:
    """Like `fill_tile`, for the rows that rows[start : start + count] lists."""
    for lane in range(WIDTH):
        set_lane(tile, lane, values, rows[start + min(lane, count - 1)])


@helper
def set_lane(tile: Floats, lane: int, values: Floats, row: int) -> None:
    for j in range(values.shape[1]):
        # Unsigned indices spare Numba's test for a negative one.
        tile[j, np.uintp(lane)] = values[np.uintp(row), j]


@helper
def has_blanks(tile: Floats) -> bool:
    sums = full(0, tile)
    for j in range(len(tile)):
        sums += load(tile, (j, 0))
    return bits(sums != sums) != 0


@helper
def zero_blanks(lanes: Lanes) -> Lanes:
    return where(lanes == lanes, lanes, 0)


@helper
def squared_distances(tile: Floats, centers: Floats, blanks: bool, out: Floats) -> None:
    """Write to out[c] the tile's squared distances to centre c, over the values present.

    Differences come before squares, so that a large offset in the data costs no precision.
    """
    last = len(centers) - 1
    for c in range(0, last + 1, 2):  # Two centres share each load, and hide each other's latency.
        other = min(c + 1, last)
        first = second = full(0, tile)
        for j in range(centers.shape[1]):
            column = load(tile, (j, 0))
            to_first, to_second = column - centers[c, j], column - centers[other, j]
            if blanks:
                to_first, to_second = zero_blanks(to_first), zero_blanks(to_second)
            first, second = fma(to_first, to_first, first), fma(to_second, to_second, second)
        store(out, (c, 0), first)
        store(out, (other, 0), second)


@helper
def nearest_two(distances: Floats) -> tuple[Lanes, Lanes, Lanes]:
    """Return each lane's nearest centre, its distance and the next distance. Ties go lowest."""
    nearest, least, next_least = (
        full(0, distances),
        load(distances, (0, 0)),
        full(np.inf, distances),
    )
    for c in range(1, len(distances)):
        distance = load(distances, (c, 0))
        nearest = where(distance < least, c, nearest)
        next_least = minimum(next_least, maximum(least, distance))
        least = minimum(least, distance)
    return nearest, least, next_least
