"""Tighter bounds for wide tables, where one number a row leaves most rows in doubt.

As in Elkan (2003), "Using the triangle inequality to accelerate k-means", each row keeps a lower
bound on its distance to every centre. Here they only confirm labels: a row that might change
cluster is left to the full measurement, so the result is the same to the bit.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper
from covey.compute.lanes import (
    WIDTH,
    bits,
    cast_like,
    first_lane,
    fma,
    full,
    load,
    minimum,
    positions,
    smallest,
    sqrt,
    store,
    total,
    where,
)
from covey.compute.tiles import aligned_empty
from covey.methods.centers.space import Space

_LEAST_CELLS = 3000  # Of all the centres together; with fewer, measuring a tile is as quick.
_MOST_MEMORY = 1.2  # Times the table's own.
_MOST_SUSPECTS = 0.35  # The share of centres beyond which a tile measures them all sooner.
# This work is in float32 whatever the data, so each figure is pushed to the safe side.
_EPSILON = float(np.finfo(np.float32).eps)
_TINY, _HUGE = 1e-17, 1e19  # About where squares underflow and overflow.


class WideBounds(NamedTuple):
    """A row lies at least lower[row, c] - paths[c] from centre c."""

    lower: Floats
    paths: Floats  # How far each centre has moved in all.
    rounded_paths: Floats  # The same in float32, rounded up.
    points: Floats  # The centres about the origin, then the origin itself, then the row in hand.
    suspects: Ints


def wide_bounds(values: Floats, n_clusters: int, space: Space) -> WideBounds | None:
    """Make room for the bounds, if they would repay their time and memory."""
    n_rows, n_columns = values.shape
    padded, padded_columns = (-(-count // WIDTH) * WIDTH for count in (n_clusters, n_columns))
    pays = space.plain and n_columns >= WIDTH and n_columns * n_clusters >= _LEAST_CELLS
    if not pays or 4 * padded > _MOST_MEMORY * n_columns * values.itemsize:
        return None
    lower = aligned_empty((n_rows, padded), np.float32)
    lower[:, n_clusters:] = np.inf
    points = aligned_empty((n_clusters + 2, padded_columns), np.float32)
    points[:] = 0
    paths = np.zeros(n_clusters), np.zeros(padded, np.float32)
    return WideBounds(lower, *paths, points, np.empty(padded, np.uint32))


@helper
def record_move(wide: WideBounds, centers: Floats, c: int, moved: float, space: Space) -> None:
    wide.paths[c] += moved
    wide.rounded_paths[c] = wide.paths[c] * (1 + 2 * _EPSILON)
    _set_point(wide, c, centers, c, space)


@helper
def costs_to_bounds(wide: WideBounds, costs: Floats, margin: float) -> None:
    """Turn a tile's costs, in place, into what `lower` keeps."""
    for c in range(len(costs)):
        bound = minimum(sqrt(load(costs, (c, 0))), _HUGE) + wide.paths[c]
        store(costs, (c, 0), bound * (1 - margin - 2 * _EPSILON) - _TINY)


@helper
def confirmed_slack(wide: WideBounds, values: Floats, row: int, label: int, space: Space) -> float:
    """Return how much nearer the row's centre surely is than any other, or 0 if it may not be."""
    n_clusters = len(wide.paths)
    _set_point(wide, n_clusters + 1, values, row, space)
    margin = (values.shape[1] + 8) * _EPSILON
    noise = 4 * _EPSILON * _distance(wide, n_clusters) + _TINY
    own = _distance(wide, label) * (1 + 2 * margin) + noise
    n_suspects, others = 0, full(np.inf, wide.lower)
    for first in range(0, n_clusters, WIDTH):
        lower = load(wide.lower, (row, first)) - load(wide.rounded_paths, first)
        lower = where(positions(lower) == label - first, np.inf, lower)
        others = minimum(others, where(lower > own, lower, np.inf))
        suspects = bits(lower <= own)
        while suspects:
            wide.suspects[n_suspects] = first + first_lane(suspects)
            suspects &= suspects - 1
            n_suspects += 1
    if n_suspects > _MOST_SUSPECTS * n_clusters or not own < _HUGE:  # A blank makes `own` NaN.
        return 0.0
    nearest_other = np.float64(smallest(others))
    for i in range(n_suspects):
        c = wide.suspects[i]
        distance = min(_distance(wide, c), _HUGE) * (1 - margin) - noise
        wide.lower[row, c] = (distance + wide.paths[c]) * (1 - 2 * _EPSILON)
        nearest_other = min(nearest_other, distance)
    return max(nearest_other - own, 0.0)


@helper
def _set_point(wide: WideBounds, point: int, values: Floats, row: int, space: Space) -> None:
    for step in range(0, values.shape[1], WIDTH):
        j = min(step, values.shape[1] - WIDTH)
        precise = cast_like(load(values, (row, j)), space.origin)
        store(wide.points, (point, j), precise - load(space.origin, j))


@helper
def _distance(wide: WideBounds, point: int) -> float:
    """Measure from the row in hand, with its columns across the lanes."""
    squares = full(0, wide.points)
    for j in range(0, wide.points.shape[1], WIDTH):
        gap = load(wide.points, (len(wide.points) - 1, j)) - load(wide.points, (point, j))
        squares = fma(gap, gap, squares)
    return np.float64(np.sqrt(total(squares)))
