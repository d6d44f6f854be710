"""Reads the labels that an index is given."""

from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.errors import CoveyError


def read_labels(labels: Any, n_rows: int) -> Ints:
    """Return any labels as numbers from 0, with -1 for a blank or for -1."""
    if np.shape(labels) != (n_rows,):
        raise CoveyError(
            f"The labels have shape {np.shape(labels)}, but there are {n_rows} rows. "
            "Give one label for each row."
        )
    cells = pd.Series(labels if isinstance(labels, pd.Series | list) else np.asarray(labels))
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
