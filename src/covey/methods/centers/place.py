"""Passes that measure every row against every centre, and remember nothing."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import WIDTH, Lanes, bits, load, store, where
from covey.compute.rows import Arrays, Block, Rows
from covey.compute.tiles import aligned_empty, fill_tile, nearest_two
from covey.methods.centers.space import Space, tile_costs

# A row's results, the most often wanted first. Its cost at each centre follows them.
_LABEL, _COST, _NEXT_COST, _NEXT_LABEL, _N_FIELDS = range(5)
_NO_SUMS = np.empty((0, 0))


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


def labels_and_errors(rows: Rows, centers: Floats, space: Space) -> tuple[Ints, Errors]:
    (labels,), sums = rows.per_row_and_sums(_labels_and_errors_step, centers, space)
    return labels, Errors(*sums)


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
    labels, costs, next_costs, next_labels = _place(block, centers, space, n_kept=_N_FIELDS)
    return Nearest(labels.astype(np.int32), next_labels.astype(np.int32), costs, next_costs)


def labels_step(block: Block, centers: Floats, space: Space, numbers: Ints) -> tuple[Ints]:
    """Return numbers[c] for each row's nearest centre c; the last number is for a blank row."""
    return (numbers.take(_place(block, centers, space, n_kept=1)[_LABEL].astype(np.intp)),)


def costs_by_center(block: Block, centers: Floats, space: Space) -> Floats:
    """Return one block's costs, centres by rows."""
    return _place(block, centers, space, n_kept=_N_FIELDS + len(centers))[_N_FIELDS:]


def _errors_step(block: Block, centers: Floats, space: Space) -> Arrays:
    sums = np.zeros((len(Errors._fields), len(centers)))
    _place(block, centers, space, n_kept=0, sums=sums)
    return tuple(sums)


def _labels_and_errors_step(block: Block, centers: Floats, space: Space) -> tuple[Arrays, Arrays]:
    sums = np.zeros((len(Errors._fields), len(centers)))
    (labels,) = _place(block, centers, space, n_kept=1, sums=sums)
    return (labels.astype(np.int32),), tuple(sums)


def _costs_step(block: Block, centers: Floats, space: Space) -> tuple[Floats]:
    return (np.ascontiguousarray(costs_by_center(block, centers, space).T),)


def _farthest_step(block: Block, centers: Floats, space: Space, count: int) -> tuple[Floats, ...]:
    costs = _place(block, centers, space, n_kept=2)[_COST]
    chosen = np.flatnonzero((costs > 0) & (block.weights > 0))
    if len(chosen) > count:
        chosen = np.sort(chosen[np.argpartition(costs[chosen], -count)[-count:]])
    return block.values[chosen], block.weights[chosen], costs[chosen]


def _place(
    block: Block, centers: Floats, space: Space, n_kept: int, sums: Floats = _NO_SUMS
) -> Floats:
    """Return the first `n_kept` results, each with an entry a row; add `Errors` to any `sums`."""
    n_rows, n_columns = block.values.shape
    kept = np.empty((n_kept, -(-n_rows // WIDTH) * WIDTH), block.values.dtype)
    scratch = aligned_empty((n_columns + _N_FIELDS + len(centers), WIDTH), block.values.dtype)
    _place_block(block.values, block.weights, centers, space, scratch, kept, sums)
    return kept[:, :n_rows]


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
    costs = found[_N_FIELDS:]
    for start in range(0, len(values), WIDTH):
        count = min(WIDTH, len(values) - start)
        fill_tile(tile, values, start, count)
        tile_costs(tile, centers, space, costs)
        label, least, next_least = nearest_two(costs)
        store(found, (_LABEL, 0), label)
        store(found, (_COST, 0), least)
        store(found, (_NEXT_COST, 0), next_least)
        if len(kept) > _NEXT_LABEL:
            store(found, (_NEXT_LABEL, 0), _runner_up(costs, label, next_least))
        _clear_blank_rows(tile, found)
        for lane in range(count if len(sums) else 0):
            weight, cost = weights[unsigned(start + lane)], found[_COST, lane]
            if weight > 0 and found[_LABEL, lane] >= 0:
                c = unsigned(np.int32(found[_LABEL, lane]))
                sums[0, c] += weight
                sums[1, c] += weight * cost
                sums[2, c] += weight * (found[_NEXT_COST, lane] - cost)
        for field in range(len(kept)):
            store(kept, (field, start), load(found, (field, 0)))


@helper
def _runner_up(costs: Floats, label: Lanes, next_least: Lanes) -> Lanes:
    """Return the first other centre at `next_least`, or `label` if there is no other."""
    found = label
    for c in range(len(costs) - 1, -1, -1):
        found = where((load(costs, (c, 0)) == next_least) & (label != c), c, found)
    return found


@helper
def _clear_blank_rows(tile: Floats, found: Floats) -> None:
    blank = load(tile, (0, 0)) != load(tile, (0, 0))
    for j in range(1, len(tile) if bits(blank) else 0):
        blank = blank & (load(tile, (j, 0)) != load(tile, (j, 0)))
    for field in range(len(found) if bits(blank) else 0):
        cleared = -1.0 if field in (_LABEL, _NEXT_LABEL) else np.nan
        store(found, (field, 0), where(blank, cleared, load(found, (field, 0))))
