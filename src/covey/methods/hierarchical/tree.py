"""A grown tree together with its table, and one cut through it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.distance.points import Points
from covey.methods.hierarchical.finder import Finder
from covey.methods.hierarchical.leaves import Leaves
from covey.methods.hierarchical.merges import cut_leaves
from covey.methods.hierarchical.stored import StoredRows, central_rows, condense
from covey.methods.numbering import largest_first, renumber


@dataclass(frozen=True)
class Tree:
    """The linkage matrix over some of a table's rows. The others follow their nearest tip."""

    matrix: Floats
    points: Points
    leaves: Leaves
    tip_points: Points
    finder: Finder
    weights: Floats | None
    matches_copies: bool

    @cached_property
    def followers(self) -> tuple[Ints, Ints]:
        """The rows that are neither leaves nor empty, and their nearest tips."""
        follows = ~self.points.is_empty
        follows[self.leaves.rows] = False
        rows = np.flatnonzero(follows)
        if not len(rows):
            return rows, rows
        tips = np.arange(len(self.tip_points))
        everything = StoredRows(self.tip_points, tips, tips, self.finder, self.matches_copies)
        return rows, everything.predict(self.points.take(rows))

    def has_weight(self, rows: Ints) -> Bools:
        return np.ones(len(rows), np.bool_) if self.weights is None else self.weights[rows] > 0

    def labels(self, n_clusters: int) -> Ints:
        """Label every row. Clusters count from the heaviest, and equal ones by their first row."""
        leaf_labels = cut_leaves(self.matrix, n_clusters)
        labels = np.full(len(self.points), -1, np.int32)
        labels[self.leaves.rows] = leaf_labels
        rows, tips = self.followers
        labels[rows] = leaf_labels[self.leaves.firsts[tips]]
        firsts = np.full(n_clusters, len(labels))
        np.minimum.at(firsts, leaf_labels, self.leaves.rows)
        by_first = np.argsort(firsts)
        sizes = np.bincount(labels + 1, self.weights)[1:]
        return renumber(labels, by_first[largest_first(sizes[by_first])])


@dataclass(frozen=True)
class Cut:
    """A tree's labels for one number of clusters, and whether those have a meaningful centre."""

    tree: Tree
    labels: Ints
    is_compact: bool

    def placed_labels(self) -> Ints:
        """Return the labels, with weightless rows placed as new rows are."""
        labels, (rows, _) = self.labels.copy(), self.tree.followers
        if len(weightless := rows[~self.tree.has_weight(rows)]):
            labels[weightless] = self.stored.predict(self.tree.points.take(weightless))
        return labels

    @cached_property
    def stored(self) -> StoredRows:
        """The rows that place new ones. They are chosen on first use, as a scan needs none."""
        tree = self.tree
        tip_rows = tree.leaves.rows[tree.leaves.firsts]
        rows, tips = tree.followers
        counts = tree.has_weight(rows)
        rows, tips = rows[counts], tips[counts]
        points = tree.points.take(np.append(tip_rows, rows)) if len(rows) else tree.tip_points
        tips, labels = np.append(np.arange(len(tip_rows)), tips), self.labels[tip_rows]
        central = central_rows(tree.tip_points, labels)
        kept = condense(points, tips, tree.tip_points, labels, central, tree.finder)
        # Most kept rows lie on borders, so being near one says little about belonging.
        landmarks = np.searchsorted(kept, central if self.is_compact else kept)
        kept_points = tree.tip_points.take(kept)
        return StoredRows(kept_points, labels[kept], landmarks, tree.finder, tree.matches_copies)
