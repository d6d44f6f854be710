"""Contingency tables of one column against every other, and what they show."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import chdtrc

from covey.arrays import Bools, Floats, Ints
from covey.selection.columns import FEW_VALUES
from covey.selection.levels import bin_codes, indicators, level_codes
from covey.table.matrix import Matrix

_SIGNIFICANCE = 0.01
_PLAIN = 0.4  # Of the most that phi squared can be.
_BATCH = 32
_ROWS_PER_VALUE = 10
_SLIPS = 0.02  # Of the rows that a column's commonest level would get wrong.
# With fewer such rows, or fewer in all, two columns may well agree by chance.
_FEWEST_WRONG, _FEWEST_ROWS = 3, 30


class Crossing:
    """Every column as a few levels, for rows that are each worth `mass` observations."""

    def __init__(self, matrix: Matrix, mass: Floats) -> None:
        columns = zip(np.ascontiguousarray(matrix.values.T), matrix.is_category, strict=True)
        split = [_split(cells, is_category, mass) for cells, is_category in columns]
        self._blocks, self._is_one_value = zip(*split, strict=True)
        self._all_one_value = np.concatenate(self._is_one_value)
        self._widths = np.array([len(block) for block in self._blocks])
        self._starts = np.cumsum(self._widths) - self._widths
        self._weighted = np.vstack(self._blocks) * mass.astype(np.float32)
        self._has_enough_rows = mass.sum() >= _FEWEST_ROWS

    def tables(self, columns: Ints) -> Iterator[tuple[int, Floats]]:
        """Yield each of these columns, with its tables against every column side by side."""
        for batch in np.array_split(columns, -(-len(columns) // _BATCH)):
            crossed = np.vstack([self._blocks[j] for j in batch], dtype=np.float32)
            crossed = (crossed @ self._weighted.T).astype(np.float64)
            parts = np.split(crossed, np.cumsum(self._widths[batch])[:-1])
            yield from zip(batch, parts, strict=True)

    def associations(self, tables: Floats) -> Floats:
        """Return each table's phi squared beyond chance, or 0 if it is unproven."""
        across, down = self._by_table(tables), tables.sum(axis=0)
        totals = self._by_table(down).clip(min=1e-9)
        expected = (across / totals).repeat(self._widths, axis=1) * down
        squares = ((tables - expected) ** 2 / expected.clip(min=1e-9)).sum(axis=0)
        chi_squared = self._by_table(squares)
        free = (np.array([(across > 0).sum(axis=0), self._by_table(down > 0)]) - 1).clip(min=0)
        beyond_chance = (chi_squared - free.prod(axis=0)) / totals
        n_tests = max(len(self._widths) - 1, 1)
        is_significant = chdtrc(free.prod(axis=0), chi_squared) < _SIGNIFICANCE / n_tests
        # A dozen rows prove nothing, so there a near-perfect match gets the benefit of the doubt.
        is_plain = beyond_chance >= _PLAIN * free.min(axis=0)
        return np.where(free.all(axis=0) & (is_significant | is_plain), beyond_chance, 0)

    def restated(self, j: int, tables: Floats) -> Bools:
        """Mark the columns that follow from column `j`, or it from them, but for a few slips."""
        tables = tables * self._is_one_value[j][:, None] * self._all_one_value
        across, down = self._by_table(tables), tables.sum(axis=0)
        totals = across.sum(axis=0)
        # Goodman and Kruskal's lambda: wrong guesses at one column, with and without the other.
        right_with = self._by_table(tables.max(axis=0)), self._most_by_table(tables).sum(axis=0)
        right_without = across.max(axis=0), self._most_by_table(down)
        errors, blind_errors = totals - np.array(right_with), totals - np.array(right_without)
        follows = (errors <= _SLIPS * blind_errors) & (blind_errors >= _FEWEST_WRONG)
        return follows.any(axis=0) & self._has_enough_rows

    def _by_table(self, cells: Any) -> Floats:
        return np.add.reduceat(cells, self._starts, axis=-1, dtype=np.float64)

    def _most_by_table(self, cells: Floats) -> Floats:
        return np.maximum.reduceat(cells, self._starts, axis=-1)


def _split(cells: Floats, is_category: bool, mass: Floats) -> tuple[Bools, Bools]:
    """Return levels by rows, and whether each level is one value, unlike a bin or the rare ones."""
    values = np.unique(cells[~np.isnan(cells)])
    if not is_category and len(values) > min(FEW_VALUES, mass.sum() / _ROWS_PER_VALUE):
        levels = indicators(bin_codes(cells, mass.sum()))
        return levels, np.zeros(len(levels), dtype=bool)
    ranks = np.where(np.isnan(cells), np.nan, np.searchsorted(values, cells))
    levels = indicators(level_codes(ranks, mass))
    return levels, np.arange(len(levels)) < len(levels) - (len(levels) < len(values))
