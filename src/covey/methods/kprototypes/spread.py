"""How much each column varies: what balances numbers against categories."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.rows import Block, LocalRows, Rows
from covey.distance.formulas import MISMATCH, SQUARE
from covey.methods.centers.assign import assign
from covey.methods.centers.space import make_space
from covey.table.matrix import Column


class Spreads(NamedTuple):
    """For each column: its variance or Gini impurity, and for a category its levels' weights."""

    variations: Floats
    level_weights: list[Floats]


def measure_spreads(rows: Rows, columns: Sequence[Column]) -> Spreads:
    """Measure each column over the values present. Variances divide by the weight less 1."""
    terms = np.array([SQUARE if column.kind == "number" else MISMATCH for column in columns])
    n_levels = np.array([len(column.levels) for column in columns])
    space = make_space(rows.head(), terms, np.ones(len(columns)), n_levels)
    totals = assign(rows.afresh(), np.zeros((1, len(columns)), rows.dtype), space)
    sums, present = totals.sums[0], totals.present[0]
    divisors = np.where(present > 0, present, 1)
    means = space.origin + np.add.reduceat(sums, space.slots[:-1]) / divisors
    (squares,) = rows.add_up(_squares_step, means)
    # Weights that add up to 2 or less are shares, not counts of rows.
    variances = squares / np.maximum(divisors - 1, divisors / 2)
    impurities = (present > 0) - np.add.reduceat(sums**2, space.slots[:-1]) / divisors**2
    return Spreads(
        np.where(terms == SQUARE, variances, impurities), np.split(sums, space.slots[1:-1])
    )


def estimate_gamma(rows: Rows, columns: Sequence[Column]) -> float:
    """Return the numbers' mean variance over the categories' mean impurity."""
    is_number = np.array([column.kind == "number" for column in columns])
    if is_number.all() or not is_number.any():
        return 1.0
    variations = measure_spreads(rows, columns).variations
    variance, impurity = variations[is_number].mean(), variations[~is_number].mean()
    return float(variance / impurity) if variance > 0 and impurity > 0 else 1.0


def ranges(rows: LocalRows) -> Floats:
    """Return each column's range over the rows that have weight, or 0 if it has no value."""
    values = rows.values if rows.weights.all() else rows.values[rows.weights > 0]
    return np.nan_to_num(np.fmax.reduce(values).astype(np.float64) - np.fmin.reduce(values))


def _squares_step(block: Block, means: Floats) -> tuple[Floats]:
    gaps = block.values - means
    gaps *= gaps
    return (np.einsum("rj,r->j", np.fmax(gaps, 0, out=gaps), block.weights),)  # fmax drops blanks.
