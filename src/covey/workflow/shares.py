"""How much each clustered column counts in the distance between rows."""

from typing import Any

import numpy as np
import pandas as pd

from covey.distance.formulas import MISMATCH, SQUARE
from covey.table.matrix import Matrix

_PAIRS = 20_000
_MOST_CELLS = 2_000_000


def column_shares(matrix: Matrix, estimator: Any) -> pd.Series:
    """Return each column's share of the mean distance between two random rows.

    The method's own distance is used where it has a term for each column, as Gower's has.
    Otherwise the shares are of the squared Euclidean distance.
    """
    n_pairs = min(_PAIRS, _MOST_CELLS // len(matrix.columns))
    first, second = np.random.default_rng(0).integers(len(matrix), size=(2, n_pairs))
    gaps = np.abs(matrix.values[first] - matrix.values[second])
    metric = getattr(estimator, "distance_", None)
    if metric is not None and metric.name in ("gower", "mixed") and estimator.takes_categories:
        terms, factors = metric.terms, metric.factors
    else:
        # Two rows of different levels differ in two indicators.
        terms = np.where(matrix.is_category, MISMATCH, SQUARE)
        factors = matrix.column_weights * np.where(matrix.is_category, 2, 1)
    parts = np.where(terms == MISMATCH, gaps > 0, np.where(terms == SQUARE, gaps**2, gaps))
    totals = factors * np.nansum(parts, axis=0)
    return pd.Series(totals / (totals.sum() or 1), matrix.names, name="share of distance")
