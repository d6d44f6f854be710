"""How much evidence each row is worth, given that a copied record tells nothing new."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.table.matrix import Matrix

# A handful of rows, each seen this often, are the kinds of row that exist and not copies.
_HANDFUL = 20
_OFTEN = 10


def independent_rows(matrix: Matrix, weights: Floats | None) -> tuple[Matrix, Floats, Ints]:
    """Return the distinct rows, the observations that each is worth, and where each first occurs.

    Where columns have so few values that rows must coincide, every occurrence counts. Otherwise
    repeats and weights shape the table but add no observations: the total is Kish's effective size.
    """
    cells = np.ascontiguousarray(np.where(np.isnan(matrix.values), np.nan, matrix.values + 0.0))
    keys = cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    _, first, inverse, counts = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    mass = np.bincount(inverse, weights).astype(np.float64)
    order = np.argsort(first)
    first, mass, counts = first[order], mass[order], counts[order]
    distinct = matrix.take(first)
    if weights is not None:
        counts = mass.astype(np.int64) if (mass % 1 == 0).all() else counts
    if len(first) <= _HANDFUL and counts.sum() >= _OFTEN * len(first):
        total = counts.sum()
    elif _rows_must_coincide(distinct.values):
        total = counts.sum() / np.gcd.reduce(counts)
    else:
        total = mass.sum() ** 2 / (mass**2).sum()
    return distinct, mass * (total / mass.sum()), first


def _rows_must_coincide(distinct: Floats) -> bool:
    """Tell whether there are so few possible rows that equal ones are expected by chance."""
    n_values = (np.diff(np.sort(distinct, axis=0), axis=0) > 0).sum(axis=0) + 1
    return bool(np.log(n_values).sum() < 2 * np.log(len(distinct) / 2))
