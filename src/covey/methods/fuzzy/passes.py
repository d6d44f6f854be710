"""One pass of fuzzy c-means: distances, memberships and weighted sums, a tile at a time."""

import math
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.jit import helper, kernel
from covey.compute.lanes import (
    PARTIALS,
    WIDTH,
    Lanes,
    add_partials,
    cast_like,
    full,
    load,
    minimum,
    store,
    total,
    where,
)
from covey.compute.power import power
from covey.compute.rows import Block, Rows
from covey.compute.tiles import aligned_empty, fill_tile, has_blanks, squared_distances, zero_blanks


class Step(NamedTuple):
    """The objective at some centres, the centres that follow, and the clusters' typical radius."""

    objective: float
    centers: Floats
    radius: float


def fuzzy_step(rows: Rows, centers: Floats, origin: Floats, m: float) -> Step:
    """Take one plain step. Sums are kept about `origin`, so that an offset costs no precision."""
    sums, mass, objective = rows.add_up(
        _sums_step, centers.astype(rows.dtype, copy=False), origin, m
    )
    present = mass[:, -1:] + mass[:, :-1]
    # A centre that no value pulls stays where it is.
    moved = np.divide(sums, present, out=centers - origin, where=present > 0) + origin
    return Step(objective, moved, math.sqrt(objective * len(origin) / present.sum()))


def memberships(rows: Rows, centers: Floats, m: float) -> Floats:
    return rows.per_row(_memberships_step, centers.astype(rows.dtype), m)[0]


def _sums_step(
    block: Block, centers: Floats, origin: Floats, m: float
) -> tuple[Floats, Floats, float]:
    if (sums := block.memo.get(key := f"fuzzy sums {len(centers)}")) is None:
        sums = block.memo[key] = aligned_empty((*centers.T.shape, PARTIALS), np.float64)
    sums.fill(0)
    mass = np.zeros((len(centers), centers.shape[1] + 1))
    scratch = _scratch(block, centers)
    objective = _sums_block(block.values, block.weights, centers, origin, m, *scratch, sums, mass)
    return np.einsum("jcl->cj", sums, order="C"), mass, objective


def _memberships_step(block: Block, centers: Floats, m: float) -> tuple[Floats]:
    shares = np.empty((len(block.values), len(centers)), centers.dtype)
    _memberships_block(block.values, centers, m, *_scratch(block, centers)[:3], shares)
    return (shares,)


def _scratch(block: Block, centers: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return room for a tile, its distances, its affinities and its weights."""
    key = f"fuzzy {len(centers)}"
    if key not in block.memo:
        heights = centers.shape[1], len(centers), len(centers), 1
        block.memo[key] = tuple(aligned_empty((height, WIDTH), centers.dtype) for height in heights)
    return block.memo[key]


@kernel
def _sums_block(
    values: Floats,
    weights: Floats,
    centers: Floats,
    origin: Floats,
    m: float,
    tile: Floats,
    distances: Floats,
    pulls: Floats,
    tile_weights: Floats,
    sums: Floats,
    mass: Floats,
) -> float:
    """Add to `sums` and `mass`, and return the block's share of the objective.

    The last column of `mass` takes whole tiles without blanks, and column j the other tiles' rows
    that have a value at j.
    """
    objective = 0.0
    for start in range(0, len(values), WIDTH):
        count = min(WIDTH, len(values) - start)
        fill_tile(tile, values, start, count)
        blanks = has_blanks(tile)
        squared_distances(tile, centers, blanks, distances)
        least, affinity = _affinities(distances, m, pulls)
        if count == WIDTH:
            weight = cast_like(load(weights, start), tile)
        else:
            for lane in range(WIDTH):
                tile_weights[0, lane] = weights[start + lane] if lane < count else 0
            weight = load(tile_weights, (0, 0))
        share = 1 / affinity
        scale = weight * (share * share if m == 2 else power(share, m, _least_exponent(tile)))
        objective += total(scale * least * affinity)
        for c in range(len(centers)):  # A row pulls by u ** m = affinity * ratio * share ** m.
            store(pulls, (c, 0), load(pulls, (c, 0)) * load(distances, (c, 0)) * scale)
        _add_pulls(tile, blanks, origin, pulls, sums, mass)
    return objective


@kernel
def _memberships_block(
    values: Floats,
    centers: Floats,
    m: float,
    tile: Floats,
    distances: Floats,
    affinities: Floats,
    shares: Floats,
) -> None:
    for start in range(0, len(values), WIDTH):
        count = min(WIDTH, len(values) - start)
        fill_tile(tile, values, start, count)
        squared_distances(tile, centers, has_blanks(tile), distances)
        any_value = full(np.nan, tile)
        for j in range(len(tile)):
            any_value = where(load(tile, (j, 0)) == load(tile, (j, 0)), 1, any_value)
        share = any_value / _affinities(distances, m, affinities)[1]
        for c in range(len(centers)):
            store(affinities, (c, 0), load(affinities, (c, 0)) * share)
        for lane in range(count):
            for c in range(len(centers)):
                shares[start + lane, c] = affinities[c, lane]


@helper
def _affinities(distances: Floats, m: float, affinities: Floats) -> tuple[Lanes, Lanes]:
    """Write memberships that are yet to be divided by their sum; return least distance and sum.

    Each distance is replaced by least / distance, which is 1 for the nearest centre. So nothing
    overflows, and a row that lies on a centre belongs wholly to it.
    """
    least = load(distances, (0, 0))
    for c in range(1, len(distances)):
        least = minimum(least, load(distances, (c, 0)))
    summed = full(0, distances)
    for c in range(len(distances)):
        distance = load(distances, (c, 0))
        ratio = where(distance == least, 1, least / distance)
        affinity = ratio if m == 2 else power(ratio, 1 / (m - 1), _least_exponent(distances))
        store(distances, (c, 0), ratio)
        store(affinities, (c, 0), affinity)
        summed += affinity
    return least, summed


@helper
def _least_exponent(like: Floats) -> int:
    return -1000 if like.itemsize == 8 else -120


@helper
def _add_pulls(
    tile: Floats, blanks: bool, origin: Floats, pulls: Floats, sums: Floats, mass: Floats
) -> None:
    for j in range(len(tile)):
        column = load(tile, (j, 0)) - origin[j]
        if blanks:
            for c in range(len(pulls)):
                mass[c, j] += total(where(column == column, load(pulls, (c, 0)), 0))
            column = zero_blanks(column)
        for c in range(len(pulls)):
            add_partials(sums, (j, c, 0), load(pulls, (c, 0)) * column)
    for c in range(0 if blanks else len(pulls)):
        mass[c, len(tile)] += total(load(pulls, (c, 0)))
