"""Any column as a few levels numbered from 1, with 0 for a blank, so that it can be counted."""

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.table.matrix import MOST_INDICATORS

_MOST_BINS = 8
_LEAST_EXPECTED = 5


def level_codes(cells: Floats, mass: Floats) -> Ints:
    """Number a category's levels from 1, with the rare ones as one and 0 for a blank."""
    codes = np.nan_to_num(cells + 1).astype(np.intp)
    counts = np.bincount(codes, mass)
    counts[0] = 0
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    least = min(_LEAST_EXPECTED, mass.sum() / 10)
    n_common = min(int((counts >= least).sum()), MOST_INDICATORS)
    return np.where(codes == 0, 0, 1 + np.minimum(ranks, n_common)[codes])


def bin_codes(cells: Floats, n_observations: float) -> Ints:
    """Number a column's quantile bins from 1."""
    blank = np.isnan(cells)
    if blank.all():
        return np.zeros(len(cells), dtype=np.intp)
    n_bins = int(np.clip(np.sqrt(n_observations / _LEAST_EXPECTED), 2, _MOST_BINS))
    ordered = np.sort(cells[~blank])
    edges = ordered[np.arange(1, n_bins) * len(ordered) // n_bins]
    # The least value as an edge would leave nothing below it, and a 0/1 column in a single bin.
    edges = np.maximum(edges, np.nextafter(ordered[0], np.inf))
    return np.where(blank, 0, 1 + np.searchsorted(edges, cells, side="right"))


def indicators(codes: Ints) -> Bools:
    """Return levels by rows, for codes that count from 1. A blank has no level."""
    return codes == np.arange(1, codes.max(initial=1) + 1)[:, None]
