"""Matches the caller's labels to a table's rows."""

from typing import Any

import numpy as np
import pandas as pd

from covey.errors import CoveyError


def align_labels(labels: Any, index: pd.Index) -> pd.Series:
    """Return a label for each row. A Series that has the table's index is matched by it."""
    if np.shape(labels) != (len(index),):
        raise CoveyError(
            f"labels has shape {np.shape(labels)}, but the table has {len(index):,} rows. "
            "Give one label for each row."
        )
    cells = pd.Series(labels)
    is_elsewhere = isinstance(labels, pd.Series) and not labels.index.equals(index)
    if is_elsewhere and index.is_unique and index.isin(labels.index).all():
        cells = cells.reindex(index)
    return cells.convert_dtypes()
