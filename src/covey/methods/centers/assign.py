"""The assignment pass: each row joins its nearest centre, and the clusters' totals follow.

Hamerly's bounds (2010, doi:10.1137/1.9781611972801.12) skip rows that cannot have changed
cluster. They are kept as one number a row: how far the centres may travel before it needs another
look. The result is exactly that of measuring every row.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import WIDTH, bits, cast_like, first_lane, load, sqrt, store
from covey.compute.rows import Block, LocalRows, Rows
from covey.compute.tiles import aligned_empty, fetch_rows, gather_tile, nearest_two
from covey.methods.centers.space import Space, row_cost, tile_costs
from covey.methods.centers.totals import Totals, add_row, recenter
from covey.methods.centers.wide import (
    WideBounds,
    confirmed_slack,
    costs_to_bounds,
    record_move,
    wide_bounds,
)

# A centre that leaps this many times its remaining distance from the origin has lost a far row,
# whose rounding would linger in the sums. They then start again from zero.
_LEAP = 1000
_DENSE_SHARE = 0.45
_AHEAD, _WIDE_AHEAD = 2 * WIDTH, 4  # How many rows ahead to fetch.
_EPSILON = {4: float(np.finfo(np.float32).eps), 8: float(np.finfo(np.float64).eps)}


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


def run_ahead(
    rows: Rows, centers: Floats, space: Space, most_moves: int, least_shift: float
) -> tuple[Totals, int]:
    """Like `assign`, but on a small table first make up to `most_moves` of Lloyd's moves.

    There a pass is quicker than a call from Python. The moves change `centers` in place, and stop
    before one that would shift them by `least_shift` or less, or leave a cluster empty.
    """
    if isinstance(rows, LocalRows) and len(rows.blocks) == 1:
        return _pass_over(rows.blocks[0], centers, space, most_moves, least_shift)
    return assign(rows, centers, space), 0


def _assign_step(block: Block, centers: Floats, space: Space) -> Totals:
    return _pass_over(block, centers, space, 0, 0.0)[0]


def _labels_step(block: Block, centers: Floats, space: Space) -> tuple[Ints]:
    _assign_step(block, centers, space)
    return (block.memo["assign"][1].labels,)


def _pass_over(
    block: Block, centers: Floats, space: Space, most_moves: int, least_shift: float
) -> tuple[Totals, int]:
    known_space, bounds, wide, totals = block.memo.get("assign", (None,) * 4)
    if known_space is not space or len(bounds.centers) != len(centers):
        bounds, totals = _no_bounds(block.values, centers), Totals.zeros(len(centers), space)
        wide = wide_bounds(block.values, len(centers), space)
        block.memo["assign"] = space, bounds, wide, totals
    margin = (centers.shape[1] + 8) * _EPSILON[centers.itemsize]
    state, limits = (bounds, wide, totals), (most_moves, float(least_shift))
    return totals, _passes(block.values, block.weights, centers, space, *state, margin, *limits)


def _no_bounds(values: Floats, centers: Floats) -> Bounds:
    n_rows, n_columns = values.shape
    return Bounds(
        labels=np.full(n_rows, -1, np.int32),
        limits=np.empty(n_rows, values.dtype),
        travel=np.zeros(len(centers)),
        centers=centers.copy(),
        doubtful=np.empty(n_rows, np.uint32),
        scratch=aligned_empty((n_columns + len(centers) + 2, WIDTH), values.dtype),
    )


@kernel
def _passes(
    values: Floats,
    weights: Floats,
    centers: Floats,
    space: Space,
    bounds: Bounds,
    wide: WideBounds | None,
    totals: Totals,
    margin: float,
    most_moves: int,
    least_shift: float,
) -> int:
    n_moves = 0
    while True:
        _assign_block(values, weights, centers, space, bounds, wide, totals, margin)
        if n_moves == most_moves or not _move_on(
            centers, bounds.centers, totals, space, least_shift
        ):
            return n_moves
        n_moves += 1


@helper
def _move_on(
    centers: Floats, before: Floats, totals: Totals, space: Space, least_shift: float
) -> bool:
    """Move the centres, or put them back and return False if Python must see this move."""
    shift, occupied = 0.0, True
    for c in range(len(centers)):
        occupied &= recenter(centers, unsigned(c), totals, space)
        for j in range(centers.shape[1]):
            gap = np.float64(centers[c, j]) - before[c, j]
            shift += gap * gap
    if occupied and shift > least_shift:
        return True
    for c in range(len(centers)):
        for j in range(centers.shape[1]):
            centers[c, j] = before[c, j]
    return False


@helper
def _assign_block(
    values: Floats,
    weights: Floats,
    centers: Floats,
    space: Space,
    bounds: Bounds,
    wide: WideBounds | None,
    totals: Totals,
    margin: float,
) -> None:
    """Update the bounds and totals. `margin` is the relative rounding error of a distance."""
    restart = _record_travel(centers, space, bounds, wide, margin) or bounds.labels[0] < 0
    n_doubtful = len(values) if restart else _list_doubtful(bounds)
    # Rows in a run are measured so much faster that it pays to take the safe ones along.
    in_order = restart or (wide is None and n_doubtful > _DENSE_SHARE * len(values))
    if restart:
        _clear(totals)
    if in_order:
        n_doubtful = _list_all(bounds)
    elif wide is not None:
        n_doubtful = _drop_confirmed(values, space, bounds, wide, n_doubtful, margin)
    n_columns = values.shape[1]
    tile, costs = bounds.scratch[:n_columns], bounds.scratch[n_columns:-2]
    found = bounds.scratch[-2:]
    for start in range(0, n_doubtful, WIDTH):
        count = min(WIDTH, n_doubtful - start)
        gather_tile(tile, values, bounds.doubtful, start, count)
        if in_order:
            fetch_rows(values, start + _AHEAD, WIDTH)
        simple = tile_costs(tile, centers, space, costs)
        nearest, least, next_least = nearest_two(costs)
        slack = sqrt(next_least) * (1 - margin) - sqrt(least) * (1 + margin)
        store(found, (0, 0), nearest)
        if wide is not None:
            costs_to_bounds(wide, costs, margin)
            for lane in range(count):
                for c in range(len(centers)):
                    wide.lower[bounds.doubtful[start + lane], c] = costs[c, lane]
        if in_order and count == WIDTH:
            store(bounds.limits, start, slack)
            moved = bits(cast_like(load(bounds.labels, start), nearest) != nearest)
        else:
            store(found, (1, 0), slack)
            moved = _set_limits(values, bounds, found, start, n_doubtful, margin)
        moved = (1 << count) - 1 if restart else moved
        while moved:
            lane = first_lane(moved)
            moved &= moved - 1
            row, label = bounds.doubtful[start + lane], unsigned(found[0, lane])
            if not restart:
                left = unsigned(bounds.labels[row])
                add_row(totals, left, values, row, -weights[row], space, simple)
            add_row(totals, label, values, row, weights[row], space, simple)
            bounds.labels[row] = label


@helper
def _set_limits(
    values: Floats, bounds: Bounds, found: Floats, start: int, n_doubtful: int, margin: float
) -> int:
    """Give a tile's scattered rows their limits; return a bit for each that changes cluster."""
    moved = 0
    for lane in range(min(WIDTH, n_doubtful - start)):
        ahead = bounds.doubtful[unsigned(min(start + lane + _AHEAD, n_doubtful - 1))]
        fetch_rows(values, ahead, 1)
        row, label = bounds.doubtful[unsigned(start + lane)], unsigned(found[0, lane])
        bounds.limits[row] = found[1, lane] + bounds.travel[label] * (1 - margin)
        moved |= (label != unsigned(bounds.labels[row])) << lane
    return moved


