"""The search that k-means and k-prototypes share, where each row belongs to one cluster."""

import math
from abc import abstractmethod
from functools import partial

import numpy as np

from covey.arrays import Floats
from covey.compute.rows import LocalRows, Rows
from covey.methods.centers.breathing import breathe
from covey.methods.centers.estimator import CenterClusterer
from covey.methods.centers.lloyd import Descent, lloyd, mean_variance
from covey.methods.centers.place import Errors, errors
from covey.methods.centers.sketch import Sketch, is_worth_sketching
from covey.methods.centers.space import Space, make_space
from covey.methods.centers.starts import Seeder, plus_plus, representatives, try_starts
from covey.methods.centers.sweeps import hartigan_wong
from covey.methods.checks import make_rng

_SAME_ERROR = 1e-3
_SMALL_SEARCHES = 6
_SMALL_DEPTH, _DEPTH = 3, 5  # On few rows, new starts find more than deeper breaths do.
_FEW_ROWS_EACH = 200
_SEARCH_TOL = 1e-4
_SEARCH_ITERATIONS = 50


class HardClusterer(CenterClusterer):
    """A method that lowers the total cost of the rows at their nearest centres."""

    @abstractmethod
    def _descend(self, rows: Rows, start: Floats, least_shift: float) -> Descent:
        """Run the method's own algorithm from one start."""

    def _find_centers(self, rows: Rows, start: Floats | None) -> Floats:
        space = self._space
        least_shift = self.tol and self.tol * mean_variance(rows, space)
        if start is None:
            rng = make_rng(self.random_state)
            starts = self._starts(representatives(rows, self.n_clusters, space, rng), rng)
        else:
            starts = [start]
        if len(starts) == 1:
            self._initial_centers, best = starts[0], self._descend(rows, starts[0], least_shift)
        else:
            runs = try_starts(rows, starts, lambda own, at: self._descend(own, at, least_shift))
            winner = np.argmin([errors(rows, run.centers, space).within.sum() for run in runs])
            self._initial_centers, best = starts[winner], runs[winner]
        self.n_iter_, self.converged_ = best.n_iter, best.converged
        return best.centers

    def _starts(self, sample: LocalRows, rng: np.random.Generator) -> list[Floats]:
        if self.n_init == "auto":
            return [search(sample, self.n_clusters, self._space, rng, self._seeders[self.init])]
        return self._plain_starts(sample, int(self.n_init), rng)

    def _describe_fit(self, rows: Rows, fit: Errors) -> None:
        self.inertia_ = float(fit.within.sum())


def search(
    sample: LocalRows,
    n_clusters: int,
    space: Space,
    rng: np.random.Generator,
    seeder: Seeder = plus_plus,
) -> Floats:
    """Return the best centres that seeding, settling and breathing find on the sample."""
    least_shift = _SEARCH_TOL * mean_variance(sample, space)
    # With few rows, one row's pull on its centre counts, and Lloyd's iteration stops short.
    polished = space.plain and sample.n_rows <= _FEW_ROWS_EACH * n_clusters

    def settle(rows: LocalRows, centers: Floats) -> Floats:
        centers = lloyd(rows, centers, space, _SEARCH_ITERATIONS, least_shift).centers
        is_candidate = polished and len(centers) == n_clusters
        return hartigan_wong(rows, centers, space, 1).centers if is_candidate else centers

    def one_search(rows: LocalRows, own_rng: np.random.Generator) -> tuple[Floats, float]:
        seeds = settle(rows, seeder(rows, n_clusters, space, own_rng))
        depth = _SMALL_DEPTH if polished else _DEPTH
        return breathe(rows, seeds, space, partial(settle, rows), depth, own_rng)

    if is_worth_sketching(sample, n_clusters, space):
        sketch = Sketch(sample, n_clusters, space, rng)
        centers = search(sketch.rows, n_clusters, make_space(sketch.rows.head()), rng, seeder)
        return settle(sample, sketch.lift(centers))
    found = try_starts(sample, rng.spawn(_SMALL_SEARCHES if polished else 2), one_search)
    # Two searches that end at different errors show that there are many optima.
    if not polished and not math.isclose(found[0][1], found[1][1], rel_tol=_SAME_ERROR):
        found += try_starts(sample, rng.spawn(2), one_search)
    return min(found, key=lambda pair: pair[1])[0]
