"""The few rows that a model keeps, such that the nearest one gives each fitted row its label.

They are chosen by Hart's condensed nearest neighbour rule, doi:10.1109/TIT.1968.1054155: start
from one row a cluster, and add rows that come out wrong until none does.
"""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.progress import stage
from covey.distance.points import Points
from covey.methods.base import Placement
from covey.methods.hierarchical.duplicates import first_copies
from covey.methods.hierarchical.lookup import Lookup
from covey.methods.hierarchical.neighbors import NOBODY

# Each round enlarges the store by a share that rises with the table's size and reaches 1 here.
# Small steps keep fewer rows; large ones need fewer passes over the table.
_ROWS_FOR_DOUBLING = 200_000
_LEAST_GROWTH = 0.05


@dataclass(frozen=True)
class StoredRows:
    """Rows and their labels. With `matches_copies`, a copy of a row takes its label on a tie."""

    points: Points
    labels: Ints
    lookup: Lookup
    matches_copies: bool

    def place(self, points: Points, *, with_next: bool = True) -> Placement:
        blank = np.full(len(points), np.nan)
        placement = Placement(np.full(len(points), -1, np.int32), blank, blank.copy())
        rows = np.flatnonzero(~points.is_empty)
        if not len(rows):
            return placement
        rows = rows[self.lookup.good_order(points.take(rows))]
        points = points.take(rows)
        nearest, costs = self.lookup.nearest(points, self.points)
        if self.matches_copies:
            # With blanks, or by angle, rows that differ can be at no distance from each other.
            copies = first_copies(np.vstack([self.points.values, points.values]))[-len(points) :]
            nearest = np.where(copies < len(self.points), copies, nearest)
        placement.labels[rows] = labels = self.labels[nearest]
        placement.distance[rows] = self.lookup.distances(points, costs)
        if with_next:
            costs = self.lookup.cost_to_others(points, self.points, labels, self.labels)
            placement.next_distance[rows] = self.lookup.distances(points, costs)
        return placement


def condense(points: Points, tips: Ints, tip_points: Points, labels: Ints, lookup: Lookup) -> Ints:
    """Return the tips to store, in order. Each point must get labels[its tip], its nearest."""
    order = lookup.good_order(points)
    points, tips = points.take(order), tips[order]
    wanted, costs, nearest = labels[tips], np.full(len(tips), np.inf), np.full(len(tips), NOBODY)
    is_stored, is_wrong = np.zeros(len(labels), np.bool_), np.zeros(len(tips), np.bool_)
    growth = np.clip(len(points) / _ROWS_FOR_DOUBLING, _LEAST_GROWTH, 1)
    added = _central_rows(tip_points.values, labels)
    with stage("Choosing the rows to keep") as progress:
        while len(added):
            is_stored[added] = True
            found, found_costs = lookup.nearest(points, tip_points.take(added), costs)
            rows = np.flatnonzero(found != NOBODY)
            rows = rows[(found_costs[rows] < costs[rows]) | (added[found[rows]] < nearest[rows])]
            nearest[rows], costs[rows] = added[found[rows]], found_costs[rows]
            is_wrong[rows] = labels[nearest[rows]] != wanted[rows]
            missing = tips[is_wrong][~is_stored[tips[is_wrong]]]
            n_wanted = max(int(growth * np.count_nonzero(is_stored)), 1)
            stride = max(-(-len(missing) // n_wanted), 1)
            added = np.unique(missing[stride // 2 :: stride])
            progress.advance()
    return np.flatnonzero(is_stored)


def _central_rows(values: Floats, labels: Ints) -> Ints:
    """Return, in order, the row nearest to each cluster's mean."""
    sizes, squares = np.bincount(labels), np.zeros(len(values))
    for column in values.T:
        filled = np.nan_to_num(column)
        squares += (filled - (np.bincount(labels, filled) / sizes)[labels]) ** 2
    least = np.full(len(sizes), np.inf)
    np.minimum.at(least, labels, squares)
    central = np.flatnonzero(squares == least[labels])
    return np.sort(central[np.unique(labels[central], return_index=True)[1]])
