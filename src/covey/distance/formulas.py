"""Every distance, written once: from one row to the `WIDTH` rows of a tile.

A formula is a named tuple of settings. Numba picks its code by the tuple's type, so a kernel that
calls `distances_to` serves every metric, yet compiles only the formula in use and can be cached.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from numba.extending import overload

from covey.arrays import Floats, Ints
from covey.compute.jit import HELPER_OPTIONS, helper, unsigned
from covey.compute.lanes import (
    WIDTH,
    Lanes,
    absolute,
    fma,
    full,
    load,
    maximum,
    minimum,
    positions,
    sqrt,
    where,
)
from covey.compute.tiles import squared_distances

SQUARE, ABSOLUTE, MISMATCH, PRESENCE, CANBERRA = range(5)
"""The terms of a `Sum`. The last two leave a column out where both values are 0."""

WIDE_COLUMNS = 64
"""Above this many columns, loading a tile takes longer than the arithmetic on it."""

ROWS_AHEAD = 4
"""The rows that `distances_in_turn` may measure at once, so that they share each load."""

# The weight of a column left out for being 0 in both rows. It changes no sum, but it puts rows
# that have nothing else in common at distance 0, rather than 0 / 0.
_TRACE = 1e-200
_ROUNDING = 1e-13


class Squares(NamedTuple):
    """`Sum` of unweighted squares without blanks. It gives the same bits, faster."""

    root: bool


class WideSquares(NamedTuple):
    """`Squares` of many columns, for which `distances_in_turn` measures several rows at once."""

    root: bool


class Sum(NamedTuple):
    """A sum of one term for each column, times that column's factor.

    Unless `full_weight` is 0, the sum is multiplied by it and divided by the weight of the columns
    used. `skips` says whether any column may have to be left out.
    """

    terms: Ints
    factors: Floats
    weights: Floats
    full_weight: float
    root: bool
    skips: bool
    undefined: float


class Largest(NamedTuple):
    """Chebyshev's distance."""

    weights: Floats
    undefined: float


class Power(NamedTuple):
    """Minkowski's distance."""

    weights: Floats
    power: float
    undefined: float


class Angle(NamedTuple):
    """One minus the cosine, or the correlation if `centered`."""

    weights: Floats
    centered: bool
    undefined: float


class Lookup(NamedTuple):
    """Distances read from table[row, lane]. Each point is one number: its position."""

    table: Floats


Formula: TypeAlias = Squares | WideSquares | Sum | Largest | Power | Angle | Lookup


def turned(formula: Formula) -> Formula:
    """Return the formula for a kernel that measures from its tile to its rows."""
    return Lookup(formula.table.T) if isinstance(formula, Lookup) else formula


@helper
def distances_to(formula: Formula, tiles: Floats, t: int, rows: Floats, i: int) -> Lanes:
    """Return the distances from rows[i] to the rows of tiles[t], which is columns by `WIDTH`."""
    return _measure(formula, tiles, t, rows, i)


@helper
def distances_in_turn(
    formula: Formula, tiles: Floats, t: int, rows: Floats, i: int, ahead: Floats
) -> Lanes:
    """Do the same for a caller that takes rows 0, 1, 2 and so on against one tile.

    `ahead` is `ROWS_AHEAD` by `WIDTH`, and holds what has been measured for the next calls.
    """
    return _measure_in_turn(formula, tiles, t, rows, i, ahead)


