"""The k-means estimator."""

from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.compute.rows import LocalRows, Rows
from covey.errors import CoveyError, check_choice
from covey.explain.summary import Summary
from covey.methods.centers.assign import assign
from covey.methods.centers.hard import HardClusterer
from covey.methods.centers.lloyd import Descent, lloyd
from covey.methods.centers.place import Errors
from covey.methods.centers.sweeps import hartigan_wong, macqueen
from covey.methods.centers.tables import by_column
from covey.methods.kmeans.trace import Iteration, trace_lloyd

_SWEEPS = {"macqueen": macqueen, "hartigan": hartigan_wong}


class KMeans(HardClusterer):
    """Group rows around `n_clusters` means, so that the squared distances to them are least.

    Choose it first for columns of numbers on comparable scales: it is the fastest method, and
    finds compact groups of similar spread. A pass takes time in proportion to rows * columns *
    clusters at most, and about 16 bytes a row. Blanks are skipped.

    Parameters
    ----------
    n_clusters : int, default=2
    init : {"k-means++", "random"} or array of shape (n_clusters, n_columns), default="k-means++"
        With given centres there is one run, and cluster j is the one that began at centre j.
    n_init : "auto" or int, default="auto"
        A number runs that many plain starts and keeps the best. "auto" searches on a sample and
        moves misplaced centres [3]_, which finds a better optimum than ten starts, and sooner.
    algorithm : {"auto", "lloyd", "macqueen", "hartigan"}, default="auto"
        "auto" and "lloyd" are Lloyd's iteration [1]_, sped up by exact bounds. The others move one
        row at a time on one thread; Hartigan-Wong [2]_ is R's default.
    max_iter : int, default=300
    tol : float, default=0
        Stop Lloyd's iteration once the centres' squared moves add up to this share of the
        columns' mean variance. With 0, stop when no row changes cluster.
    trace : bool, default=False
        Keep every iteration of a run of Lloyd's algorithm in `trace_`, for teaching. With
        ``n_init="auto"`` there is then one plain start.
    random_state : int, numpy.random.Generator or None, default=None
    n_jobs : int or None, default=None
        Threads to use; None is every core allowed. The result does not depend on it.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_columns)
    labels_ : array of shape (n_rows,)
        Clusters count from 0, largest first. An all-blank row has -1.
    sizes_, within_ss_ : arrays of shape (n_clusters,)
        Each cluster's weight, and its sum of squared distances to its centre.
    inertia_, between_ss_, total_ss_ : float
        The sums of squares within clusters, between them, and about the grand mean.
    n_iter_ : int
    converged_ : bool
    trace_ : list of Iteration

    References
    ----------
    .. [1] Lloyd (1982), "Least squares quantization in PCM". doi:10.1109/TIT.1982.1056489
    .. [2] Hartigan and Wong (1979), "A k-means clustering algorithm". doi:10.2307/2346830
    .. [3] Fritzke (2020), "Breathing k-means". arXiv:2006.15666

    Examples
    --------
    >>> model = KMeans(n_clusters=2, random_state=0).fit([[1, 1], [2, 1], [3, 1], [8, 5], [9, 5]])
    >>> model.cluster_centers_.tolist()
    [[2.0, 1.0], [8.5, 5.0]]
    >>> model.predict([[7, float("nan")]]).tolist()
    [1]
    """

    trace_: list[Iteration]

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        algorithm: str = "auto",
        max_iter: int = 300,
        tol: float = 0.0,
        trace: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.algorithm = algorithm
        self.max_iter = max_iter
        self.tol = tol
        self.trace = trace
        self.random_state = random_state
        self.n_jobs = n_jobs

    def summary(self) -> Summary:
        """Return the sums of squares, and each cluster's size and centre."""
        self._check_has_fit()
        facts = {
            "Total sum of squares": self.total_ss_,
            "Within clusters": self.inertia_,
            "Between clusters": self.between_ss_,
            "Between / total, %": 100 * self.between_ss_ / (self.total_ss_ or 1),
            "Iterations": self.n_iter_,
            "Converged": self.converged_,
        }
        clusters = pd.DataFrame({"size": self.sizes_, "within_ss": self.within_ss_})
        tables = {
            "Clusters": clusters.rename_axis("cluster"),
            "Centres": by_column(self.cluster_centers_, self.columns_),
        }
        return Summary(f"K-means with {self.n_clusters} clusters", facts, tables)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("algorithm", self.algorithm, ["auto", "lloyd", *_SWEEPS])
        if self.trace and self.algorithm in _SWEEPS:
            raise CoveyError(f"trace=True follows Lloyd's algorithm, not {self.algorithm!r}.")

    def _option_for_memory(self) -> str | None:
        if self.trace:
            return "trace=True"
        return f"algorithm={self.algorithm!r}" if self.algorithm in _SWEEPS else None

    def _starts(self, sample: LocalRows, rng: np.random.Generator) -> list[Floats]:
        if self.trace and self.n_init == "auto":  # A search would leave nothing to watch.
            return self._plain_starts(sample, 1, rng)
        return super()._starts(sample, rng)

    def _descend(self, rows: Rows, start: Floats, least_shift: float) -> Descent:
        if self.algorithm in _SWEEPS:
            local = rows.in_memory()
            return _SWEEPS[self.algorithm](local, start, self._space, self.max_iter)
        return lloyd(rows, start, self._space, self.max_iter, least_shift)

    def _describe_fit(self, rows: Rows, fit: Errors) -> None:
        super()._describe_fit(rows, fit)
        self.within_ss_ = fit.within
        self.between_ss_ = self._between_ss(rows)
        self.total_ss_ = self.inertia_ + self.between_ss_
        if self.trace:
            start = self._initial_centers
            steps = trace_lloyd(rows.in_memory(), start, self._space, self.n_iter_)
            self.trace_ = [step.renumbered(np.argsort(self._tie_order)) for step in steps]

    def _between_ss(self, rows: Rows) -> float:
        """Return what the error would gain if the grand mean were the only centre."""
        centers = self.cluster_centers_[self._tie_order]
        totals = assign(rows, centers, self._space)
        present, offsets = totals.present, centers - self._space.origin
        spans = offsets - totals.sums.sum(axis=0) / np.maximum(present.sum(axis=0), 1e-300)
        # The residuals are zero once the centres are their clusters' means.
        residuals = totals.sums - present * offsets
        return float((spans * (present * spans + 2 * residuals)).sum())
