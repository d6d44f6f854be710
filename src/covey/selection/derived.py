"""Finds numbers that were worked out from another column, and so are no evidence of their own."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import rankdata

from covey.arrays import Bools, Floats
from covey.selection.columns import FEW_VALUES, count_values
from covey.table.matrix import Matrix

_ROWS_PER_VALUE = 3
_FEWEST_ROWS = 30
_CORRELATED = 0.5
_SLIPS = 0.01
_FEWEST_CHANGES = 5


def find_lookups(matrix: Matrix) -> Iterator[tuple[int, int]]:
    """Yield each category and number where the number has one value a level, as prices do."""
    if len(matrix) < _FEWEST_ROWS:
        return
    n_values = count_values(matrix.values)
    repeats = (n_values > 1) & (n_values * _ROWS_PER_VALUE <= len(matrix))
    numbers = np.flatnonzero(repeats & ~matrix.is_category)
    for category in np.flatnonzero(repeats & matrix.is_category).tolist():
        no_finer = numbers[n_values[numbers] <= n_values[category]]
        if len(no_finer):
            keys, values = matrix.values[:, category], matrix.values[:, no_finer]
            yield from ((category, j) for j in no_finer[are_constant_within(keys, values)].tolist())


def find_bands(numbers: Floats) -> Bools:
    """Mark the columns of a few steps that were cut from a finer column, as age groups are."""
    n_values = count_values(numbers)
    is_band, is_fine = np.zeros(len(n_values), dtype=bool), n_values > FEW_VALUES
    stepped = np.flatnonzero((n_values > 1) & ~is_fine)
    if len(numbers) < _FEWEST_ROWS or not len(stepped) or not is_fine.any():
        return is_band
    filled = Matrix.of_numbers(numbers).filled().values
    # Ranks, since a band of a skewed number hardly correlates with the number itself.
    ranks = rankdata(filled, axis=0) - (len(filled) + 1) / 2
    ranks /= np.linalg.norm(ranks, axis=0).clip(min=1)
    correlations = ranks[:, stepped].T @ ranks * is_fine
    for band, own in zip(stepped, correlations, strict=True):
        source = np.abs(own).argmax()
        if abs(own[source]) > _CORRELATED:
            is_band[band] = _rises_with(numbers[:, source], np.sign(own[source]) * numbers[:, band])
    return is_band


def are_constant_within(keys: Floats, values: Floats) -> Bools:
    """Mark the columns in which rows with the same key have the same value, but for a few slips."""
    order = np.argsort(keys, kind="stable")
    steps = np.diff(values[order], axis=0)[np.diff(keys[order]) == 0]
    n_changes, n_compared = (np.abs(steps) > 0).sum(axis=0), (~np.isnan(steps)).sum(axis=0)
    # A column that is nearly all one value seldom changes under any key.
    shuffled = np.random.default_rng(0).permutation(values)
    by_chance = (np.abs(np.diff(shuffled, axis=0)) > 0).mean(axis=0) * n_compared
    return (by_chance >= _FEWEST_CHANGES) & (n_changes <= _SLIPS * by_chance)


def _rises_with(source: Floats, steps: Floats) -> bool:
    both = ~np.isnan(source) & ~np.isnan(steps)
    in_order = steps[both][np.lexsort([steps[both], source[both]])]
    return bool((in_order != np.sort(in_order)).mean() <= _SLIPS)
