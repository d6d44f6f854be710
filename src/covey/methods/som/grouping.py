"""Groups a map's units into clusters."""

from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.methods.checks import count_distinct
from covey.methods.numbering import largest_first, renumber
from covey.methods.registry import METHODS

GROUPINGS = {"kmeans": "kmeans", "ward": "hierarchical"}


def group_units(
    codes: Floats, counts: Floats, n_clusters: int, grouping: str, weighted: bool, random_state: Any
) -> Ints:
    """Return each unit's cluster, numbered by the rows that it holds, largest first."""
    weights = counts.astype(np.float64) if weighted else None
    if (n_units := count_distinct(codes, weights, n_clusters)) < n_clusters:
        raise CoveyError(
            f"n_clusters={n_clusters}, but the rows fall on only {n_units} distinct units. "
            "Give the map a larger shape, or ask for fewer clusters."
        )
    options = {"linkage": "ward"} if grouping == "ward" else {"random_state": random_state}
    method = METHODS[GROUPINGS[grouping]].estimator_class()(n_clusters, **options)
    labels = method.fit(codes, sample_weight=weights).labels_
    return renumber(labels, largest_first(np.bincount(labels, counts, n_clusters)))
