"""The driver behind every method with centres: input, starts, numbering and new rows."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.lazy import by_blocks
from covey.compute.rows import Block, LocalRows, Rows
from covey.errors import check_choice, check_count, check_number
from covey.methods.base import Placement
from covey.methods.centers.passing import RowPasser
from covey.methods.centers.place import Errors, labels_and_errors, labels_step, nearest_step
from covey.methods.centers.space import Space, make_space
from covey.methods.centers.starts import Seeder, plus_plus, random_rows
from covey.methods.numbering import largest_first, renumber
from covey.table.matrix import Matrix
from covey.table.saved import Saved

_CONTINUATION_TOL = 1e-5


@dataclass(frozen=True)
class HeadStart:
    """An `init` whose centres only save a search: the clusters are still numbered by size."""

    centers: Any


class CenterClusterer(RowPasser):
    """A method whose clusters are the rows nearest to each of `cluster_centers_`."""

    _seeders: ClassVar[Mapping[str, Seeder]] = {"k-means++": plus_plus, "random": random_rows}

    n_clusters: int
    init: Any
    n_init: int | str
    max_iter: int
    tol: float
    random_state: Any

    cluster_centers_: Floats
    # The clusters' numbers in the order of the fit, which is the order in which they win a tie.
    _tie_order: Ints

    @abstractmethod
    def _find_centers(self, rows: Rows, start: Floats | None) -> Floats:
        """Run the method from `start`, or from starts of its own."""

    @abstractmethod
    def _describe_fit(self, rows: Rows, fit: Errors) -> None:
        """Set the method's own results. The centres, and `fit`, have their final numbers."""

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of `X`. A row of weight 3 counts as three copies; `y` is ignored."""
        self._check_parameters()
        matrix = self._learn_input(X, getattr(self, "categorical", None))
        rows = self._training_rows(matrix, sample_weight, self.n_clusters, self.n_clusters)
        rows = self._learn_space(rows)
        init = self.init.centers if isinstance(self.init, HeadStart) else self.init
        start = None if isinstance(init, str) else self._given_start(init, rows.dtype)
        centers = self._find_centers(rows, start)
        labels, fit = labels_and_errors(rows, centers, self._space)
        by_size = isinstance(self.init, str | HeadStart)
        order = largest_first(fit.sizes) if by_size else np.arange(len(centers))
        self.labels_ = by_blocks(partial(renumber, order=order), labels) if by_size else labels
        self.cluster_centers_, self._tie_order = centers[order], np.argsort(order)
        self._check_range(fit.within, rows)
        self.sizes_ = fit.sizes[order].astype(np.intp if sample_weight is None else np.float64)
        self._describe_fit(rows, Errors(*(field[order] for field in fit)))
        return self

    def predict(self, X: Any) -> Ints:
        """Return the cluster of each row, or -1 for a row that is all blank."""
        return self._per_row(self._new_rows(self._read_input(X)), labels_step)[0]

    @property
    def _centers(self) -> Floats:
        return self.cluster_centers_

    def continuation(self) -> dict[str, Any]:
        return {"init": HeadStart(self.cluster_centers_), "tol": max(self.tol, _CONTINUATION_TOL)}

    def _label_rows(self, rows: Rows) -> None:
        self.labels_ = self._per_row(rows, labels_step)[0]

    def _place(self, matrix: Matrix) -> Placement:
        labels, costs, next_costs = self._per_row(self._new_rows(matrix), _placement_step)
        return Placement(labels, self._as_distance(costs), self._as_distance(next_costs))

    def _check_parameters(self) -> None:
        check_count("n_clusters", self.n_clusters)
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol)
        if self.n_init != "auto":
            check_count("n_init", self.n_init)
        if isinstance(self.init, str):
            check_choice("init", self.init, self._seeders)

    def _learn_space(self, rows: Rows) -> Rows:
        """Set `_space`, and return the rows as it measures them."""
        self._space = make_space(rows.head())
        return rows

    def _given_start(self, centers: Any, dtype: np.dtype[Any]) -> Floats:
        return self._read_centers(centers, self.n_clusters).astype(dtype)

    def _plain_starts(
        self, sample: LocalRows, count: int, rng: np.random.Generator
    ) -> list[Floats]:
        seeder = self._seeders[self.init]
        return [seeder(sample, self.n_clusters, self._space, rng) for _ in range(count)]

    def _per_row(self, rows: Rows, step: Callable[..., Any]) -> Any:
        centers = self.cluster_centers_[self._tie_order].astype(rows.dtype)
        numbers = np.append(self._tie_order, -1).astype(np.int32)
        return rows.per_row(step, centers, self._space, numbers)

    def _state(self) -> dict[str, Any]:
        return {"centers": self.cluster_centers_, "tie_order": self._tie_order}

    def _restore(self, state: Saved) -> None:
        self.cluster_centers_ = state.floats("centers", (None, len(self.columns_)))
        self.n_clusters = n_clusters = len(self.cluster_centers_)
        self._tie_order = state.ints("tie_order", (n_clusters,), below=n_clusters)
        if len(set(self._tie_order)) != n_clusters:
            state.refuse("tie_order", "an order of the clusters")
        self._space = make_space(self.cluster_centers_)


def _placement_step(block: Block, centers: Floats, space: Space, numbers: Ints) -> tuple[Any, ...]:
    found = nearest_step(block, centers, space)
    return numbers[found.labels], found.costs, found.next_costs
