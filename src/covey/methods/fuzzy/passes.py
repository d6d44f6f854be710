"""One pass of fuzzy c-means: distances, memberships and weighted sums, a tile at a time."""

import math
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.jit import helper, kernel, unsigned
from covey.compute.lanes import (
    PARTIALS,
    WIDTH,
    Lanes,
    add_products,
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
from covey.errors import CoveyError

_TOGETHER = 4  # Columns that share each load of a pull.


class Step(NamedTuple):
    """The objective at some centres, the centres that follow, and the clusters' typical radius."""

    objective: float
    centers: Floats
    radius: float


def fuzzy_step(rows: Rows, centers: Floats, origin: Floats, m: float) -> Step:
    """Take one plain step. Sums are kept about `origin`, so that an offset costs no precision."""
    at = centers.astype(rows.dtype, copy=False)
    pulled, objective = rows.add_up(_sums_step, at, origin, m)
    moved = centers.astype(np.float64)
    mean_mass = _move_centers(moved, pulled, origin)
    if mean_mass == 0 and math.isfinite(objective):
        raise CoveyError(f"m={m} is so large that no row pulls on any centre. Try 1.1 to 5.")
    return Step(objective, moved, math.sqrt(objective / (mean_mass or math.nan)))


def memberships(rows: Rows, centers: Floats, m: float) -> Floats:
    return rows.per_row(_memberships_step, centers.astype(rows.dtype), m)[0]


def _sums_step(block: Block, centers: Floats, origin: Floats, m: float) -> tuple[Floats, float]:
    pulled = np.zeros((2, *centers.shape))
    scratch = _scratch(block, centers)
    return pulled, _sums_block(block.values, block.weights, centers, origin, m, *scratch, pulled)


def _memberships_step(block: Block, centers: Floats, m: float) -> tuple[Floats]:
    shares = np.empty((len(block.values), len(centers)), centers.dtype)
    _memberships_block(block.values, centers, m, *_scratch(block, centers)[:3], shares)
    return (shares,)


def _scratch(block: Block, centers: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return room for a tile, its distances, its affinities, and unfinished sums."""
    k, n_columns = centers.shape
    scratch = block.memo.get("fuzzy")
    if scratch is None or len(scratch[1]) != k:
        padded = -(-n_columns // _TOGETHER) * _TOGETHER
        tile, *by_center = (aligned_empty((n, WIDTH), centers.dtype) for n in (padded, k, k))
        tile[n_columns:] = 0
        partials = aligned_empty((padded + 1, k, PARTIALS), np.float64)
        scratch = block.memo["fuzzy"] = tile, *by_center, partials
    return scratch


@kernel
def _sums_block(
    values: Floats,
    weights: Floats,
    centers: Floats,
    origin: Floats,
    m: float,
    padded_tile: Floats,
    distances: Floats,
    pulls: Floats,
    partials: Floats,
    pulled: Floats,
) -> float:
    """Write each centre's sums to pulled[0], and their weights to pulled[1]; return the objective.

    partials[j] gathers column j's sums, and partials[-1] the weights of the tiles without blanks.
    """
    tile, objective = padded_tile[: values.shape[1]], 0.0
    partials.fill(0)
    for start in range(0, len(values), WIDTH):
        count = min(WIDTH, len(values) - start)
        weight = _tile_weights(weights, start, count, tile)
        fill_tile(tile, values, start, count)
        blanks = has_blanks(tile)
        squared_distances(tile, centers, blanks, distances)
        least, affinity = _affinities(distances, m, pulls)
        share = 1 / affinity
        scale = weight * (share * share if m == 2 else power(share, m, _least_exponent(tile)))
        objective += total(scale * least * affinity)
        for c in range(len(centers)):  # A row pulls by u ** m = affinity * ratio * share ** m.
            pull = load(pulls, (c, 0)) * load(distances, (c, 0)) * scale
            store(pulls, (c, 0), pull)
            add_products(partials, (len(padded_tile), c, 0), pull, full(not blanks, pull))
        _prepare_columns(tile, blanks, origin, pulls, pulled[1])
        _add_pulls(padded_tile, pulls, partials)
    for c in range(len(centers)):
        for j in range(len(tile)):
            for part in range(PARTIALS):
                pulled[0, c, j] += partials[j, c, part]
                pulled[1, c, j] += partials[len(padded_tile), c, part]
    return objective


@kernel
def _move_centers(centers: Floats, pulled: Floats, origin: Floats) -> float:
    """Move each centre to its weighted mean, and return the total weight of an average column."""
    mass = 0.0
    for c in range(len(centers)):
        for j in range(len(origin)):
            mass += pulled[1, c, j]
            if pulled[1, c, j] > 0:  # A centre that no value pulls stays where it is.
                centers[c, j] = origin[j] + pulled[0, c, j] / pulled[1, c, j]
    return mass / len(origin)


@kernel
def _memberships_block(
    values: Floats,
    centers: Floats,
    m: float,
    padded_tile: Floats,
    distances: Floats,
    affinities: Floats,
    shares: Floats,
) -> None:
    tile = padded_tile[: values.shape[1]]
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
                shares[unsigned(start + lane), c] = affinities[c, lane]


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
def _tile_weights(weights: Floats, start: int, count: int, spare: Floats) -> Lanes:
    """Return a tile's weights, and 0 for its unused lanes. This may overwrite `spare`."""
    if count == WIDTH:
        return cast_like(load(weights, start), spare)
    for lane in range(WIDTH):
        spare[0, lane] = weights[start + lane] if lane < count else 0
    return load(spare, (0, 0))


@helper
def _prepare_columns(
    tile: Floats, blanks: bool, origin: Floats, pulls: Floats, mass: Floats
) -> None:
    """Put the tile about the origin. Blanks become 0, once `mass` has the pulls of the rest."""
    for j in range(len(tile)):
        column = load(tile, (j, 0)) - origin[j]
        for c in range(len(pulls) if blanks else 0):
            mass[c, j] += total(where(column == column, load(pulls, (c, 0)), 0))
        store(tile, (j, 0), zero_blanks(column))


@helper
def _add_pulls(tile: Floats, pulls: Floats, partials: Floats) -> None:
    for j in range(0, len(tile), _TOGETHER):
        first, second = load(tile, (j, 0)), load(tile, (j + 1, 0))
        third, fourth = load(tile, (j + 2, 0)), load(tile, (j + 3, 0))
        for c in range(len(pulls)):
            pull = load(pulls, (c, 0))
            add_products(partials, (j, c, 0), pull, first)
            add_products(partials, (j + 1, c, 0), pull, second)
            add_products(partials, (j + 2, c, 0), pull, third)
            add_products(partials, (j + 3, c, 0), pull, fourth)
