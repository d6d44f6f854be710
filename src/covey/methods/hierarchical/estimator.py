"""The `Hierarchical` estimator."""

from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from covey.arrays import Floats, Ints
from covey.compute.threads import thread_count
from covey.distance.inputs import learn_metric
from covey.distance.metric import Metric
from covey.distance.points import Points
from covey.errors import CoveyError, check_choice, check_count, check_number
from covey.explain.summary import Summary
from covey.methods.base import Clusterer, Placement
from covey.methods.checks import check_enough_rows
from covey.methods.hierarchical.cophenetic import cophenetic_correlation
from covey.methods.hierarchical.finder import Finder
from covey.methods.hierarchical.grow import grow
from covey.methods.hierarchical.leaves import Leaves, choose_leaves
from covey.methods.hierarchical.linkages import LINKAGES
from covey.methods.hierarchical.merges import clusters_at, linkage_matrix
from covey.methods.hierarchical.stored import StoredRows
from covey.methods.hierarchical.tree import Cut, Tree
from covey.table.matrix import Matrix
from covey.table.saved import Saved
from covey.table.weights import check_weights

_MOST_LEAVES_CORRELATED = 10_000  # In a summary, which should not take quadratic time.
_MERGES_SHOWN = 10
_STORAGE_NOTE = (
    "To place new rows, the model keeps the feature values of some rows: only enough for every "
    "fitted row to keep its label."
)


