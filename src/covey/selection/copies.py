"""How much evidence each row is worth, given that a copied record tells nothing new."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.selection.columns import FEW_VALUES
from covey.table.matrix import Matrix

# A handful of rows, each seen this often, are the kinds of row that exist and not copies.
_HANDFUL = 20
_OFTEN = 10
_MOST_OBSERVATIONS = 2_000  # For a short table of counts, however large they are.


class Observations(NamedTuple):
    """Independent rows. Each is worth `mass` observations, and came from position `source`."""

    matrix: Matrix
    mass: Floats
    source: Ints


def observations(matrix: Matrix, weights: Floats | None) -> Observations:
    """Reduce rows of positive weight to the evidence that they hold.

    Where columns have so few values that rows must coincide, every occurrence counts. Otherwise
    repeats and weights shape the table but add no observations: the total is Kish's effective size.
    """
    cells = np.ascontiguousarray(np.where(np.isnan(matrix.values), np.nan, matrix.values + 0.0))
    keys = cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    first, mass = first[order], np.bincount(inverse, weights)[order].astype(np.float64)
    counts = mass if (mass % 1 == 0).all() else np.bincount(inverse)[order]
    n_rows = counts.sum() / np.gcd.reduce(counts.astype(np.int64))
    if len(first) <= _HANDFUL and counts.sum() >= _OFTEN * len(first):
        total = counts.sum()
    elif _rows_must_coincide(cells[first], n_rows):
        total = n_rows
    else:
        total = mass.sum() ** 2 / (mass**2).sum()
    mass *= min(total, max(len(matrix), _MOST_OBSERVATIONS)) / mass.sum()
    # Each occurrence becomes a row again, so that ties among them can be spread out.
    repeats = np.maximum(mass.round(6), 1).astype(np.intp)
    source = first.repeat(repeats)
    return Observations(matrix.take(source), (mass / repeats).repeat(repeats), source)


def _rows_must_coincide(distinct: Floats, n_rows: float) -> bool:
    """Tell whether there are so few possible rows that equal ones are expected by chance."""
    n_values = (np.diff(np.sort(distinct, axis=0), axis=0) > 0).sum(axis=0) + 1
    # A column of measurements seems to have few values when its rows are mostly copies.
    n_drawn = n_rows if n_values.max() <= FEW_VALUES else len(distinct) / 2
    return bool(np.log(n_values).sum() < 2 * np.log(n_drawn))
