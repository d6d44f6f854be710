"""Groups a map's units into clusters."""

from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.methods.checks import count_distinct
from covey.methods.numbering import largest_first, renumber


def group_units(codes: Floats, counts: Floats, method: Any, weighted: bool) -> Ints:
    """Return each unit's cluster by `method`, numbered by the rows that it holds, largest first."""
    weights, n_clusters = counts.astype(np.float64) if weighted else None, method.n_clusters
    if (n_units := count_distinct(codes, weights, n_clusters)) < n_clusters:
        raise CoveyError(
            f"n_clusters={n_clusters}, but the rows fall on only {n_units} distinct units. "
            "Give the map a larger shape, or ask for fewer clusters."
        )
    labels = method.fit(codes, sample_weight=weights).labels_
    return renumber(labels, largest_first(np.bincount(labels, counts, n_clusters)))