class Hierarchical(Clusterer):
    """Merge the two closest clusters again and again, and cut the tree into `n_clusters`.

    Choose it to see how groups nest, or to try every number of clusters on one fit. Ward's
    linkage finds compact groups, and Genie [1]_ long or curved ones. Single and Genie linkage
    take memory linear in the rows, as do Ward's, centroid and median linkage on complete
    Euclidean rows. The others take up to 4 * n_samples**2 bytes, and a wide table takes more where
    that is faster. Time is about quadratic [2]_, but nearly linear for the linear-memory linkages
    on a few Euclidean columns.

    Parameters
    ----------
    n_clusters : int, default=2
    linkage : str, default="ward"
        "single", "complete", "average", "weighted", "centroid", "median" or "ward", as in SciPy;
        R's "ward.D", "ward.D2" or "mcquitty"; or "genie".
    metric : str, default="euclidean"
        Any metric of `covey.distance_matrix`, or "precomputed" for a square matrix.
    metric_params : dict, optional
        The metric's `p`, `asymmetric_binary` or `column_weights`.
    gini_threshold : float, default=0.3
        How unequal Genie lets the clusters' sizes grow. Try 0.1 to 0.5; 1 is single linkage.
    n_jobs : int, optional
        Threads. They never change the result.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Clusters count from 0, largest first. A row that is all blank has -1.
    linkage_matrix_ : ndarray of shape (n_leaves - 1, 4)
        The tree in SciPy's format.
    leaf_rows_ : ndarray of shape (n_leaves,)
        Each leaf's position in the table. Rows that are empty or weightless are no leaves, nor,
        as a rule, are incomplete rows under Ward's linkage.
    leaf_names_ : pandas.Index or None
        The leaves' names, if the table was a pandas DataFrame.
    distance_ : Metric or None
        The fitted metric, unless it is Euclidean with no column weights.
    notes_ : list of str
        What was done about blanks, and what the model keeps.

    References
    ----------
    .. [1] Gagolewski, Bartoszuk and Cena (2016), "Genie: a new, fast, and outlier-resistant
       hierarchical clustering algorithm". doi:10.1016/j.ins.2016.05.003
    .. [2] Müllner (2011), "Modern hierarchical, agglomerative clustering algorithms".
       arXiv:1109.2378

    Examples
    --------
    >>> tree = Hierarchical(2, linkage="single").fit([[1], [2], [4], [10], [13]])
    >>> tree.labels_.tolist(), tree.linkage_matrix_[:, 2].tolist()
    ([0, 0, 0, 1, 1], [1.0, 2.0, 3.0, 6.0])
    >>> tree.cut(height=2.5).tolist()
    [0, 0, 0, 1, 2]
    >>> tree.predict([[0], [20]]).tolist()
    [0, 1]
    """

    _source: Cut | StoredRows

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        linkage: str = "ward",
        metric: str = "euclidean",
        metric_params: dict[str, Any] | None = None,
        gini_threshold: float = 0.3,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.metric = metric
        self.metric_params = metric_params
        self.gini_threshold = gini_threshold
        self.n_jobs = n_jobs

    @property
    def takes_categories(self) -> bool:
        return self.metric == "gower"

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Grow the tree and cut it. A row of weight 3 counts as three copies."""
        n_clusters = self._check_parameters()
        matrix = self._learn_input(X)
        weights = check_weights(sample_weight, len(matrix))
        check_enough_rows(n_clusters, matrix.values, weights)
        self._use_metric(self._learn_metric(matrix, weights))
        tree, notes = self._grow(matrix, weights, n_clusters)
        self.notes_ = [*notes, _STORAGE_NOTE]
        self.linkage_matrix_, self.leaf_rows_ = tree.matrix, tree.leaves.rows
        self.leaf_names_ = X.index[self.leaf_rows_] if isinstance(X, pd.DataFrame) else None
        return self._take_cut(tree, n_clusters)

    def cut(self, n_clusters: int | None = None, height: float | None = None) -> Ints:
        """Label the fitted rows with exactly `n_clusters`, or as they stand at `height`."""
        tree = self._tree
        if (n_clusters is None) == (height is None):
            raise CoveyError("Give cut either n_clusters or height, and not both.")
        if height is not None:
            n_clusters = clusters_at(tree.matrix, check_number("height", height))
        count, n_leaves = check_count("n_clusters", n_clusters), len(tree.leaves.rows)
        if count > n_leaves:
            raise CoveyError(
                f"n_clusters={count}, but the tree has only {n_leaves} leaves. Ask for fewer."
            )
        parts_copies = count > len(tree.tip_points)
        return tree.labels(count) if parts_copies else self.with_n_clusters(count).labels_

    def with_n_clusters(self, n_clusters: int) -> Self:
        """Return a fitted copy that cuts the same tree into another number of clusters."""
        tree, other = self._tree, copy(self)
        other.n_clusters = check_count("n_clusters", n_clusters)
        return other._take_cut(tree, other.n_clusters)

    def cophenetic_correlation(self) -> float:
        """Return how well the heights at which leaves join follow their distances (Pearson's r).

        It takes quadratic time and linear memory, and is NaN if either is constant.
        """
        tree = self._tree
        rows = tree.leaves.rows
        weights = np.ones(len(rows)) if tree.weights is None else tree.weights[rows]
        return cophenetic_correlation(tree.matrix, tree.points.take(rows), weights, self.n_jobs)

    def predict(self, X: Any) -> Ints:
        """Return the cluster of each row's nearest stored row, or -1 if it is all blank."""
        matrix = self._read_input(X)
        return self._stored.predict(self._metric.points(matrix))

    def summary(self) -> Summary:
        check_is_fitted(self)
        title = "Hierarchical clustering"
        facts = {"Linkage": self.linkage, "Metric": self.metric, "Clusters": self.n_clusters}
        facts["Rows stored"] = len(self._stored.labels)
        if not isinstance(self._source, Cut):
            return Summary(title, facts, notes=[_STORAGE_NOTE])
        facts["Leaves"] = len(self.leaf_rows_)
        if len(self.leaf_rows_) <= _MOST_LEAVES_CORRELATED:
            facts["Cophenetic correlation"] = self.cophenetic_correlation()
        sizes = pd.DataFrame({"size": np.bincount(self.labels_ + 1)[1:]}).rename_axis("cluster")
        last = pd.DataFrame({"height": self.linkage_matrix_[: -_MERGES_SHOWN - 1 : -1, 2]})
        last.index = pd.RangeIndex(1, len(last) + 1, name="clusters left")
        return Summary(title, facts, {"Sizes": sizes, "Last merges": last}, self.notes_)

    def _check_parameters(self) -> int:
        check_choice("linkage", self.linkage, LINKAGES)
        thread_count(self.n_jobs)
        if check_number("gini_threshold", self.gini_threshold) > 1:
            raise CoveyError(f"gini_threshold={self.gini_threshold}, but it must be from 0 to 1.")
        return check_count("n_clusters", self.n_clusters)

    def _learn_metric(self, matrix: Matrix, weights: Floats | None) -> Metric:
        metric = learn_metric(matrix, self.metric, self.metric_params, weights)
        if metric.name == "euclidean" and matrix.has_blanks:
            # A column with no value at all would leave no row complete.
            is_used = ~np.isnan(matrix.values).all(axis=0)
            return replace(metric, weights=metric.weights * is_used)
        return metric

    def _use_metric(self, metric: Metric) -> None:
        self._metric = metric
        is_plain = metric.name == "euclidean" and metric.columns == self.columns_
        self.distance_ = None if is_plain else metric

    def _grow(
        self, matrix: Matrix, weights: Floats | None, n_clusters: int
    ) -> tuple[Tree, list[str]]:
        linkage, points = LINKAGES[self.linkage], self._metric.points(matrix)
        is_euclidean, is_given = self.distance_ is None, self.metric == "precomputed"
        wants_complete = is_euclidean and linkage == LINKAGES["ward"]
        is_leaf, notes = choose_leaves(points, weights, n_clusters, wants_complete)
        values = matrix.values if is_given else points.values
        check_enough_rows(n_clusters, values, is_leaf.astype(np.float64))
        leaves = Leaves.of(values, weights, is_leaf)
        # Taking rows copies them, so that later changes to the caller's array cannot reach us.
        tip_points = points.take(leaves.rows[leaves.firsts])
        points = (
            tip_points if len(tip_points) == len(points) else points.take(np.arange(len(points)))
        )
        finder = self._finder(tip_points)
        merges = grow(
            tip_points,
            leaves.tip_weights,
            linkage,
            is_spatial=finder.is_spatial,
            gini_threshold=float(self.gini_threshold),
            n_jobs=self.n_jobs,
        )
        joined = linkage_matrix(leaves.with_copies(merges))
        weights = None if weights is None else weights.copy()
        return Tree(joined, points, leaves, tip_points, finder, weights, not is_given), notes

    def _finder(self, references: Points) -> Finder:
        has_blanks = references.has_blanks and np.isnan(references.values).any()
        return Finder(self.distance_ is None and not has_blanks, self.n_jobs)

    def _take_cut(self, tree: Tree, n_clusters: int) -> Self:
        if n_clusters > (n_tips := len(tree.tip_points)):
            raise CoveyError(
                f"n_clusters={n_clusters}, but the tree has only {n_tips} distinct rows. "
                f"Ask for {n_tips} clusters or fewer."
            )
        is_compact = not LINKAGES[self.linkage].follows_spanning_tree
        self._source = Cut(tree, tree.labels(n_clusters), is_compact)
        self.labels_ = self._source.placed_labels()
        return self

    @property
    def _tree(self) -> Tree:
        check_is_fitted(self)
        if not isinstance(self._source, Cut):
            raise CoveyError("A loaded model places new rows but holds no tree. Fit it again.")
        return self._source.tree

    @property
    def _stored(self) -> StoredRows:
        return self._source.stored if isinstance(self._source, Cut) else self._source

    def _place(self, matrix: Matrix) -> Placement:
        return self._stored.place(self._metric.points(matrix))

    def _state(self) -> dict[str, Any]:
        return {
            "linkage": self.linkage,
            "metric": self._metric.export_state(),
            "is_spatial": self._stored.finder.is_spatial,
            "rows": self._stored.points.values,
            "labels": self._stored.labels,
            "landmarks": self._stored.landmarks,
        }

    def _restore(self, state: Saved) -> None:
        metric = Metric.import_state(state.part("metric"))
        if [c.name for c in metric.columns] != [c.name for c in self.columns_]:
            state.refuse("metric", "fitted on the same columns")
        self._use_metric(metric)
        points = metric.import_points(state, "rows")
        labels = state.ints("labels", (len(points),), below=len(points)).astype(np.int32)
        if not np.bincount(labels).all():
            state.refuse("labels", "numbered without gaps")
        landmarks = state.ints("landmarks", (None,), below=len(points))
        if set(labels[landmarks]) != set(labels):
            state.refuse("landmarks", "rows of every cluster")
        is_spatial = state.value("is_spatial", bool) and self._finder(points).is_spatial
        self.linkage, self.metric = state.choice("linkage", LINKAGES), metric.name
        self.n_clusters = int(labels.max()) + 1
        finder = Finder(is_spatial, self.n_jobs)
        self._source = StoredRows(points, labels, landmarks, finder, metric.name != "precomputed")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.metric == "precomputed":
            tags.input_tags.pairwise = tags.input_tags.positive_only = True
            tags.input_tags.allow_nan = False
        return tags
