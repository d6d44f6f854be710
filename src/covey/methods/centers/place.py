"""Passes that measure every row against every centre, and remember nothing."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import WIDTH, load, store, where
from covey.compute.rows import Block, Rows
from covey.compute.tiles import aligned_empty, fill_tile, nearest_two
from covey.methods.centers.space import Space, tile_costs


class Nearest(NamedTuple):
    """Each row's two nearest centres and its costs there. An all-blank row gets -1 and NaN."""

    labels: Ints
    next_labels: Ints
    costs: Floats
    next_costs: Floats


class Errors(NamedTuple):
    """By cluster: its weight, its error, and what the error would gain if its centre went."""

    sizes: Floats
    within: Floats
    utility: Floats


def nearest(rows: Rows, centers: Floats, space: Space) -> Nearest:
    return Nearest(*rows.per_row(nearest_step, centers, space))


def errors(rows: Rows, centers: Floats, space: Space) -> Errors:
    return Errors(*rows.add_up(_errors_step, centers, space))


def all_costs(rows: Rows, centers: Floats, space: Space) -> Floats:
    """Return the costs of every row at every centre, rows by centres."""
    return rows.per_row(_costs_step, centers, space)[0]


def farthest(
    rows: Rows, centers: Floats, space: Space, count: int
) -> tuple[Floats, Floats, Floats]:
    """Return the values, weights and costs of the `count` rows farthest from any centre."""
    parts = zip(*rows.map_blocks(_farthest_step, centers, space, count), strict=True)
    values, weights, costs = map(np.concatenate, parts)
    chosen = np.argsort(-costs, kind="stable")[:count]
    return values[chosen], weights[chosen], costs[chosen]


def nearest_step(block: Block, centers: Floats, space: Space) -> Nearest:
    found = _place(block, centers, space, n_kept=4)
    return Nearest(found[0].astype(np.int32), found[1].astype(np.int32), found[2], found[3])


def labels_step(block: Block, centers: Floats, space: Space, numbers: Ints) -> tuple[Ints]:
    """Return numbers[c] for each row's nearest centre c; the last number is for a blank row."""
    return (numbers.take(_place(block, centers, space, n_kept=1)[0].astype(np.intp)),)


def costs_by_center(block: Block, centers: Floats, space: Space) -> Floats:
    """Return one block's costs, centres by rows."""
    return _place(block, centers, space, n_kept=4 + len(centers))[4:]


def _errors_step(block: Block, centers: Floats, space: Space) -> tuple[Floats, ...]:
    return tuple(_place(block, centers, space, n_kept=0))


def _costs_step(block: Block, centers: Floats, space: Space) -> tuple[Floats]:
    return (np.ascontiguousarray(costs_by_center(block, centers, space).T),)


def _farthest_step(block: Block, centers: Floats, space: Space, count: int) -> tuple[Floats, ...]:
    costs = _place(block, centers, space, n_kept=3)[2]
    chosen = np.flatnonzero((costs > 0) & (block.weights > 0))
    if len(chosen) > count:
        chosen = np.sort(chosen[np.argpartition(costs[chosen], -count)[-count:]])
    return block.values[chosen], block.weights[chosen], costs[chosen]


def _place(block: Block, centers: Floats, space: Space, n_kept: int) -> Floats:
    """Return the first `n_kept` of: the four fields of `Nearest`, then each centre's costs.

    With none of them, return instead the three fields of `Errors`.
    """
    n_rows, n_columns = block.values.shape
    kept = np.empty((n_kept, -(-n_rows // WIDTH) * WIDTH), block.values.dtype)
    sums = np.zeros((3, len(centers)))
    scratch = aligned_empty((n_columns + 4 + len(centers), WIDTH), block.values.dtype)
    _place_block(block.values, block.weights, centers, space, scratch, kept, sums)
    return kept[:, :n_rows] if n_kept else sums


@kernel
def _place_block(
    values: Floats,
    weights: Floats,
    centers: Floats,
    space: Space,
    scratch: Floats,
    kept: Floats,
    sums: Floats,
) -> None:
    tile, found = scratch[: values.shape[1]], scratch[values.shape[1] :]
    costs = found[4:]
    for start in range(0, len(values), WIDTH):
        count = min(WIDTH, len(values) - start)
        fill_tile(tile, values, start, count)
        tile_costs(tile, centers, space, costs)
        label, least, next_least = nearest_two(costs)
        next_label = label
        if len(kept) > 1:
            for c in range(len(centers) - 1, -1, -1):
                next_label = where(
                    (load(costs, (c, 0)) == next_least) & (label != c), c, next_label
                )
        store(found, (0, 0), label)
        store(found, (1, 0), next_label)
        store(found, (2, 0), least)
        store(found, (3, 0), next_least)
        for lane in range(count):
            if _is_blank(tile, lane):
                for field in range(len(found)):
                    found[field, lane] = -1 if field < 2 else np.nan
            elif len(kept) == 0 and weights[start + lane] > 0:
                c, weight = unsigned(found[0, lane]), weights[start + lane]
                sums[0, c] += weight
                sums[1, c] += weight * found[2, lane]
                sums[2, c] += weight * (found[3, lane] - found[2, lane])
        for field in range(len(kept)):
            store(kept, (field, start), load(found, (field, 0)))


@helper
def _is_blank(tile: Floats, lane: int) -> bool:
    j = 0
    while j < len(tile) and tile[j, lane] != tile[j, lane]:
        j += 1
    return j == len(tile)
