"""Reads the labels that an index is given."""

from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.table.frames import in_order_of


def align_labels(labels: Any, index: pd.Index) -> pd.Series:
    """Return a label for each row. A Series that has the table's index is matched by it."""
    if np.shape(labels) != (len(index),):
        raise CoveyError(
            f"labels has shape {np.shape(labels)}, but the table has {len(index):,} rows. "
            "Give one label for each row."
        )
    labels = in_order_of(index, labels)
    return pd.Series(labels if isinstance(labels, pd.Series | list) else np.asarray(labels))


def labels_for(labels: Any, X: Any, n_rows: int) -> pd.Series:
    """Return a label for each row of any table. Only a pandas table has an index to match by."""
    if isinstance(X, pd.DataFrame | pd.Series):
        return align_labels(labels, X.index)
    return align_labels(
        labels.to_numpy() if isinstance(labels, pd.Series) else labels, pd.RangeIndex(n_rows)
    )


def number_labels(cells: pd.Series) -> Ints:
    """Return any labels as numbers from 0, with -1 for a blank or for -1."""
    codes, found = cells.factorize()
    is_cluster = np.array([label != -1 for label in found.tolist()], dtype=bool)
    return np.append(np.where(is_cluster, is_cluster.cumsum() - 1, -1), -1)[codes]


def compact(labels: Ints) -> Ints:
    """Renumber labels from 0 up so that no cluster is empty."""
    return (np.bincount(labels) > 0).cumsum()[labels] - 1


def check_two_clusters(labels: Ints) -> None:
    """Refuse labels that leave nothing to compare."""
    if (found := np.count_nonzero(np.bincount(labels[labels >= 0]))) < 2:
        raise CoveyError(f"The labels hold {found} cluster(s), but an index needs at least 2.")
