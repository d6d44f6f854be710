"""Decides which rows of a table become the leaves of its tree."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.distance.duplicates import first_copies
from covey.distance.points import Points
from covey.errors import CoveyError
from covey.methods.checks import count_distinct
from covey.methods.hierarchical.merges import Merges

# Complete rows are enough if they are this share of the table, or this many.
_ENOUGH_SHARE = 0.5
_ENOUGH_ROWS = 5000
_MOST_WEIGHT = 1e20  # Beyond this, Ward's squared heights could overflow.


class Leaves(NamedTuple):
    """The table's rows that are leaves. Equal ones make one *tip*, whose weight is their sum.

    `firsts` are the leaves that first show each tip, and `tips` gives each leaf's tip.
    """

    rows: Ints
    firsts: Ints
    tips: Ints
    tip_weights: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None, is_leaf: Bools) -> "Leaves":
        rows = np.flatnonzero(is_leaf)
        copies = first_copies(values if len(rows) == len(values) else values[rows])
        is_first = copies == np.arange(len(rows), dtype=np.int32)
        tips = (np.cumsum(is_first, dtype=np.int32) - 1).take(copies)
        summed = np.bincount(tips, None if weights is None else weights[rows]).astype(np.float64)
        if summed.sum() > _MOST_WEIGHT:
            raise CoveyError(f"sample_weight adds up to {summed.sum():g}. Scale it down.")
        return cls(rows, np.flatnonzero(is_first), tips, summed)

    def with_copies(self, merges: Merges) -> Merges:
        """Turn merges of tips into merges of leaves: copies join their first at height 0."""
        if len(self.firsts) == len(self.rows):
            return merges
        originals = self.firsts[self.tips]
        copies = np.flatnonzero(originals != np.arange(len(originals)))
        pairs = np.vstack([np.column_stack([originals[copies], copies]), self.firsts[merges.pairs]])
        return Merges(pairs.astype(np.int32), np.append(np.zeros(len(copies)), merges.heights))


def choose_leaves(
    points: Points, weights: Floats | None, n_clusters: int, wants_complete: bool
) -> tuple[Bools, list[str]]:
    """Mark the rows that count, or the complete ones if those are wanted and enough; say why."""
    counts = ~points.is_empty if weights is None else ~points.is_empty & (weights > 0)
    if not (wants_complete and points.has_blanks):
        return counts, []
    complete = counts & ~np.isnan(points.values).any(axis=1)
    n_rows, n_complete = int(counts.sum()), int(complete.sum())
    if n_complete == n_rows:
        return counts, []
    are_many = n_complete >= min(_ENOUGH_SHARE * n_rows, _ENOUGH_ROWS)
    if are_many and count_distinct(points.values[complete], None, n_clusters) == n_clusters:
        return complete, [
            f"Ward's tree was grown on the {n_complete:,} complete rows. The "
            f"{n_rows - n_complete:,} with blanks took the cluster of the nearest of those, by the "
            "values that they have."
        ]
    return counts, [
        f"Only {n_complete:,} of {n_rows:,} rows are complete, so Ward's tree was grown on all of "
        "them, comparing each two rows in the columns that both have."
    ]
