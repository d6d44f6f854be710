"""Groups a map's units into clusters."""

from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.rows import Rows
from covey.errors import CoveyError
from covey.methods.centers.place import errors, farthest
from covey.methods.centers.space import Space
from covey.methods.checks import count_distinct
from covey.methods.numbering import largest_first, renumber


def with_units_in_use(rows: Rows, codes: Floats, space: Space, count: int) -> Floats:
    """Move empty units onto the rows that are served worst, until `count` units hold a row.

    Smoothing leaves rows that lie close together on one unit, where no grouping can part them.
    Each move takes the empty unit with the nearest code, so the map stays in order.
    """
    codes = codes.copy()
    while True:
        empty = np.flatnonzero(errors(rows, codes, space).sizes == 0)
        if not len(empty) or len(codes) - len(empty) >= count:
            return codes
        if not len(worst := farthest(rows, codes, space, 1)[0]):
            return codes
        unit = empty[np.nansum((codes[empty] - worst) ** 2, axis=1).argmin()]
        codes[unit] = np.where(np.isnan(worst[0]), codes[unit], worst[0])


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
