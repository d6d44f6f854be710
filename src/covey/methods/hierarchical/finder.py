"""Finds the nearest of some reference rows: in a k-d tree where possible, else by a full scan."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.progress import stage
from covey.distance.points import Points
from covey.methods.hierarchical.kd_order import kd_order
from covey.methods.hierarchical.kd_tree import build_tree, mark_groups, refit
from covey.methods.hierarchical.neighbors import NOBODY, Search, find_nearest


@dataclass(frozen=True)
class Finder:
    """Searches from rows that are not empty. A tie goes to the first reference row.

    `is_spatial` says that the reference rows are Euclidean and complete. Searches then give
    *costs*: squared distances over the values present. Otherwise a cost is the distance itself.
    """

    is_spatial: bool
    n_jobs: int | None

    def good_order(self, rows: Points) -> Ints:
        """Return an order of the rows in which they search quickly."""
        if not self.is_spatial or not len(rows):
            return np.arange(len(rows))
        values = np.nan_to_num(rows.values) if rows.has_blanks else rows.values
        return kd_order(values, self.n_jobs)[0]

    def nearest(
        self, rows: Points, references: Points, limits: Floats | None = None
    ) -> tuple[Ints, Floats]:
        """Return each row's nearest reference and its cost, or NOBODY if that exceeds its limit."""
        limits = np.full(len(rows), np.inf) if limits is None else limits
        if self.is_spatial:
            apart = np.ones(len(rows), np.int32), np.zeros(len(references), np.int32)
            return self._search(rows, references, *apart, limits.copy())
        nearest, distances, _ = rows.nearest_two(references, self.n_jobs)
        return np.where(distances <= limits, nearest, NOBODY), distances

    def cost_to_own(
        self, rows: Points, references: Points, labels: Ints, reference_labels: Ints
    ) -> Floats:
        """Return each row's cost to the nearest reference with its own label."""
        costs = np.empty(len(rows))
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            own = references.take(reference_labels == label)
            costs[members] = self.nearest(rows.take(members), own)[1]
        return costs

    def cost_to_others(
        self, rows: Points, references: Points, labels: Ints, reference_labels: Ints
    ) -> Floats:
        """Return each row's cost to the nearest reference with another label."""
        costs = np.full(len(rows), np.inf)
        if not reference_labels.any():
            return costs
        if self.is_spatial:
            return self._search(rows, references, labels, reference_labels, costs)[1]
        for label in np.unique(labels):
            others = references.take(reference_labels != label)
            costs[labels == label] = self.nearest(rows.take(labels == label), others)[1]
        return costs

    def distances(self, rows: Points, costs: Floats) -> Floats:
        """Turn costs into distances, scaled up for a row's blanks as R does."""
        if not self.is_spatial:
            return costs
        return np.sqrt(costs / (~np.isnan(rows.values)).mean(axis=1) if rows.has_blanks else costs)

    def _search(
        self, rows: Points, references: Points, groups: Ints, their_groups: Ints, bounds: Floats
    ) -> tuple[Ints, Floats]:
        tree = build_tree(references.values, self.n_jobs)
        tree.groups[: len(references)] = their_groups[tree.ids]
        refit(tree)
        mark_groups(tree)
        each = np.arange(len(rows), dtype=np.int32)
        search = Search(
            points=rows.values,
            eases=np.full(len(rows), 0.5),
            groups=groups.astype(np.int32, copy=False),
            pools=each,
            bounds=bounds,
            nearest=np.empty_like(each),
            costs=np.zeros(len(rows)),
            from_inside=False,
        )
        with stage("Finding the nearest rows") as progress:
            find_nearest(tree, search, each, self.n_jobs, progress)
        return np.append(tree.ids, np.int32(NOBODY)).take(search.nearest), search.costs
