"""The self-organising map estimator."""

from copy import copy
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.compute.lazy import by_blocks
from covey.compute.rows import LocalRows, Rows
from covey.errors import CoveyError, check_choice, check_count, check_number
from covey.explain.summary import Summary
from covey.methods.base import Placement
from covey.methods.centers.passing import RowPasser
from covey.methods.centers.place import labels_step
from covey.methods.centers.sketch import Sketch, is_worth_sketching
from covey.methods.centers.space import make_space
from covey.methods.centers.starts import random_rows, representatives
from covey.methods.centers.tables import by_column
from covey.methods.checks import make_rng
from covey.methods.hierarchical.estimator import Hierarchical
from covey.methods.kmeans.estimator import KMeans
from covey.methods.som.batch import Schedule, Training, default_radii, train_batch
from covey.methods.som.grid import MOST_UNITS, TOPOLOGIES, Grid, default_shape
from covey.methods.som.grouping import group_units, with_units_in_use
from covey.methods.som.online import row_drawer, train_online
from covey.methods.som.passes import measure_map, placement_step, weight_step
from covey.methods.som.starts import principal_plane
from covey.table.matrix import Matrix
from covey.table.saved import Saved

_CONTINUATION_EPOCHS = 5
_DIRECTIONS = 20  # A wide table's map is put in order on a sketch with room for this many groups.
_USUAL_UNITS = 200  # Sets the size of blocks, which comes before the size of the map.


