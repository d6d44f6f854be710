"""Tiles: `WIDTH` rows held transposed, so that each column loads as one set of lanes."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, unsigned
from covey.compute.lanes import (
    WIDTH,
    Lanes,
    bits,
    fma,
    full,
    load,
    maximum,
    minimum,
    prefetch,
    store,
    where,
)
from covey.compute.transpose import PATCH_COLUMNS, PATCH_ROWS, copy_patch

_CACHE_LINE = 64
_MOST_FETCHED = 1024  # Cells; more would push the tile itself out of the cache.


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
    for lane in range(0, WIDTH, PATCH_ROWS):
        _fill_lanes(tile, lane, values, _patch_rows(start + lane, start + count - 1))
    fetch_rows(values, start + 2 * WIDTH, WIDTH)


@helper
def fetch_rows(values: Floats, first: int, count: int) -> None:
    """Start bringing rows into the cache, so that they arrive while a tile is being worked on."""
    n_cells = min(count * values.shape[1], _MOST_FETCHED)
    for cell in range(0, n_cells, _CACHE_LINE // values.itemsize):
        prefetch(values, (first, cell))
    prefetch(values, (first, n_cells - 1))


@helper
def gather_tile(tile: Floats, values: Floats, rows: Ints, start: int, count: int) -> None:
    """Like `fill_tile`, for the rows that rows[start : start + count] lists."""
    for lane in range(0, WIDTH, PATCH_ROWS):
        a, b, c, d, e, f, g, h = _patch_rows(start + lane, start + count - 1)
        listed = rows[a], rows[b], rows[c], rows[d], rows[e], rows[f], rows[g], rows[h]
        _fill_lanes(tile, lane, values, listed)


@helper
def _patch_rows(first: int, last: int) -> tuple[Any, ...]:
    return (
        unsigned(min(first, last)),
        unsigned(min(first + 1, last)),
        unsigned(min(first + 2, last)),
        unsigned(min(first + 3, last)),
        unsigned(min(first + 4, last)),
        unsigned(min(first + 5, last)),
        unsigned(min(first + 6, last)),
        unsigned(min(first + 7, last)),
    )


@helper
def _fill_lanes(tile: Floats, lane: int, values: Floats, rows: tuple[Any, ...]) -> None:
    n_columns = values.shape[1]
    if n_columns < PATCH_COLUMNS:
        for j in range(n_columns):
            for a in range(PATCH_ROWS):
                tile[j, unsigned(lane + a)] = values[rows[a], j]
    else:
        for j in range(0, n_columns, PATCH_COLUMNS):  # The last patch may overlap the one before.
            copy_patch(tile, lane, values, rows, min(j, n_columns - PATCH_COLUMNS))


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
    if blanks:
        for c in range(len(centers)):
            summed = full(0, tile)
            for j in range(centers.shape[1]):
                gap = zero_blanks(load(tile, (j, 0)) - centers[c, j])
                summed = fma(gap, gap, summed)
            store(out, (c, 0), summed)
        return
    # Several centres at once share each load and hide its latency: as many as fill 512 bytes.
    together = 2 if tile.itemsize == 8 else 4
    for c in range(0, len(centers), together):
        c0, c1, c2, c3 = _patch_rows(c, len(centers) - 1)[:4]
        sum0 = sum1 = sum2 = sum3 = full(0, tile)
        for j in range(centers.shape[1]):
            column = load(tile, (j, 0))
            gap0, gap1 = column - centers[c0, j], column - centers[c1, j]
            sum0, sum1 = fma(gap0, gap0, sum0), fma(gap1, gap1, sum1)
            if together == 4:
                gap2, gap3 = column - centers[c2, j], column - centers[c3, j]
                sum2, sum3 = fma(gap2, gap2, sum2), fma(gap3, gap3, sum3)
        store(out, (c0, 0), sum0)
        store(out, (c1, 0), sum1)
        if together == 4:
            store(out, (c2, 0), sum2)
            store(out, (c3, 0), sum3)


@helper
def nearest_two(distances: Floats) -> tuple[Lanes, Lanes, Lanes]:
    """Return each lane's nearest centre, its distance and the next distance. Ties go lowest."""
    nearest, least = full(0, distances), load(distances, (0, 0))
    next_least = full(np.inf, distances)
    for c in range(1, len(distances)):
        distance = load(distances, (c, 0))
        nearest = where(distance < least, c, nearest)
        next_least = minimum(next_least, maximum(least, distance))
        least = minimum(least, distance)
    return nearest, least, next_least
