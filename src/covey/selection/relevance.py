"""Finds categories that are unrelated to the rest of the table.

A category parts the rows perfectly by itself, so any method will split along it. Such a split is
a finding only if the category has something to do with the other columns.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
from scipy.special import chdtrc

from covey.arrays import Floats, Ints
from covey.methods.checks import make_rng
from covey.selection.copies import observations
from covey.selection.sample import usable_rows
from covey.table.matrix import MOST_INDICATORS, Matrix
from covey.table.weights import check_weights

SIGNIFICANCE = 0.01
LEAST_ASSOCIATION = 0.1
"""The squared correlation (phi squared), summed over the other columns, that makes a tie."""

_PLAIN = 0.4
_MOST_ROWS = 5_000
_MOST_BINS = 8
_LEAST_EXPECTED = 5


def unrelated_categories(
    matrix: Matrix, sample_weight: Any = None, random_state: Any = 0
) -> list[Hashable]:
    """Name the categories that no other column bears out, unless nothing else would be left."""
    if not matrix.is_category.any() or len(matrix.columns) == 1:
        return []
    weights = check_weights(sample_weight, len(matrix))
    rows = usable_rows(matrix, weights)
    if len(rows) > _MOST_ROWS:
        rows = make_rng(random_state).choice(rows, _MOST_ROWS, replace=False, shuffle=False)
    seen = observations(matrix.take(rows), None if weights is None else weights[rows])
    unrelated = unrelated_mask(seen.matrix, seen.mass)
    return [] if unrelated.all() else [matrix.names[j] for j in np.flatnonzero(unrelated)]


def unrelated_mask(matrix: Matrix, mass: Floats) -> Any:
    """Mark the unrelated categories of rows that are each worth `mass` observations."""
    unrelated = matrix.is_category
    codes = [
        level_codes(cells, mass) if is_category else _bin(cells, mass.sum())
        for cells, is_category in zip(matrix.values.T, unrelated, strict=True)
    ]
    level = SIGNIFICANCE / max(len(codes) - 1, 1)
    for j in np.flatnonzero(unrelated):
        association = 0.0
        for other in (codes[i] for i in range(len(codes)) if i != j):
            association += _association(codes[j], other, mass, level)
            if association >= LEAST_ASSOCIATION:
                unrelated[j] = False
                break
    return unrelated


def _association(first: Ints, second: Ints, mass: Floats, level: float) -> float:
    """Return phi squared beyond chance, or 0 unless that is significant. Code 0 is a blank."""
    shape = (first.max() + 1, second.max() + 1)
    table = np.bincount(first * shape[1] + second, mass, shape[0] * shape[1]).reshape(shape)[1:, 1:]
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 0.0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    chi_squared = ((table - expected) ** 2 / expected).sum()
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    beyond_chance = (chi_squared - freedom) / table.sum()
    # A dozen rows can prove nothing, so there a near-perfect match gets the benefit of the doubt.
    is_plain = beyond_chance >= _PLAIN * (min(table.shape) - 1)
    return beyond_chance if is_plain or chdtrc(freedom, chi_squared) < level else 0.0


def _bin(cells: Floats, n_observations: float) -> Ints:
    """Number a column's quantile bins from 1."""
    blank = np.isnan(cells)
    if blank.all():
        return np.zeros(len(cells), dtype=np.intp)
    n_bins = int(np.clip(np.sqrt(n_observations / _LEAST_EXPECTED), 2, _MOST_BINS))
    ordered = np.sort(cells[~blank])
    edges = ordered[np.arange(1, n_bins) * len(ordered) // n_bins]
    # The least value as an edge would leave nothing below it, and a 0/1 column in a single bin.
    edges = np.maximum(edges, np.nextafter(ordered[0], np.inf))
    return np.where(blank, 0, 1 + np.searchsorted(edges, cells, side="right"))


def level_codes(cells: Floats, mass: Floats) -> Ints:
    """Number a category's levels from 1, with the rare ones as one and 0 for a blank."""
    codes = np.nan_to_num(cells + 1).astype(np.intp)
    counts = np.bincount(codes, mass)
    counts[0] = 0
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    least = min(_LEAST_EXPECTED, mass.sum() / 10)
    n_common = min(int((counts >= least).sum()), MOST_INDICATORS)
    return np.where(codes == 0, 0, 1 + np.minimum(ranks, n_common)[codes])