class SelfOrganizingMap(RowPasser):
    """Lay a grid of units through the rows, so that neighbouring units hold similar rows [1]_.

    Choose it to see a table as a map, or to boil many rows down before grouping them. An epoch
    takes time in proportion to rows * columns * units at most. Blanks are skipped.

    Parameters
    ----------
    n_clusters : int or None, default=None
        Group the units into this many clusters. With None, each unit is a cluster.
    shape : (rows, columns) or None, default=None
        None is a square of about 5 * sqrt(n_rows) units, up to 20 by 20.
    topology : {"rectangular", "hexagonal"}, default="rectangular"
    toroidal : bool, default=False
        Join opposite edges.
    mode : {"batch", "online"}, default="batch"
        "online" is kohonen's default: it draws one row at a time, on one thread.
    n_epochs : int, default=100
        Unless the codes are given, a long table trains on a sample, and a wide one on its leading
        principal components, until the last tenth of them.
    neighborhood : {"gaussian", "bubble"}, default="gaussian"
    radius : float, (start, end) or None, default=None
        It shrinks evenly from start to end, in units of the grid; one number is the start, and the
        end is then 0. A larger end gives a smoother map and a larger quantisation error. None
        is kohonen's default, except for a Gaussian in batch mode: that shrinks towards 0.1, and
        stops if the topographic error reaches about a quarter.
    learning_rate : (start, end), default=(0.05, 0.01)
        For online training.
    init : {"pca", "sample"} or array of shape (n_units, n_columns), default="pca"
        "sample", or "random", draws the codes from the rows.
    grouping : {"kmeans", "ward"}, default="kmeans"
    weight_units : bool, default=True
        Group the units with their counts as weights.
    n_init : "auto" or int, default="auto"
        The starts of the k-means that groups the units.
    random_state : int, numpy.random.Generator or None, default=None
    n_jobs : int or None, default=None
        Threads to use; None is every core allowed. The result does not depend on it.

    Attributes
    ----------
    codebook_ : array of shape (n_units, n_columns)
    grid_ : Grid
        Its `shape`, the units' `points` and the `distances` between them.
    labels_, units_, distances_ : arrays of shape (n_rows,)
        Each row's cluster, its unit, and its distance to that unit's code.
    positions_ : array of shape (n_rows, 2)
        The row and column of each row's unit.
    unit_labels_, unit_counts_, unit_errors_, u_matrix_ : arrays of shape (n_units,)
        Each unit's cluster, weight, mean distance to its rows and mean distance to its neighbours.
    training_curve_ : array of shape (n_epochs,)
        What kohonen calls `changes`: sqrt(squared error / n_columns) / n_rows.
    quantization_error_ : float
        The rows' mean distance to their units.
    topographic_error_ : float
        The share of rows whose two best units are not neighbours.

    References
    ----------
    .. [1] Kohonen (2013), "Essentials of the self-organizing map". doi:10.1016/j.neunet.2012.09.018

    Examples
    --------
    >>> model = SelfOrganizingMap(shape=(1, 3)).fit([[0], [1], [10], [11], [20], [21]])
    >>> model.units_.tolist()
    [0, 0, 1, 1, 2, 2]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        shape: tuple[int, int] | None = None,
        topology: str = "rectangular",
        toroidal: bool = False,
        mode: str = "batch",
        n_epochs: int = 100,
        neighborhood: str = "gaussian",
        radius: Any = None,
        learning_rate: Any = (0.05, 0.01),
        init: Any = "pca",
        grouping: str = "kmeans",
        weight_units: bool = True,
        n_init: int | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.shape = shape
        self.topology = topology
        self.toroidal = toroidal
        self.mode = mode
        self.n_epochs = n_epochs
        self.neighborhood = neighborhood
        self.radius = radius
        self.learning_rate = learning_rate
        self.init = init
        self.grouping = grouping
        self.weight_units = weight_units
        self.n_init = n_init
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Train the map on the rows of `X`; `y` is ignored."""
        self._check_parameters()
        matrix = self._learn_input(X)
        k = self.n_clusters or 1
        rows = self._training_rows(matrix, sample_weight, _USUAL_UNITS, k)
        shape = self.shape
        if shape is None:  # By weight, so that weights and repeated rows get the same map.
            shape = default_shape(max(*rows.add_up(weight_step)), k)
        self.grid_ = grid = Grid.checked(shape, self.topology, self.toroidal)
        self._space = make_space(rows.head())
        self.codebook_, squared_errors, self._last_radius = self._train(
            rows, make_rng(self.random_state)
        )
        by_row, quality = measure_map(rows, self.codebook_, self._space, grid)
        if np.count_nonzero(quality.counts) < k:
            self.codebook_ = with_units_in_use(rows, self.codebook_, self._space, k)
            by_row, quality = measure_map(rows, self.codebook_, self._space, grid)
        self.units_, self.distances_ = by_row
        counts, distances, _ = quality
        self._check_range(distances, rows)
        self.unit_counts_: Any = counts.astype(np.intp if sample_weight is None else np.float64)
        self.unit_errors_ = distances / np.where(counts > 0, counts, np.nan)
        self.quantization_error_ = float(distances.sum() / counts.sum())
        self.topographic_error_ = quality.topographic_error
        self.training_curve_ = np.sqrt(squared_errors / rows.n_columns) / counts.sum()
        self._group()
        self._label_by_unit()
        return self

    def with_n_clusters(self, n_clusters: int | None) -> Self:
        """Return a copy of this map with its units grouped anew, without training again."""
        self._check_has_fit()
        regrouped = copy(self).set_params(n_clusters=n_clusters)
        regrouped._check_parameters()
        regrouped._group()
        regrouped._label_by_unit()
        return regrouped

    def continuation(self) -> dict[str, Any]:
        schedule = {"n_epochs": _CONTINUATION_EPOCHS, "radius": (self._last_radius,) * 2}
        return {"init": self.codebook_, "shape": self.grid_.shape, **schedule}

    def predict(self, X: Any) -> Ints:
        """Return the cluster of each row, or -1 for a row that is all blank."""
        rows = self._new_rows(self._read_input(X))
        numbers = np.append(self.unit_labels_, np.int32(-1))
        return rows.per_row(labels_step, self._centers.astype(rows.dtype), self._space, numbers)[0]

    @property
    def positions_(self) -> Ints:
        units = self.units_[:, None]
        return np.where(units < 0, -1, np.hstack(divmod(units, self.grid_.shape[1])))

    @property
    def u_matrix_(self) -> Floats:
        units, neighbors = np.nonzero(self.grid_.neighbors)
        gaps = np.linalg.norm(self.codebook_[units] - self.codebook_[neighbors], axis=1)
        n_neighbors = np.maximum(self.grid_.neighbors.sum(axis=1), 1)
        return np.bincount(units, gaps, self.grid_.n_units) / n_neighbors

    def summary(self) -> Summary:
        """Return the map's errors, and each unit's place, count, cluster and code."""
        self._check_has_fit()
        facts = {
            "Quantisation error": self.quantization_error_,
            "Topographic error": self.topographic_error_,
            "Empty units": int((self.unit_counts_ == 0).sum()),
        }
        units = pd.DataFrame(np.ndindex(self.grid_.shape), columns=["row", "column"]).assign(
            count=self.unit_counts_, mean_distance=self.unit_errors_, cluster=self.unit_labels_
        )
        tables = {
            "Units": units.rename_axis("unit"),
            "Codes": by_column(self.codebook_, self.columns_).rename_axis("unit"),
        }
        if self.n_clusters:
            tables["Clusters"] = units.groupby("cluster")["count"].agg(size="sum", units="count")
        n_rows, n_columns = self.grid_.shape
        return Summary(f"A {self.topology} map of {n_rows} by {n_columns} units", facts, tables)

    @property
    def _centers(self) -> Floats:
        return self.codebook_

    def _check_parameters(self) -> None:
        check_choice("mode", self.mode, ["batch", "online"])
        check_choice("neighborhood", self.neighborhood, ["gaussian", "bubble"])
        check_choice("grouping", self.grouping, ["kmeans", "ward"])
        check_count("n_epochs", self.n_epochs)
        if self.n_clusters is not None:
            check_count("n_clusters", self.n_clusters)
        if isinstance(self.init, str):
            check_choice("init", self.init, ["pca", "sample", "random"])

    def _option_for_memory(self) -> str | None:
        return "mode='online'" if self.mode == "online" else None

    def _train(self, rows: Rows, rng: np.random.Generator) -> Training:
        sample, sketch = rows, None
        if isinstance(self.init, str):
            sample = representatives(rows, 1, self._space, rng)
            start = self._start(sample, rng)
            if self.mode == "batch" and is_worth_sketching(sample, _DIRECTIONS, self._space):
                sketch = Sketch(sample, _DIRECTIONS, self._space, rng)
        else:
            start = self._read_centers(self.init, self.grid_.n_units).astype(rows.dtype)
        if self.mode == "online":
            return self._train_online(rows.in_memory(), start, rng)
        schedule = self._batch_schedule()
        return train_batch(rows, sample, start, self._space, self.grid_, schedule, sketch)

    def _radius(self) -> tuple[float, float]:
        return _schedule(
            "radius", self.grid_.default_radius if self.radius is None else self.radius
        )

    def _batch_schedule(self) -> Schedule:
        gaussian = self.neighborhood == "gaussian"
        if self.radius is None and gaussian:
            return Schedule(default_radii(self.grid_, self.n_epochs), gaussian, guarded=True)
        radii = np.linspace(*self._radius(), self.n_epochs, endpoint=False)
        return Schedule(radii, gaussian, guarded=False)

    def _train_online(self, rows: LocalRows, start: Floats, rng: np.random.Generator) -> Training:
        rates = _schedule("learning_rate", self.learning_rate)
        if max(rates) > 1:
            raise CoveyError(f"learning_rate={self.learning_rate!r}, but it must not pass 1.")
        radius, gaussian = self._radius(), self.neighborhood == "gaussian"
        codes, errors = train_online(
            rows, start, self.grid_, row_drawer(rows, rng), self.n_epochs, radius, rates, gaussian
        )
        return Training(codes, errors * rows.weights.mean(), radius[1])

    def _start(self, sample: LocalRows, rng: np.random.Generator) -> Floats:
        if self.init == "pca":
            return principal_plane(sample, self.grid_, self._space)
        return random_rows(sample, self.grid_.n_units, self._space, rng)

    def _group(self) -> None:
        self.unit_labels_: Ints = np.arange(self.grid_.n_units, dtype=np.int32)
        if self.n_clusters is not None:
            method: Any = KMeans(
                self.n_clusters, n_init=self.n_init, random_state=self.random_state
            )
            if self.grouping == "ward":
                method = Hierarchical(self.n_clusters, linkage="ward")
            self.unit_labels_ = group_units(
                self.codebook_, self.unit_counts_, method, self.weight_units
            )
        sizes = np.bincount(self.unit_labels_, self.unit_counts_)
        self.sizes_ = sizes.astype(self.unit_counts_.dtype)

    def _label_rows(self, rows: Rows) -> None:
        codes = self.codebook_.astype(rows.dtype)
        (self.units_, self.distances_), _ = measure_map(rows, codes, self._space, self.grid_)
        self._label_by_unit()

    def _label_by_unit(self) -> None:
        self.labels_ = by_blocks(np.append(self.unit_labels_, np.int32(-1)).take, self.units_)

    def _place(self, matrix: Matrix) -> Placement:
        rows = self._new_rows(matrix)
        codes = self.codebook_.astype(rows.dtype)
        return Placement(*rows.per_row(placement_step, codes, self._space, self.unit_labels_))

    def _state(self) -> dict[str, Any]:
        return {**asdict(self.grid_), "codebook": self.codebook_, "unit_labels": self.unit_labels_}

    def _restore(self, state: Saved) -> None:
        self.shape = tuple(state.ints("shape", (2,), least=1, below=MOST_UNITS + 1).tolist())
        self.topology = state.choice("topology", TOPOLOGIES)
        self.toroidal = state.value("toroidal", bool)
        self.grid_ = Grid.checked(self.shape, self.topology, self.toroidal)
        n_units = self.grid_.n_units
        self.codebook_ = state.floats("codebook", (n_units, len(self.columns_)))
        self.unit_labels_ = state.ints("unit_labels", (n_units,), below=n_units).astype(np.int32)
        self.n_clusters = int(self.unit_labels_.max()) + 1
        self._space = make_space(self.codebook_)


def _schedule(name: str, given: Any) -> tuple[float, float]:
    """Read a start and an end; a single number runs down to 0."""
    if np.shape(given) not in ((), (2,)):
        raise CoveyError(f"{name}={given!r}, but it must be a number or a pair: (start, end).")
    start, end = given if np.shape(given) else (given, 0)
    return check_number(name, start), check_number(name, end)
