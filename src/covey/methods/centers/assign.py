"""The assignment pass: each row joins its nearest centre, and the clusters' totals follow.

Hamerly's bounds (2010, doi:10.1137/1.9781611972801.12) skip rows that cannot have changed
cluster. They are kept as one number a row: how far the centres may travel before it needs another
look. The result is exactly that of measuring every row.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel
from covey.compute.lanes import WIDTH, prefetch, sqrt, store
from covey.compute.rows import Block, Rows
from covey.compute.tiles import aligned_empty, gather_tile, nearest_two
from covey.methods.centers.space import Space, row_cost, tile_costs
from covey.methods.centers.totals import Totals, add_row

# When this share of a block is in doubt, its totals start again from zero. That costs little
# more, and sheds the rounding that a far row leaves behind when it changes cluster.
_RESTART_SHARE = 0.9
_VALUES_PER_CACHE_LINE = 8


class Bounds(NamedTuple):
    """What a block remembers from one pass to the next."""

    labels: Ints
    limits: Floats  # A row is safe while travel[its label] stays below its limit.
    travel: Floats  # By cluster: how far its centre, plus the fastest other one, has moved in all.
    centers: Floats  # Where the centres were.
    doubtful: Ints
    scratch: Floats  # A tile, then its costs, then two rows of results.


def assign(rows: Rows, centers: Floats, space: Space) -> Totals:
    """Return the totals of the clusters that `centers` attract."""
    return Totals(*rows.add_up(_assign_step, centers, space))


def assigned_labels(rows: Rows, centers: Floats, space: Space) -> Ints:
    """Return each row's nearest centre; straight after `assign`, this measures almost nothing."""
    return rows.per_row(_labels_step, centers, space)[0]


def _assign_step(block: Block, centers: Floats, space: Space) -> Totals:
    known_space, bounds, totals = block.memo.get("assign", (None, None, None))
    if known_space is not space or len(bounds.centers) != len(centers):
        bounds, totals = _no_bounds(block.values, centers), Totals.zeros(len(centers), space)
        block.memo["assign"] = space, bounds, totals
    margin = (centers.shape[1] + 8) * _EPSILON[centers.itemsize]
    _assign_block(block.values, block.weights, centers, space, bounds, totals, margin)
    return totals


_EPSILON = {4: float(np.finfo(np.float32).eps), 8: float(np.finfo(np.float64).eps)}


def _labels_step(block: Block, centers: Floats, space: Space) -> tuple[Ints]:
    _assign_step(block, centers, space)
    return (block.memo["assign"][1].labels,)


def _no_bounds(values: Floats, centers: Floats) -> Bounds:
    n_rows, n_columns = values.shape
    return Bounds(
        labels=np.zeros(n_rows, np.int32),
        limits=np.zeros(n_rows, values.dtype),
        travel=np.zeros(len(centers)),
        centers=centers.copy(),
        doubtful=np.empty(n_rows, np.uint32),
        scratch=aligned_empty((n_columns + len(centers) + 2, WIDTH), values.dtype),
    )


@kernel
def _assign_block(
    values: Floats,
    weights: Floats,
    centers: Floats,
    space: Space,
    bounds: Bounds,
    totals: Totals,
    margin: float,
) -> None:
    """Update the bounds and totals. `margin` is the relative rounding error of a distance."""
    _record_travel(centers, space, bounds, margin)
    n_doubtful = _list_doubtful(bounds)
    restart = n_doubtful > _RESTART_SHARE * len(values)
    if restart:
        n_doubtful = _restart(bounds, totals)
    n_columns = values.shape[1]
    tile, costs, found = (
        bounds.scratch[:n_columns],
        bounds.scratch[n_columns:-2],
        bounds.scratch[-2:],
    )
    for start in range(0, n_doubtful, WIDTH):
        count = min(WIDTH, n_doubtful - start)
        for ahead in range(start + count, min(start + 2 * WIDTH, n_doubtful)):
            for j in range(0, n_columns, _VALUES_PER_CACHE_LINE):
                prefetch(values, (bounds.doubtful[ahead], j))
            prefetch(values, (bounds.doubtful[ahead], n_columns - 1))
        gather_tile(tile, values, bounds.doubtful, start, count)
        tile_costs(tile, centers, space, costs)
        nearest, least, next_least = nearest_two(costs)
        store(found, (0, 0), nearest)
        store(found, (1, 0), sqrt(next_least) * (1 - margin) - sqrt(least) * (1 + margin))
        for lane in range(count):
            row, label = bounds.doubtful[start + lane], np.uint32(found[0, lane])
            bounds.limits[row] = found[1, lane] + bounds.travel[label] * (1 - margin)
            if restart or label != bounds.labels[row]:
                if not restart:
                    add_row(
                        totals, np.uint32(bounds.labels[row]), values, row, -weights[row], space
                    )
                add_row(totals, label, values, row, weights[row], space)
                bounds.labels[row] = label


@helper
def _record_travel(centers: Floats, space: Space, bounds: Bounds, margin: float) -> None:
    fastest, farthest, next_farthest = 0, 0.0, 0.0
    for c in range(len(centers)):
        moved = np.sqrt(row_cost(bounds.centers, c, centers, c, space)) * (1 + margin)
        bounds.travel[c] += moved
        if moved > farthest:
            fastest, farthest, next_farthest = c, moved, farthest
        elif moved > next_farthest:
            next_farthest = moved
    for c in range(len(centers)):
        bounds.travel[c] += next_farthest if c == fastest else farthest
        for j in range(centers.shape[1]):
            bounds.centers[c, j] = centers[c, j]


@helper
def _list_doubtful(bounds: Bounds) -> int:
    count = 0
    for row in range(len(bounds.labels)):  # No branch: which rows are in doubt is unpredictable.
        bounds.doubtful[np.uintp(count)] = row
        count += not bounds.travel[np.uint32(bounds.labels[row])] < bounds.limits[row]
    return count


@helper
def _restart(bounds: Bounds, totals: Totals) -> int:
    for row in range(len(bounds.labels)):
        bounds.doubtful[row] = row
    for c in range(len(bounds.travel)):
        bounds.travel[c] = 0
        for slot in range(totals.sums.shape[1]):
            totals.sums[c, slot] = 0
        for j in range(totals.mass.shape[1]):
            totals.mass[c, j] = totals.count[c, j] = 0
    return len(bounds.labels)
