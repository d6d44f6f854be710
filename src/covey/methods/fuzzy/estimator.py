"""The fuzzy c-means estimator."""

from typing import Any, ClassVar

import numpy as np

from covey.arrays import Floats
from covey.compute.rows import LocalRows, Rows
from covey.errors import check_choice, check_number
from covey.explain.summary import Summary
from covey.methods.centers.assign import assign
from covey.methods.centers.estimator import CenterClusterer
from covey.methods.centers.hard import search
from covey.methods.centers.place import Errors
from covey.methods.centers.sketch import is_worth_sketching
from covey.methods.centers.space import Space
from covey.methods.centers.starts import Seeder, plus_plus, representatives, try_starts
from covey.methods.checks import make_rng
from covey.methods.fuzzy.descent import Stop, descend
from covey.methods.fuzzy.fuzziness import choose_m
from covey.methods.fuzzy.passes import memberships
from covey.methods.fuzzy.summary import summarize
from covey.table.saved import Saved

_AUTO_STARTS = 4


def _random_memberships(
    rows: LocalRows, n_clusters: int, space: Space, rng: np.random.Generator
) -> Floats:
    """Return the centres of a random membership matrix: Bezdek's own start."""
    pulls = rng.dirichlet(np.ones(n_clusters), rows.n_rows).T ** 2 * rows.weights
    present = pulls @ ~np.isnan(rows.values)
    sums = pulls @ np.nan_to_num(rows.values - space.origin)
    return (space.origin + sums / np.where(present > 0, present, 1)).astype(rows.dtype)


