"""The few rows that a model keeps, such that the nearest one gives each fitted row its label.

They are chosen by Hart's condensed nearest neighbour rule, doi:10.1109/TIT.1968.1054155: start
from one row a cluster, and add rows that come out wrong until none does.
"""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Ints
from covey.compute.progress import stage
from covey.distance.duplicates import first_copies
from covey.distance.points import Points
from covey.methods.base import Placement
from covey.methods.hierarchical.finder import Finder
from covey.methods.hierarchical.neighbors import NOBODY

# Each round enlarges the store by a share that rises with the table's size and reaches 1 here.
# Small steps keep fewer rows; large ones need fewer passes over the table.
_ROWS_FOR_DOUBLING = 200_000
_LEAST_GROWTH = 0.05
_MEDOID_SAMPLE = 500


@dataclass(frozen=True)
class StoredRows:
    """Rows and their labels. With `matches_copies`, a copy of a row takes its label on a tie.

    Distances to a cluster are measured to the nearest of its `landmarks`, which are positions.
    """

    points: Points
    labels: Ints
    landmarks: Ints
    finder: Finder
    matches_copies: bool

    def predict(self, points: Points) -> Ints:
        labels = np.full(len(points), -1, np.int32)
        rows, measured = self._searchable(points)
        labels[rows] = self._labels_of(measured)
        return labels

    def place(self, points: Points) -> Placement:
        blank = np.full(len(points), np.nan)
        placement = Placement(np.full(len(points), -1, np.int32), blank, blank.copy())
        rows, measured = self._searchable(points)
        placement.labels[rows] = labels = self._labels_of(measured)
        finder, marks = self.finder, self.landmarks
        search = measured, self.points.take(marks), labels, self.labels[marks]
        placement.distance[rows] = finder.distances(measured, finder.cost_to_own(*search))
        placement.next_distance[rows] = finder.distances(measured, finder.cost_to_others(*search))
        return placement

    def _searchable(self, points: Points) -> tuple[Ints, Points]:
        """Return the positions and points of the rows that are not empty, in a good order."""
        rows = np.flatnonzero(~points.is_empty)
        rows = rows[self.finder.good_order(points.take(rows))]
        return rows, points.take(rows)

    def _labels_of(self, points: Points) -> Ints:
        if not len(points):
            return self.labels[:0]
        nearest = self.finder.nearest(points, self.points)[0]
        if self.matches_copies:
            # With blanks, or by angle, rows that differ can be at no distance from each other.
            copies = first_copies(np.vstack([self.points.values, points.values]))[-len(points) :]
            nearest = np.where(copies < len(self.points), copies, nearest)
        return self.labels[nearest]


def condense(
    points: Points, tips: Ints, tip_points: Points, labels: Ints, added: Ints, finder: Finder
) -> Ints:
    """Return `added` and more tips, in order, such that each point gets labels[its own tip]."""
    order = _by_value(points)
    order = order[finder.good_order(points.take(order))]
    points, tips = points.take(order), tips[order]
    wanted, costs, nearest = labels[tips], np.full(len(tips), np.inf), np.full(len(tips), NOBODY)
    is_stored, is_wrong = np.zeros(len(labels), np.bool_), np.zeros(len(tips), np.bool_)
    growth = np.clip(len(points) / _ROWS_FOR_DOUBLING, _LEAST_GROWTH, 1)
    with stage("Choosing the rows to keep") as progress:
        while len(added):
            is_stored[added] = True
            found, found_costs = finder.nearest(points, tip_points.take(added), costs)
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


def central_rows(points: Points, labels: Ints) -> Ints:
    """Return, in order, each cluster's medoid among an even sample of its rows."""
    central = []
    order = _by_value(points)
    order = order[np.argsort(labels[order], kind="stable")]
    for members in np.split(order, np.bincount(labels).cumsum()[:-1]):
        sample = members[:: len(members) // _MEDOID_SAMPLE + 1]
        sampled = points.take(sample)
        central.append(sample[sampled.to(sampled, 1).sum(axis=1).argmin()])
    return np.sort(central)


def _by_value(points: Points) -> Ints:
    """Sort along a skew direction, so that the table's own order does not decide what is kept."""
    direction = np.log(np.arange(points.values.shape[1]) + np.pi)
    return np.argsort(np.einsum("ij,j->i", np.nan_to_num(points.values), direction))
