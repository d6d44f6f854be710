"""Finds categories that are unrelated to the rest of the table.

A category parts the rows perfectly by itself, so any method will split along it. Such a split is
a finding only if the category has something to do with the other columns.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
from scipy.special import chdtrc

from covey.arrays import Bools, Floats, Ints
from covey.methods.checks import make_rng
from covey.selection.copies import observations
from covey.selection.levels import bin_codes, indicators, level_codes
from covey.selection.sample import draw_sample
from covey.table.matrix import Matrix
from covey.table.weights import check_weights

_SIGNIFICANCE = 0.01
_LEAST_ASSOCIATION = 0.1  # Squared correlations (phi squared), summed over the other columns.
_PLAIN = 0.4  # Of the most that phi squared can be.
_BATCH = 32


def unrelated_categories(
    matrix: Matrix, sample_weight: Any = None, random_state: Any = 0
) -> list[Hashable]:
    """Name the categories that no other column bears out, unless nothing else would be left."""
    if not matrix.is_category.any() or len(matrix.columns) == 1:
        return []
    weights = check_weights(sample_weight, len(matrix))
    sample = draw_sample(matrix, weights, make_rng(random_state))
    seen = observations(sample.matrix, sample.weights)
    unrelated = unrelated_mask(seen.matrix, seen.mass)
    return [] if unrelated.all() else [matrix.names[j] for j in np.flatnonzero(unrelated)]


def unrelated_mask(matrix: Matrix, mass: Floats) -> Bools:
    """Mark the unrelated categories of rows that are each worth `mass` observations."""
    unrelated = matrix.is_category
    if not unrelated.any():
        return unrelated
    codes = [
        level_codes(cells, mass) if is_category else bin_codes(cells, mass.sum())
        for cells, is_category in zip(np.ascontiguousarray(matrix.values.T), unrelated, strict=True)
    ]
    blocks = [indicators(own) for own in codes]
    widths = np.array([len(block) for block in blocks])
    weighted = np.vstack(blocks) * mass.astype(np.float32)
    categories, is_other = np.flatnonzero(unrelated), ~_same_category(matrix)
    for batch in np.array_split(categories, -(-len(categories) // _BATCH)):
        crossed = np.vstack([blocks[j] for j in batch], dtype=np.float32) @ weighted.T
        for j, tables in zip(batch, np.split(crossed, np.cumsum(widths[batch])[:-1]), strict=True):
            associations = _associations(tables.astype(np.float64), widths)
            unrelated[j] = associations[is_other[j]].sum() < _LEAST_ASSOCIATION
    return unrelated


def _same_category(matrix: Matrix) -> Bools:
    """Pair each column with itself, and dummies with each other: 0/1 columns never both 1."""
    same = np.eye(len(matrix.columns), dtype=bool)
    dummies = [j for j, column in enumerate(matrix.columns) if column.levels == (0, 1)]
    ones = (matrix.values[:, dummies] == 1).astype(np.float32)
    same[np.ix_(dummies, dummies)] |= ones.T @ ones == 0
    return same


def _associations(tables: Floats, widths: Ints) -> Floats:
    """Return phi squared beyond chance, or 0 if unproven, for contingency tables side by side."""

    def by_table(cells: Any) -> Floats:
        return np.add.reduceat(cells, np.cumsum(widths) - widths, axis=-1, dtype=np.float64)

    across, down = by_table(tables), tables.sum(axis=0)
    totals = by_table(down).clip(min=1e-9)
    expected = (across / totals).repeat(widths, axis=1) * down
    chi_squared = by_table(((tables - expected) ** 2 / expected.clip(min=1e-9)).sum(axis=0))
    free = (np.array([(across > 0).sum(axis=0), by_table(down > 0)]) - 1).clip(min=0)
    beyond_chance = (chi_squared - free.prod(axis=0)) / totals
    is_significant = chdtrc(free.prod(axis=0), chi_squared) < _SIGNIFICANCE / max(
        len(widths) - 1, 1
    )
    # A dozen rows can prove nothing, so there a near-perfect match gets the benefit of the doubt.
    is_plain = beyond_chance >= _PLAIN * free.min(axis=0)
    return np.where(free.all(axis=0) & (is_significant | is_plain), beyond_chance, 0)
