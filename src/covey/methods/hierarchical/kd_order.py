"""Orders points so that each run of tiles, halved again and again, is a compact cell of space."""

from functools import partial

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import WIDTH
from covey.compute.rows import for_kernels
from covey.compute.threads import run_each

_SAMPLED_POINTS = 32
_SMALL_CELL = 1 << 12  # Fewer points than this do not repay a thread.
_MOST_TASKS = 16


def kd_order(points: Floats, n_jobs: int | None) -> tuple[Ints, Ints]:
    """Return the order, and the column that each inner node splits.

    Node 1 is the root, and node i has children 2i and 2i + 1. The leaves are a power of two in
    number and hold a tile each, filled from the left, so the last ones may be empty.
    """
    n_leaves = 1 << ((len(points) - 1) // WIDTH).bit_length()
    order, axes = np.arange(len(points), dtype=np.int32), np.zeros(n_leaves, np.int32)
    split = partial(_split_cell, for_kernels(points), order, np.empty(len(points)), axes)
    first, span = 1, n_leaves * WIDTH
    while span > _SMALL_CELL and first < _MOST_TASKS:
        run_each(partial(split, span, span // 2), range(first, 2 * first), n_jobs)
        first, span = 2 * first, span // 2
    run_each(partial(split, span, WIDTH), range(first, 2 * first), n_jobs)
    return order, axes


@kernel
def _split_cell(
    points: Floats, order: Ints, keys: Floats, axes: Ints, span: int, final_span: int, top: int
) -> None:
    """Halve node `top`, which has room for `span` points, until its parts have `final_span`."""
    n_slots, n_nodes = len(axes) * WIDTH, 1
    while span > final_span:
        for node in range(top * n_nodes, (top + 1) * n_nodes):
            start = node * span - n_slots
            middle, stop = start + span // 2, min(start + span, len(points))
            if middle < stop:
                axis = axes[node] = _widest_column(points, order, start, stop)
                for i in range(start, stop):
                    keys[unsigned(i)] = points[unsigned(order[unsigned(i)]), unsigned(axis)]
                _select(keys, order, start, middle, stop)
        n_nodes, span = 2 * n_nodes, span // 2


@helper
def _widest_column(points: Floats, order: Ints, start: int, stop: int) -> int:
    """Return the column in which a sample of the cell's points varies most."""
    widest, most, stride = 0, 0.0, (stop - start) // _SAMPLED_POINTS
    for j in range(points.shape[1]):
        origin, summed, squares = points[order[start], j], 0.0, 0.0
        for i in range(_SAMPLED_POINTS):
            offset = points[unsigned(order[unsigned(start + i * stride)]), j] - origin
            summed += offset
            squares += offset * offset
        spread = squares - summed * summed / _SAMPLED_POINTS
        if spread > most:
            widest, most = j, spread
    return widest


@helper
def _select(keys: Floats, order: Ints, start: int, middle: int, stop: int) -> None:
    """Quickselect: leave no key before `middle` above any key from there on."""
    draw = start
    while start < middle < stop:
        # Scattered probes keep sorted or patterned keys from giving poor pivots.
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
        third = (stop - start) // 3
        probe = start + ((draw * (stop - start - 2 * third)) >> 31)
        a, b, c = keys[probe], keys[probe + third], keys[probe + 2 * third]
        pivot = max(min(a, b), min(max(a, b), c))
        border = _partition(keys, order, start, stop, pivot, False)
        if border == start:  # The pivot is the least key: set all of its copies aside at once.
            start = _partition(keys, order, start, stop, pivot, True)
        elif border <= middle:
            start = border
        else:
            stop = border


@helper
def _partition(keys: Floats, order: Ints, start: int, stop: int, pivot: float, ties: bool) -> int:
    """Move keys below the pivot, and perhaps its ties, to the front, with no branch to guess."""
    border = unsigned(start)
    for position in range(start, stop):
        i = unsigned(position)
        key, point = keys[i], order[i]
        keys[i], order[i] = keys[border], order[border]
        keys[border], order[border] = key, point
        border += unsigned(key <= pivot if ties else key < pivot)
    return int(np.intp(border))