def _squares(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    total = full(0, tiles)
    for j in range(rows.shape[1]):
        difference = load(tiles, (t, j, 0)) - rows[unsigned(i), j]
        total = fma(difference, difference, total)
    return sqrt(total) if formula.root else total


def _squares_ahead(formula: Any, tiles: Any, t: Any, rows: Any, i: Any, ahead: Any) -> Lanes:
    if i % ROWS_AHEAD == 0:
        squared_distances(tiles[t], rows[i : i + ROWS_AHEAD], False, ahead)
    total = load(ahead, (i % ROWS_AHEAD, 0))
    return sqrt(total) if formula.root else total


def _lookup_ahead(formula: Any, tiles: Any, t: Any, rows: Any, i: Any, ahead: Any) -> Lanes:
    if i % ROWS_AHEAD == 0:
        for step in range(min(ROWS_AHEAD, len(rows) - i)):
            row = unsigned(rows[i + step, 0])
            for lane in range(WIDTH):
                ahead[step, lane] = formula.table[row, unsigned(tiles[t, 0, lane])]
    return load(ahead, (i % ROWS_AHEAD, 0))


def _one_by_one(formula: Any, tiles: Any, t: Any, rows: Any, i: Any, ahead: Any) -> Lanes:
    return _measure(formula, tiles, t, rows, i)


def _sum(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    total = used = full(0, tiles)
    for j in range(rows.shape[1]):
        a, b, term = load(tiles, (t, j, 0)), rows[unsigned(i), j], formula.terms[j]
        gap = size = absolute(a - b)
        factor, weight = full(formula.factors[j], a), full(formula.weights[j], a)
        if term == SQUARE:
            factor *= gap
        elif term == MISMATCH:
            size = where(gap > 0, 1, gap)
        elif term != ABSOLUTE:
            span = absolute(a) + abs(b)
            weight = where(span == 0, _TRACE, weight)
            # PRESENCE sees only zeros and ones, for which this is their mismatch.
            size = where(span == 0, 0, gap / span)
        if formula.skips:
            total = where(gap == gap, fma(size, factor, total), total)
            used = where(gap == gap, used + weight, used)
        else:
            total, used = fma(size, factor, total), used + weight
    if formula.full_weight:
        total /= used / formula.full_weight
    if formula.root:
        total = sqrt(total)
    return where(total == total, total, formula.undefined)


def _largest(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    most = full(-1, tiles)
    for j in range(rows.shape[1]):
        most = maximum(most, absolute(load(tiles, (t, j, 0)) - rows[i, j]) * formula.weights[j])
    return where(most < 0, formula.undefined, most)


def _power(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    result = full(formula.undefined, tiles)
    for lane in range(WIDTH):
        most = total = used = full_weight = 0.0
        for j in range(rows.shape[1]):
            gap = abs(tiles[t, j, lane] - rows[i, j])
            most = gap if gap > most else most
        for j in range(rows.shape[1]):
            gap, weight = abs(tiles[t, j, lane] - rows[i, j]), formula.weights[j]
            full_weight += weight
            used += weight if gap == gap else 0.0
            if gap > 0:  # As a share of the largest gap, no power overflows.
                total += weight * (gap / most) ** formula.power
        if used:
            distance = most * (total * (full_weight / used)) ** (1 / formula.power)
            result = where(positions(tiles) == lane, distance, result)
    return result


def _angle(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    used = sum_a = sum_b = aa = bb = ab = full(0, tiles)
    for j in range(rows.shape[1]):
        a = load(tiles, (t, j, 0))
        b = full(rows[i, j], a)
        both = (a == a) & (b == b)
        a, b, weight = where(both, a, 0), where(both, b, 0), formula.weights[j]
        used = where(both, used + weight, used)
        sum_a, sum_b = fma(a, weight, sum_a), fma(b, weight, sum_b)
        aa, bb, ab = fma(a * a, weight, aa), fma(b * b, weight, bb), fma(a * b, weight, ab)
    noise_a, noise_b = aa * _ROUNDING, bb * _ROUNDING
    if formula.centered:
        aa, bb = aa - sum_a * sum_a / used, bb - sum_b * sum_b / used
        ab -= sum_a * sum_b / used
    distance = minimum(maximum(1 - ab / sqrt(aa * bb), 0), 2)
    # A row with no direction is unrelated to every row, except another like it.
    distance = where((aa <= noise_a) | (bb <= noise_b), 1, distance)
    distance = where((aa <= noise_a) & (bb <= noise_b), 0, distance)
    return where(used > 0, distance, formula.undefined)


def _lookup(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    result, row = full(0, tiles), unsigned(rows[i, 0])
    for lane in range(WIDTH):
        distance = formula.table[row, unsigned(tiles[t, 0, lane])]
        result = where(positions(tiles) == lane, distance, result)
    return result


_CODE: dict[type, Callable[..., Lanes]] = {
    Squares: _squares,
    WideSquares: _squares,
    Sum: _sum,
    Largest: _largest,
    Power: _power,
    Angle: _angle,
    Lookup: _lookup,
}
_CODE_AHEAD = {WideSquares: _squares_ahead, Lookup: _lookup_ahead}


def _measure(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    """Stand for the formula's code, which `_choose_code` supplies while a kernel compiles."""


def _measure_in_turn(formula: Any, tiles: Any, t: Any, rows: Any, i: Any, ahead: Any) -> Lanes:
    """Stand likewise for the code that `_choose_code_in_turn` supplies."""


@overload(_measure, jit_options=HELPER_OPTIONS)
def _choose_code(formula: Any, tiles: Any, t: Any, rows: Any, i: Any) -> Lanes:
    return _CODE[formula.instance_class]


@overload(_measure_in_turn, jit_options=HELPER_OPTIONS)
def _choose_code_in_turn(formula: Any, tiles: Any, t: Any, rows: Any, i: Any, ahead: Any) -> Lanes:
    return _CODE_AHEAD.get(formula.instance_class, _one_by_one)
