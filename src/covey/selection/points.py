"""The scanned rows, in the form in which a density can be fitted to them.

Ties, blanks and bands make clumps that are not clusters, so all are smoothed away first.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.selection.axes import principal_axes
from covey.selection.columns import has_humps, spread_ties, without_imputed
from covey.selection.copies import Observations
from covey.selection.derived import find_bands
from covey.selection.levels import level_codes
from covey.selection.relevance import telling_categories

_MOST_DIMENSIONS = 16
_ROWS_PER_DIMENSION = 5
_FARTHEST = 1e4  # In typical spreads. Squares of anything farther would swamp the other rows.
_EMPHASIS = 3.0
_DONORS = 400
_NEAR = 0.03  # The share of the donors that count as similar to a row.
_MOST_SERVED, _DONORS_IN_BELL = 2, 20
_TIE_BREAK = 1e-9


class Points(NamedTuple):
    """Numbers with no ties or blanks, and related categories as codes from 1 (0 is a blank)."""

    numbers: Floats
    levels: Ints
    mass: Floats

    @property
    def is_empty(self) -> bool:
        return not (self.numbers.size or self.levels.size)

    def take(self, rows: Ints) -> "Points":
        return Points(self.numbers[rows], self.levels[rows], self.mass[rows])


def as_points(seen: Observations, rng: np.random.Generator) -> Points:
    """Make a point of each observation, leaving out the columns that cannot bear on clusters."""
    matrix = seen.matrix.select(np.flatnonzero(seen.matrix.column_weights > 0).tolist())
    telling = telling_categories(seen._replace(matrix=matrix))
    levels = np.zeros((len(matrix), len(telling)), dtype=np.intp)
    for j, cells in enumerate(matrix.values.T[telling]):
        levels[:, j] = level_codes(cells, seen.mass)
    plain = matrix.select(np.flatnonzero(~matrix.is_category).tolist()).euclidean()
    return Points(_smooth(plain.values.astype(np.float64), rng), levels, seen.mass)


def _smooth(values: Floats, rng: np.random.Generator) -> Floats:
    """Spread ties, fill blanks, and keep no more dimensions than a mixture can be fitted in."""
    values = values[:, np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)]
    if not values.size:
        return values
    given = values[:, ~find_bands(values)]
    values = np.column_stack([without_imputed(column) for column in given.T])
    is_all_piled = np.isnan(values).all(axis=1)  # Such rows are a group that sits in the middle.
    values[is_all_piled] = given[is_all_piled]
    values = np.column_stack([spread_ties(column, rng) for column in values.T.copy()])
    ordered, counts = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0)
    low, middle, high = np.take_along_axis(ordered, np.outer([1, 5, 9], counts) // 10, axis=0)
    reach = _FARTHEST * (high - low)
    values = _fill_blanks((values - middle).clip(-reach, reach) / (high - low).max(), rng)
    # Among many columns of equal variance, one with several humps would otherwise be lost.
    values[:, has_humps(values)] *= _EMPHASIS
    n_dimensions = np.clip(len(values) // _ROWS_PER_DIMENSION, 2, _MOST_DIMENSIONS)
    if values.shape[1] <= n_dimensions:
        return values
    return values @ principal_axes(values)[:, :n_dimensions]


def _fill_blanks(values: Floats, rng: np.random.Generator) -> Floats:
    """Fill each blank from a similar row that has the value. Means would pile up in a ridge."""
    blank = np.isnan(values)
    known, filled = np.where(blank, 0, values), values.copy()
    for j in np.flatnonzero(blank.any(axis=0)):
        takers = np.flatnonzero(blank[:, j])
        donors = rng.permutation(np.flatnonzero(~blank[:, j]))[:_DONORS]
        # A donor's own blanks count at the median, or rows with little to compare would seem close.
        distances = ~blank[takers] @ (known[donors] ** 2).T - 2 * known[takers] @ known[donors].T
        distances += _TIE_BREAK * rng.random(distances.shape)
        filled[takers, j] = _borrow(values[donors, j], distances, rng)
        filled[:, j] = spread_ties(filled[:, j], rng)
    return filled


def _borrow(offered: Floats, distances: Floats, rng: np.random.Generator) -> Floats:
    """Draw a value for each row of `distances` from one of the donors nearest to it.

    A donor that served many rows would become a clump, as where only one group was asked the
    question. Those rows draw from a bell fitted to their nearest donors instead.
    """
    n_near = max(int(_NEAR * len(offered)), 1)
    near = np.argpartition(distances, n_near - 1, axis=1)
    chosen = near[np.arange(len(near)), rng.integers(n_near, size=len(near))]
    borrowed, is_crowded = offered[chosen], np.bincount(chosen)[chosen] > _MOST_SERVED
    if is_crowded.any():
        n_near = min(_DONORS_IN_BELL, len(offered))
        some = offered[np.argpartition(distances[is_crowded], n_near - 1, axis=1)[:, :n_near]]
        borrowed[is_crowded] = rng.normal(some.mean(axis=1), some.std(axis=1))
    return borrowed
