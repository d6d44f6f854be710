"""What Gower's distance learns from a table: each column's kind of term, and its range."""

from collections.abc import Collection, Hashable

import numpy as np

from covey.arrays import Floats, Ints
from covey.distance.formulas import ABSOLUTE, MISMATCH, PRESENCE
from covey.errors import CoveyError
from covey.table.frames import check_columns
from covey.table.matrix import Column, Matrix


def gower_terms(matrix: Matrix, asymmetric: Collection[Hashable] | None) -> tuple[Ints, Floats]:
    """Return each column's term, and the factor that makes it run from 0 to the column's weight."""
    names = (
        [asymmetric] if isinstance(asymmetric, str) else [] if asymmetric is None else asymmetric
    )
    check_columns(names, matrix.names, "asymmetric_binary")
    terms = np.where(matrix.is_category, MISMATCH, ABSOLUTE)
    for j in map(matrix.names.index, names):
        terms[j] = _asymmetric_term(matrix.columns[j], matrix.values[:, j])
    lowest, highest = (extreme.reduce(matrix.values, axis=0) for extreme in (np.fmin, np.fmax))
    ranges = highest.astype(np.float64) - lowest
    return terms, matrix.column_weights / np.where((terms == ABSOLUTE) & (ranges > 0), ranges, 1)


def _asymmetric_term(column: Column, values: Floats) -> int:
    """Check a column in which 0, False or the first of two levels means absent."""
    if not np.isin(values[~np.isnan(values)], (0, 1)).all():
        raise CoveyError(
            f"asymmetric_binary names {column.name!r}, which is not binary. "
            "It must hold 0 and 1, booleans, or two levels of which the first means absent."
        )
    always_present = len(column.levels) == 1 and column.levels[0] == 1
    return MISMATCH if always_present else PRESENCE
