"""Correlations between columns, each pair over the rows where both have a value."""

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.errors import check_choice

CORRELATIONS = ("pearson", "spearman", "kendall")
_BLOCK_CELLS = 1 << 19
_ROUNDING = 1e-12


def correlate(numbers: pd.DataFrame, method: str) -> pd.DataFrame:
    """Return the square table of correlations, with NaN where a column does not vary."""
    check_choice("correlation", method, CORRELATIONS)
    if method == "spearman" and numbers.notna().all(axis=None):
        numbers = numbers.rank()
    elif method != "pearson":
        return numbers.corr(method)
    return pd.DataFrame(_pearson(numbers), index=numbers.columns, columns=numbers.columns)


def _pearson(numbers: pd.DataFrame) -> Floats:
    """Use matrix products, which are many times faster than the loop in `DataFrame.corr`."""
    width = numbers.shape[1]
    means = numbers.mean().to_numpy()
    counts, sums, squares, products = np.zeros((4, width, width))
    size = max(_BLOCK_CELLS // max(width, 1), 1)
    with np.errstate(all="ignore"):
        for start in range(0, len(numbers), size):
            block = numbers.iloc[start : start + size].to_numpy() - means
            blank = np.isnan(block)
            block[blank] = 0
            present = 1.0 - blank if blank.any() else np.ones((len(block), 1))
            counts += present.T @ present
            sums += block.T @ present
            squares += np.square(block).T @ present
            products += block.T @ block
        spreads = squares - sums**2 / counts
        spreads = np.sqrt(np.where(spreads > _ROUNDING * squares, spreads, np.nan))
        return np.clip((products - sums * sums.T / counts) / (spreads * spreads.T), -1, 1)