class FuzzyCMeans(CenterClusterer):
    """Give every row a membership of every cluster, by fuzzy c-means [1]_.

    Choose it over k-means when groups shade into each other and it matters how clearly a row
    belongs. It lowers the sum of membership ** m * squared distance. A pass takes time in
    proportion to rows * columns * clusters, and no memory that grows with the rows. Blanks are
    skipped.

    Parameters
    ----------
    n_clusters : int, default=2
    m : "auto" or float above 1, default="auto"
        Fuzziness: near 1 it is k-means, and larger values share rows out more evenly. "auto" is 2,
        lowered only where 2 would make centres merge, as it does with many columns. A start that
        merges them all the same is passed over.
    init : {"k-means++", "random"} or array of shape (n_clusters, n_columns), default="k-means++"
        "random" starts from a random membership matrix. With given centres there is one run, and
        cluster j is the one that began at centre j; two that are equal never part.
    n_init : "auto" or int, default="auto"
        How many starts to try. "auto" is four, one of them the k-means optimum if `init` is
        "k-means++". They run roughly, on a sample of a large table, and only the best is finished.
        On 128 columns or more the k-means optimum is the only start.
    max_iter : int, default=1000
    tol : float, default=1e-9
        Stop once a step moves the centres by this share of the clusters' radius, or changes the
        objective by this share of itself.
    stop_on : {"centers", "objective"}, default="centers"
    random_state : int, numpy.random.Generator or None, default=None
    n_jobs : int or None, default=None
        Threads to use; None is every core allowed. The result does not depend on it.

    Attributes
    ----------
    cluster_centers_, initial_centers_ : arrays of shape (n_clusters, n_columns)
        Where the best start ended and began.
    memberships_ : array of shape (n_rows, n_clusters)
    labels_ : array of shape (n_rows,)
        Each row's largest membership. An all-blank row has -1, and NaN memberships.
    objective_, m_ : float
    n_iter_, best_start_ : int
    converged_ : bool
    start_objectives_, start_iterations_ : arrays with an entry for each start
    sizes_, within_ss_ : arrays of shape (n_clusters,)
        The weight of the rows with each label, and their squares about their own mean.
    between_ss_ : float
        The squares of the rows' centres about the mean of those.

    References
    ----------
    .. [1] Bezdek (1981), "Pattern Recognition with Fuzzy Objective Function Algorithms".
       doi:10.1007/978-1-4757-0450-1

    Examples
    --------
    >>> model = FuzzyCMeans(n_clusters=2, init=[[0], [10]]).fit([[0], [1], [9], [10]])
    >>> model.predict_proba([[2], [5]]).round(2).tolist()
    [[0.96, 0.04], [0.5, 0.5]]
    """

    _seeders: ClassVar[dict[str, Seeder]] = {"k-means++": plus_plus, "random": _random_memberships}

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        m: float | str = "auto",
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 1000,
        tol: float = 1e-9,
        stop_on: str = "centers",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.stop_on = stop_on
        self.random_state = random_state
        self.n_jobs = n_jobs

    def predict_proba(self, X: Any) -> Floats:
        """Return each row's membership of each cluster."""
        return memberships(self._new_rows(self._read_input(X)), self.cluster_centers_, self.m_)

    def summary(self) -> Summary:
        """Return the centres and how they moved, the memberships, and the sums of squares."""
        self._check_has_fit()
        return summarize(self)

    def continuation(self) -> dict[str, Any]:
        return {**super().continuation(), "m": self.m_}

    def _label_rows(self, rows: Rows) -> None:
        super()._label_rows(rows)
        self.memberships_ = memberships(rows, self.cluster_centers_, self.m_)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("stop_on", self.stop_on, ["centers", "objective"])
        if self.m != "auto":
            check_number("m", self.m, 1, strict=True)

    def _find_centers(self, rows: Rows, start: Floats | None) -> Floats:
        space, stop = self._space, Stop(self.max_iter, self.tol, self.stop_on)
        # Given centres promise a result that no seed changes.
        rng = make_rng(self.random_state if start is None else 0)
        if start is None or self.m == "auto":
            sample = representatives(rows, self.n_clusters, space, rng)
        starts = self._starts(sample, rng) if start is None else [start]
        auto = choose_m(sample, starts[0], space) if self.m == "auto" else None
        self.m_ = auto.m if auto else float(self.m)
        is_trial = start is None and self.n_init == "auto"
        tried_on, until = (sample, stop.loosened()) if is_trial else (rows, stop)
        runs = try_starts(
            tried_on, starts, lambda own, at: descend(own, at, space.origin, self.m_, until)
        )
        self.start_objectives_ = np.array([run.objective for run in runs])
        self.start_iterations_ = np.array([run.n_iter for run in runs])
        # Two centres on one large group can cost less than one there and one on a small group.
        ranks = [(auto and auto.merges(sample, run.centers, space), run.objective) for run in runs]
        self.best_start_ = ranks.index(min(ranks))
        self._initial_centers, best = starts[self.best_start_], runs[self.best_start_]
        if is_trial:
            best = descend(rows, best.centers, space.origin, self.m_, stop)
        self.objective_, self.n_iter_, self.converged_ = best.objective, best.n_iter, best.converged
        return best.centers

    def _starts(self, sample: LocalRows, rng: np.random.Generator) -> list[Floats]:
        count = _AUTO_STARTS if self.n_init == "auto" else int(self.n_init)
        if self.n_init != "auto" or self.init != "k-means++":
            return self._plain_starts(sample, count, rng)
        searched = search(sample, self.n_clusters, self._space, rng)
        if is_worth_sketching(sample, self.n_clusters, self._space):  # There a row is a poor seed.
            return [searched]
        return [searched, *self._plain_starts(sample, count - 1, rng)]

    def _describe_fit(self, rows: Rows, fit: Errors) -> None:
        order = np.argsort(self._tie_order)
        self.initial_centers_ = self._initial_centers[order]
        self.memberships_ = memberships(rows, self.cluster_centers_, self.m_)
        totals = assign(rows, self.cluster_centers_[self._tie_order], self._space)
        present, offsets = totals.present[order], self.cluster_centers_ - self._space.origin
        # A fuzzy centre is not the mean of the rows that bear its label.
        off_mean = (totals.sums[order] - present * offsets) ** 2 / np.where(present > 0, present, 1)
        self.within_ss_ = fit.within - off_mean.sum(axis=1)
        spans = offsets - fit.sizes @ offsets / fit.sizes.sum()
        self.between_ss_ = float(fit.sizes @ (spans**2).sum(axis=1))

    def _state(self) -> dict[str, Any]:
        return {**super()._state(), "m": self.m_}

    def _restore(self, state: Saved) -> None:
        super()._restore(state)
        self.m_ = state.number("m")
        if self.m_ <= 1:
            state.refuse("m", "above 1")
