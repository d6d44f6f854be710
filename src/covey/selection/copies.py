"""How much evidence each row is worth, given that a copied record tells nothing new."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.selection.columns import FEW_VALUES, count_values
from covey.table.matrix import Matrix

# A handful of rows, each seen this often, are the kinds of row that exist and not copies.
_HANDFUL = 20
_OFTEN = 10
_USUAL = 0.9  # The quantile of the rows' weights that still counts as ordinary.
_MOST_OBSERVATIONS = 2_000  # For a short table of counts, however large they are.


class Observations(NamedTuple):
    """Independent rows. Each is worth `mass` observations, and came from position `source`."""

    matrix: Matrix
    mass: Floats
    source: Ints


def each_row(matrix: Matrix, weights: Floats | None) -> Observations:
    """Take the rows as they are, for a fit that tests nothing."""
    mass = np.ones(len(matrix)) if weights is None else weights / weights.mean()
    return Observations(matrix, mass, np.arange(len(matrix)))


def observations(matrix: Matrix, weights: Floats | None) -> Observations:
    """Reduce rows of positive weight to the evidence that they hold.

    Where columns have so few values that rows coincide, every occurrence counts. Otherwise repeats
    and weights shape the table but add no observations: the total is Kish's effective size.
    """
    cells = np.ascontiguousarray(np.where(np.isnan(matrix.values), np.nan, matrix.values + 0.0))
    keys = cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    first, mass = first[order], np.bincount(inverse, weights)[order].astype(np.float64)
    counts = mass if (mass % 1 == 0).all() else np.bincount(inverse)[order]
    records = counts / np.gcd.reduce(counts.astype(np.int64))
    if len(first) <= _HANDFUL and counts.sum() >= _OFTEN * len(first):
        total = counts.sum()
    elif _rows_coincide(cells[first], records, matrix.is_category):
        total = records.sum()
    else:
        # One much-repeated row, such as all zeros, must not drown the evidence of the others.
        mass = np.minimum(mass, _OFTEN * np.quantile(mass, _USUAL, method="lower"))
        total = mass.sum() ** 2 / (mass**2).sum()
    mass *= min(total, max(len(matrix), _MOST_OBSERVATIONS)) / mass.sum()
    # Each occurrence becomes a row again, so that ties among them can be spread out.
    repeats = np.maximum(mass.round(6), 1).astype(np.intp)
    source = first.repeat(repeats)
    return Observations(matrix.take(source), (mass / repeats).repeat(repeats), source)


def one_of_each(matrix: Matrix, subjects: Ints) -> Observations:
    """Let each subject's first row stand for it, since its rows would form a clump of their own."""
    first = np.sort(np.unique(subjects, return_index=True)[1])
    seen = observations(matrix.take(first), None)
    return seen._replace(source=first[seen.source])


def _rows_coincide(distinct: Floats, counts: Floats, is_category: Bools) -> bool:
    """Tell whether equal rows are to be expected without any copying."""
    n_values = count_values(distinct).clip(min=1)
    if n_values[~is_category].max(initial=0) > FEW_VALUES:
        # A column of measurements seems to have few values when its rows are mostly copies.
        return bool(np.log(n_values).sum() < 2 * np.log(len(distinct) / 2))
    return bool(np.log(n_values).sum() < 2 * np.log(counts.sum()) or _near_misses(distinct, counts))


def _near_misses(distinct: Floats, counts: Floats) -> bool:
    """Tell whether most repeats are of rows that another row matches in all but one cell.

    The usual row of a tight group has such neighbours. A copy of a random row has none.
    """
    commonest = np.argsort(-counts, kind="stable")[:_HANDFUL]
    cells = np.nan_to_num(distinct, nan=np.inf)
    has_neighbor = [1 in (cells != row).sum(axis=1) for row in cells[commonest]]
    repeats = counts[commonest] - 1
    return bool(repeats @ has_neighbor > repeats.sum() / 2)