@helper
def _record_travel(
    centers: Floats, space: Space, bounds: Bounds, wide: WideBounds | None, margin: float
) -> bool:
    """Note how far the centres have moved since the last pass; return whether any leapt."""
    fastest, farthest, next_farthest = 0, 0.0, 0.0
    for c in range(len(centers)):
        moved = np.sqrt(row_cost(bounds.centers, c, centers, c, space)) * (1 + margin)
        bounds.travel[c] += moved
        if wide is not None:
            record_move(wide, centers, c, moved, space)
        if moved > farthest:
            fastest, farthest, next_farthest = c, moved, farthest
        elif moved > next_farthest:
            next_farthest = moved
    leapt = False
    for c in range(len(centers)):
        bounds.travel[c] += next_farthest if c == fastest else farthest
        step = remaining = 0.0
        for j in range(centers.shape[1]):
            step += abs(centers[c, j] - bounds.centers[c, j])
            remaining += abs(centers[c, j] - space.origin[j])
            bounds.centers[c, j] = centers[c, j]
        leapt |= step > _LEAP * remaining
    return leapt


@helper
def _list_doubtful(bounds: Bounds) -> int:
    count = 0
    for row in range(len(bounds.labels)):  # No branch: which rows are in doubt is unpredictable.
        bounds.doubtful[unsigned(count)] = row
        count += not bounds.travel[unsigned(bounds.labels[row])] < bounds.limits[row]
    return count


@helper
def _drop_confirmed(
    values: Floats, space: Space, bounds: Bounds, wide: WideBounds, count: int, margin: float
) -> int:
    """Shorten the list of doubtful rows to those that the tighter bounds cannot vouch for."""
    kept = 0
    for i in range(count):
        ahead = bounds.doubtful[min(i + _WIDE_AHEAD, count - 1)]
        fetch_rows(values, ahead, 1)
        fetch_rows(wide.lower, ahead, 1)
        row = bounds.doubtful[i]
        label = bounds.labels[row]
        slack = confirmed_slack(wide, values, row, label, space)
        bounds.limits[row] = (slack + bounds.travel[label]) * (1 - margin)
        bounds.doubtful[kept] = row
        kept += not slack > 0
    return kept


@helper
def _list_all(bounds: Bounds) -> int:
    """Put every row in doubt. All limits will be new, so travel starts again from zero."""
    for row in range(len(bounds.labels)):
        bounds.doubtful[row] = row
    for c in range(len(bounds.travel)):
        bounds.travel[c] = 0
    return len(bounds.labels)


@helper
def _clear(totals: Totals) -> None:
    for c in range(len(totals.sums)):
        for slot in range(totals.sums.shape[1]):
            totals.sums[c, slot] = 0
        for j in range(totals.mass.shape[1]):
            totals.mass[c, j] = totals.counts[c, j] = 0
