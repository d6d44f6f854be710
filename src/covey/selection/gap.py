"""The gap statistic of Tibshirani, Walther and Hastie (2001)."""

from typing import Any

import numpy as np
import pandas as pd

from covey.selection.axes import principal_axes
from covey.selection.estimators import configure
from covey.selection.fitting import Fit
from covey.selection.scan import chained_scan, errors
from covey.selection.side_by_side import side_by_side
from covey.table.matrix import Matrix

# Evenly spread rows have many optima, all about as good, and creep towards them.
_ROUGH_TOL = 1e-3


class Boxes:
    """Draws a table's numbers evenly from the box of their principal axes.

    Their blanks stay put, and categories are shuffled.
    """

    def __init__(self, matrix: Matrix) -> None:
        self._matrix, self._is_number = matrix, ~matrix.is_category
        plain = Matrix.of_numbers(matrix.values.compress(self._is_number, axis=1))
        numbers = plain.filled().values
        self._middle = numbers.mean(axis=0, dtype=np.float64)
        self._axes = principal_axes(numbers - self._middle)
        scores = (numbers - self._middle) @ self._axes
        self._low, self._high = scores.min(axis=0), scores.max(axis=0)

    def draw(self, rng: np.random.Generator) -> Matrix:
        given, is_number = self._matrix.values, self._is_number
        scores = rng.uniform(self._low, self._high, (len(given), len(self._low)))
        values = np.empty_like(given)
        values[:, is_number] = self._middle + scores @ self._axes.T
        values[np.isnan(given)] = np.nan
        values[:, ~is_number] = rng.permuted(given[:, ~is_number], axis=0)
        return Matrix(values, self._matrix.columns)


def gap_table(
    method: Any, fits: dict[int, Fit], n_references: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return, for each k, how far the log error lies below that of evenly spread rows.

    "gap_se" is the references' standard deviation, widened for the error in their mean.
    """
    if not n_references:
        return pd.DataFrame(np.nan, sorted(fits), ["gap", "gap_se"])
    some = next(iter(fits.values()))
    quick = configure(method, n_init=1, tol=max(getattr(method, "tol", 0), _ROUGH_TOL))
    boxes = Boxes(some.matrix)

    def on_reference(own_rng: np.random.Generator) -> pd.Series:
        return _log_errors(chained_scan(quick, boxes.draw(own_rng), some.weights, list(fits)).fits)

    logs = side_by_side("Gap statistic", on_reference, rng.spawn(n_references), quick, some.matrix)
    expected = pd.DataFrame(logs, columns=sorted(fits), dtype=np.float64)
    spread = expected.std(ddof=0) * np.sqrt(1 + 1 / n_references)
    return pd.DataFrame({"gap": expected.mean() - _log_errors(fits), "gap_se": spread})


def gap_vote(table: pd.DataFrame) -> int | None:
    """Return the first k whose gap is within one standard error of the next one's, or above it."""
    known = table[["gap", "gap_se"]].dropna()
    enough = known["gap"] >= (known["gap"] - known["gap_se"]).shift(-1, fill_value=-np.inf)
    return int(enough.idxmax()) if len(known) else None


def _log_errors(fits: dict[int, Fit]) -> pd.Series:
    found = errors(fits)
    return np.log(found.where(found > 0))
