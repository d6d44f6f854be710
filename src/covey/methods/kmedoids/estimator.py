"""The KMedoids estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from covey.arrays import Floats, Ints
from covey.distance.inputs import learn_metric
from covey.distance.metric import Metric
from covey.errors import CoveyError, check_choice, check_count
from covey.explain.summary import Summary
from covey.methods.base import Clusterer, Placement
from covey.methods.checks import check_enough_rows, make_rng
from covey.methods.kmedoids.plan import INITS, Plan
from covey.methods.kmedoids.table import Table
from covey.methods.numbering import largest_first, renumber
from covey.table.matrix import Matrix
from covey.table.saved import Saved
from covey.table.weights import check_weights


class KMedoids(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer):
    """Group rows around the `n_clusters` rows that represent them best.

    Choose it over k-means when centres must be real rows, when far rows should not drag them, or
    when the distance is not Euclidean. A pass of FasterPAM [1]_ takes time as n_samples**2. Cheap
    distances are recomputed rather than stored, so memory is linear.

    Parameters
    ----------
    n_clusters : int
    metric : str
        Any that `covey.distance_matrix` takes, so "gower" for a table with categories. With
        "precomputed", `fit` takes a square matrix, and `predict` the distances to the fitted rows.
    metric_params : dict, optional
        The metric's `p`, `asymmetric_binary` or `column_weights`.
    init : str, row positions or centres
        "k-medoids++", "random", or "build", which runs PAM itself. "auto" is "k-medoids++", and on
        small tables PAM as well. A given centre starts from the nearest row.
    n_init : int or "auto"
        Random starts, of which the best is kept. "auto" is 4 on small tables, and falls to 1.
    max_iter : int
        The most passes over the candidates in one start.
    max_rows : int
        A longer table is searched on a sample that favours far rows, and each medoid is then
        improved on its whole cluster.
    random_state, n_jobs
        As in scikit-learn; by default every core is used. Threads never change the result.

    Attributes
    ----------
    labels_, sizes_ : ndarray
    medoid_indices_ : ndarray
        The medoids' positions in the fitted table.
    cluster_centers_ : ndarray
        Their values, with blanks filled from near rows. Absent for "precomputed".
    inertia_ : float
        The weighted sum of the rows' distances to their medoids.
    n_iter_, converged_
        The best start's passes, and whether it ended because no exchange helps.
    distance_ : Metric
    notes_ : list of str
        Says if a sample was used.

    References
    ----------
    .. [1] Schubert and Rousseeuw (2021), "Fast and eager k-medoids clustering",
       Information Systems 101, 101804. doi:10.1016/j.is.2021.101804

    Examples
    --------
    >>> ages = [[21], [22], [23], [60], [61], [95]]
    >>> model = KMedoids(n_clusters=2, random_state=0).fit(ages)
    >>> sorted(model.cluster_centers_.ravel().tolist())  # 95 does not drag its centre.
    [22.0, 61.0]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        metric: str = "euclidean",
        metric_params: dict[str, Any] | None = None,
        init: Any = "auto",
        n_init: int | str = "auto",
        max_iter: int = 300,
        max_rows: int = 20_000,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.metric_params = metric_params
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.max_rows = max_rows
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def takes_categories(self) -> bool:
        return self.metric == "gower"

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the medoids. A row of weight 3 counts as three copies."""
        k = check_count("n_clusters", self.n_clusters)
        table = self._read_table(X, sample_weight, k)
        plan = Plan(
            k,
            self._read_init(table, k),
            None if self.n_init == "auto" else check_count("n_init", self.n_init),
            check_count("max_iter", self.max_iter),
            check_count("max_rows", self.max_rows),
            make_rng(self.random_state),
        )
        table, medoids, self.n_iter_, self.converged_, notes = plan.solve(table)
        self.notes_ = list(notes)
        by_size = isinstance(self.init, str)
        self._record(table, np.sort(medoids) if by_size else medoids, by_size)
        return self

    def transform(self, X: Any) -> Floats:
        """Return each row's distance to each medoid."""
        matrix = self._read_input(X)  # First, since it refuses an estimator that is not fitted.
        points = self.distance_.points(matrix)
        distances = points.to(self._medoids.take(self._order), self.n_jobs)
        distances[points.is_empty] = np.nan
        return distances

    def summary(self) -> Summary:
        """Describe the fit: its cost, and each cluster's size, spread and medoid."""
        self._check_has_fit()
        facts = {
            "Metric": self.distance_.name,
            "Total distance": self.inertia_,
            "Mean distance": self.inertia_ / self._clusters["weight"].sum(),
            "Passes": self.n_iter_,
            "Converged": self.converged_,
        }
        tables = {"Clusters": self._clusters.drop(columns="weight")}
        if self.distance_.name != "precomputed":
            medoids = Matrix(self.cluster_centers_, self.columns_).to_frame()
            tables["Medoids"] = medoids.rename_axis("cluster")
        return Summary(f"k-medoids with {len(self._order)} clusters", facts, tables, self.notes_)

    @property
    def _n_features_out(self) -> int:
        return len(self._order)

    def _read_table(self, X: Any, sample_weight: Any, k: int) -> Table:
        matrix = self._learn_input(X)
        weights = check_weights(sample_weight, len(matrix))
        weights = np.ones(len(matrix)) if weights is None else weights
        check_enough_rows(k, matrix.values, weights)
        self.distance_ = learn_metric(matrix, self.metric, self.metric_params, weights)
        return Table(matrix, weights, self.distance_, self.n_jobs)

    def _read_init(self, table: Table, k: int) -> str | Ints:
        """Return the name of a way to start, or the rows that `init` gives or is nearest to."""
        if isinstance(self.init, str):
            check_choice("init", self.init, INITS)
            return self.init
        if np.ndim(self.init) == 2 and self.metric != "precomputed":
            centers = Matrix(self._read_centers(self.init, k), self.columns_)
            found = self.distance_.points(centers).nearest_two(
                table.points.take(table.counted), self.n_jobs
            )
            return table.counted[found.position]
        rows = np.asarray(self.init)
        if (
            rows.shape != (k,)
            or rows.dtype.kind not in "iu"
            or not np.isin(rows, table.counted).all()
        ):
            raise CoveyError(
                f"init={self.init!r}, but it must be a method's name, {k} centres, or the "
                f"positions of {k} rows, each with a value and a weight."
            )
        return rows

    def _record(self, table: Table, medoids: Ints, by_size: bool) -> None:
        # The medoids stay in the order that settled ties; `_order` lists them by cluster number.
        self._medoids = self.distance_.keep(table.as_medoids(medoids))
        slots, distances, _ = table.points.nearest_two(self._medoids, self.n_jobs)
        rows, k = table.counted, len(medoids)
        masses = np.bincount(slots[rows], table.weights[rows], k)
        costs = np.bincount(slots[rows], table.weights[rows] * distances[rows], k)
        self._order = largest_first(masses) if by_size else np.arange(k)
        self.labels_ = renumber(slots, self._order)
        self.medoid_indices_ = medoids[self._order]
        self.sizes_ = np.bincount(self.labels_ + 1, minlength=k + 1)[1:]
        self.inertia_ = float(costs.sum())
        if self.metric == "precomputed":
            self.__dict__.pop("cluster_centers_", None)
        else:
            self.cluster_centers_ = table.completed(self.medoid_indices_).values
        radii = np.zeros(k)
        np.maximum.at(radii, self.labels_[rows], distances[rows])
        self._clusters = pd.DataFrame(
            {
                "size": self.sizes_,
                "weight": masses[self._order],
                "medoid row": self.medoid_indices_,
                "mean distance": (costs / np.where(masses > 0, masses, np.nan))[self._order],
                "largest distance": radii,
            }
        ).rename_axis("cluster")

    def _place(self, matrix: Matrix) -> Placement:
        slots, *distances = self.distance_.points(matrix).nearest_two(self._medoids, self.n_jobs)
        return Placement(renumber(slots, self._order), *distances)

    def _state(self) -> dict[str, Any]:
        return {
            "metric": self.distance_.export_state(),
            "medoids": self._medoids.values,
            "order": self._order,
            "centers": getattr(self, "cluster_centers_", None),
        }

    def _restore(self, state: Saved) -> None:
        self.distance_ = Metric.import_state(state.part("metric"))
        self._medoids = self.distance_.import_points(state, "medoids")
        self.metric, self.n_clusters = self.distance_.name, len(self._medoids)
        self._order = state.ints("order", (self.n_clusters,), below=self.n_clusters)
        if len(set(self._order)) < self.n_clusters:
            state.refuse("order", "each cluster once")
        if state.has("centers"):
            shape = self.n_clusters, len(self.columns_)
            self.cluster_centers_ = state.floats("centers", shape, blanks=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.allow_nan = self.metric != "precomputed"
        return tags
