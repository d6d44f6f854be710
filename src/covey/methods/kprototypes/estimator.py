"""The k-prototypes estimator."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.compute.rows import Rows
from covey.distance.formulas import ABSOLUTE, MISMATCH, SQUARE
from covey.distance.metric import Metric
from covey.errors import CoveyError, check_choice, check_number
from covey.explain.summary import Summary
from covey.methods.centers.estimator import HeadStart
from covey.methods.centers.hard import HardClusterer
from covey.methods.centers.lloyd import Descent, lloyd
from covey.methods.centers.place import Errors
from covey.methods.centers.space import Space, make_space
from covey.methods.centers.sweeps import macqueen
from covey.methods.centers.tables import by_column, quartiles_by_cluster
from covey.methods.kprototypes.spread import estimate_gamma, measure_spreads, ranges
from covey.table.frames import check_columns
from covey.table.matrix import Matrix
from covey.table.saved import Saved

_SUMMARY_ROWS = 100_000


class KPrototypes(HardClusterer):
    """Group rows of numbers and categories around prototypes, by Huang's k-prototypes [1]_.

    Choose it for a mixed table. A row's distance to a prototype adds the numbers' squared
    differences and `gamma` for each category that differs; prototypes hold means and modes. With
    only numbers it is k-means, and with only categories k-modes. A pass takes time in proportion to
    rows * columns * clusters at most. Blanks are skipped.

    Parameters
    ----------
    n_clusters : int, default=2
    gamma : float, a weight for each column, a mapping from names to weights, or None
        R's lambda. None estimates it as clustMixType [2]_ does: the numbers' mean variance over the
        categories' mean Gini impurity. Under Gower's distance, None is 1.
    categorical : list of names or positions, or None
        Columns of numbers to treat as categories. Text, booleans and categoricals always are.
    metric : {"huang", "gower"}, default="huang"
        Gower's distance adds absolute differences over each column's range, and its prototypes
        hold medians. It ranks ordered categories, which Huang's treats as unordered.
    algorithm : {"batch", "online"}, default="batch"
        "online" is Huang's own: it updates the prototypes after every row that moves.
    init : {"k-means++", "random"} or a table of n_clusters prototypes, default="k-means++"
    n_init : "auto" or int, default="auto"
    max_iter : int, default=300
    tol : float, default=0
    random_state : int, numpy.random.Generator or None, default=None
    n_jobs : int or None, default=None
        These six mean what they mean for `KMeans`.

    Attributes
    ----------
    prototypes_ : DataFrame
        In the table's own column order, names and levels.
    cluster_centers_ : array of shape (n_clusters, n_columns)
        The same, with each level as its position in ``columns_[j].levels``.
    labels_, sizes_, within_ : arrays
        Each row's cluster, and each cluster's weight and total distance to its prototype.
    gamma_ : float, or an array with a weight for each column
    inertia_ : float
    n_iter_ : int
    converged_ : bool

    References
    ----------
    .. [1] Huang (1998), "Extensions to the k-means algorithm for clustering large data sets with
       categorical values". doi:10.1023/A:1009769707641
    .. [2] Szepannek (2018), "clustMixType". doi:10.32614/RJ-2018-048

    Examples
    --------
    >>> table = pd.DataFrame({"plan": list("AABBB"), "age": [20, 24, 50, 58, None]})
    >>> KPrototypes(n_clusters=2, random_state=0).fit(table).prototypes_.to_dict("list")
    {'plan': ['B', 'A'], 'age': [54.0, 22.0]}
    """

    # Under Gower's distance: the position of each ordered column, and the ranks of its levels.
    _ranks: dict[int, Floats]

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        gamma: Any = None,
        categorical: Any = None,
        metric: str = "huang",
        algorithm: str = "batch",
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 0.0,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.gamma = gamma
        self.categorical = categorical
        self.metric = metric
        self.algorithm = algorithm
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def takes_categories(self) -> bool:
        return True

    @property
    def prototypes_(self) -> pd.DataFrame:
        return by_column(self._unranked_centers(), self.columns_)

    @property
    def distance_(self) -> Metric:
        """The method's own distance between rows, for the validity indices."""
        numbers = "manhattan" if self.metric == "gower" else "sqeuclidean"
        weights = self._space.weights.copy()
        for j, ranks in self._ranks.items():  # Rows hold positions, so space the ranks evenly.
            weights[j] *= np.ptp(ranks) / max(len(ranks) - 1, 1)
        return Metric.mixed(numbers, self._space.terms == MISMATCH, weights)

    def summary(self) -> Summary:
        """Return the prototypes, and each column's quartiles or level shares by cluster."""
        self._check_has_fit()
        facts = {
            "Gamma": self.gamma_,
            "Total distance": self.inertia_,
            "Iterations": self.n_iter_,
            "Converged": self.converged_,
        }
        clusters = pd.DataFrame({"size": self.sizes_, "within": self.within_})
        tables = {"Clusters": clusters.rename_axis("cluster"), "Prototypes": self.prototypes_}
        sample, labels = self._summarized
        for name, cells in sample.to_frame().items():
            if isinstance(cells.dtype, pd.CategoricalDtype):
                shares = pd.crosstab(
                    labels[labels >= 0], cells[labels >= 0].array, normalize="index"
                )
                tables[f"Column {name}"] = shares.rename_axis(index="cluster", columns=None)
            else:
                tables[f"Column {name}"] = quartiles_by_cluster(cells.to_numpy(), labels)
        sampled = len(labels) < len(self.labels_)
        notes = [f"The columns are described from {len(labels):,} rows."] if sampled else []
        return Summary(f"K-prototypes with {self.n_clusters} clusters", facts, tables, notes)

    def continuation(self) -> dict[str, Any]:
        prototypes = Matrix(self._unranked_centers(), self.columns_)
        return {**super().continuation(), "init": HeadStart(prototypes)}

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("metric", self.metric, ["huang", "gower"])
        check_choice("algorithm", self.algorithm, ["batch", "online"])
        if self.metric == "gower" and self.algorithm == "online":
            raise CoveyError(
                "Medians cannot be updated row by row. Use algorithm='batch' with Gower."
            )

    def _option_for_memory(self) -> str | None:
        if self.metric == "gower":
            return "metric='gower'"
        return "algorithm='online'" if self.algorithm == "online" else None

    def _learn_space(self, rows: Rows) -> Rows:
        self._ranks = {}
        self._unranked = rows
        if self.metric == "huang":
            estimated = self.gamma is None or isinstance(self.gamma, Mapping | pd.Series)
            weights = self._column_weights(estimate_gamma(rows, self.columns_) if estimated else 1)
        else:
            for j, counts in enumerate(measure_spreads(rows, self.columns_).level_weights):
                if self.columns_[j].kind == "ordered":
                    self._ranks[j] = counts.cumsum() - (counts - 1) / 2
            rows = self._ranked_rows(rows)
            spans = ranges(rows.in_memory())
            is_scaled = (self._terms() == ABSOLUTE) & (spans > 0)
            weights = self._column_weights(1.0) / np.where(is_scaled, spans, 1)
        self._space = self._make_space(rows.head(), weights)
        return rows

    def _column_weights(self, default_gamma: float) -> Floats:
        """Set `gamma_`, and return what multiplies each column's term."""
        names = [column.name for column in self.columns_]
        is_category = self._terms() == MISMATCH
        if self.gamma is None or np.isscalar(self.gamma):
            self.gamma_: Any = (
                default_gamma if self.gamma is None else check_number("gamma", self.gamma)
            )
            weights = np.where(is_category, self.gamma_, 1.0)
        else:
            given = self.gamma
            if isinstance(given, Mapping | pd.Series):
                check_columns(given.keys(), names, "gamma")
                defaults = np.where(is_category, default_gamma, 1.0)
                given = [
                    given.get(name, default) for name, default in zip(names, defaults, strict=True)
                ]
            if len(given) != len(names):
                raise CoveyError(
                    f"gamma has {len(given)} weights, but there are {len(names)} columns."
                )
            self.gamma_ = weights = np.array([check_number("gamma", weight) for weight in given])
        return weights * [column.weight for column in self.columns_]

    def _terms(self) -> Any:
        if self.metric == "huang":
            return np.array([SQUARE if c.kind == "number" else MISMATCH for c in self.columns_])
        return np.array([MISMATCH if c.kind == "category" else ABSOLUTE for c in self.columns_])

    def _make_space(self, head: Floats, weights: Floats) -> Space:
        n_levels = np.array([len(column.levels) for column in self.columns_])
        return make_space(head, self._terms(), weights, n_levels)

    def _ranked(self, values: Floats) -> Floats:
        values = values.copy()
        for j, ranks in self._ranks.items():
            values[:, j] = np.interp(values[:, j], np.arange(len(ranks)), ranks)
        return values

    def _unranked_centers(self) -> Floats:
        centers = self.cluster_centers_.copy()
        for j, ranks in self._ranks.items():
            centers[:, j] = np.abs(centers[:, j, None] - ranks).argmin(axis=1)
        return centers

    def _ranked_rows(self, rows: Rows) -> Rows:
        if not self._ranks:
            return rows
        local = rows.in_memory()
        return local.like(self._ranked(local.values), local.weights)

    def _new_rows(self, matrix: Matrix) -> Rows:
        return self._ranked_rows(super()._new_rows(matrix))

    def _given_start(self, centers: Any, dtype: np.dtype[Any]) -> Floats:
        return self._ranked(super()._given_start(centers, dtype))

    def _as_distance(self, costs: Floats) -> Floats:
        return costs if self.metric == "gower" else np.sqrt(costs)

    def _descend(self, rows: Rows, start: Floats, least_shift: float) -> Descent:
        if self.algorithm == "online":
            return macqueen(rows.in_memory(), start, self._space, self.max_iter)
        return lloyd(rows, start, self._space, self.max_iter, least_shift)

    def _describe_fit(self, rows: Rows, fit: Errors) -> None:
        super()._describe_fit(rows, fit)
        self.within_ = fit.within
        sample = self._unranked.sample(_SUMMARY_ROWS, np.random.default_rng(0))
        del self._unranked
        matrix = Matrix(sample.values, self.columns_)
        self._summarized = matrix, self.labels_ if sample is rows else self.predict(matrix)

    def _state(self) -> dict[str, Any]:
        ranks = {str(j): ranks for j, ranks in self._ranks.items()}
        own = {"metric": self.metric, "weights": self._space.weights, "ranks": ranks}
        return {**super()._state(), **own}

    def _restore(self, state: Saved) -> None:
        super()._restore(state)
        self.metric = state.choice("metric", ["huang", "gower"])
        weights = state.floats("weights", (len(self.columns_),), least=0)
        self._space = self._make_space(self.cluster_centers_, weights)
        self._ranks = {
            j: state.part("ranks").floats(str(j), (len(column.levels),))
            for j, column in enumerate(self.columns_)
            if column.kind == "ordered" and self.metric == "gower"
        }
        n_levels = np.array([max(len(column.levels), 1) for column in self.columns_])
        codes = self.cluster_centers_[:, self._terms() == MISMATCH]
        if ((codes < 0) | (codes > n_levels[self._terms() == MISMATCH] - 1)).any():
            state.refuse("centers", "positions of levels in columns of categories")
