"""Decides which searches to run on a table, and keeps the best."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.methods.kmedoids import large, search
from covey.methods.kmedoids.swaps import Medoids, Pool
from covey.methods.kmedoids.table import Table

INITS = ("auto", "build", "k-medoids++", "random")

_SAMPLE_ROWS = 8_000
_ROWS_PER_MEDOID = 40
_PAM_PAIRS = 50_000_000  # PAM passes over every pair about twice for each medoid.
_RESTART_PAIRS = 20_000_000
_MOST_STARTS = 4


class Solution(NamedTuple):
    """The rows of a table that are its medoids, and how the search for them went."""

    table: Table
    medoids: Ints
    n_passes: int
    converged: bool
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    """The estimator's checked parameters. `init` is one of `INITS`, or rows to start from."""

    k: int
    init: str | Ints
    n_init: int | None
    max_iter: int
    max_rows: int
    rng: np.random.Generator

    def solve(self, table: Table) -> Solution:
        rows = table.counted
        if len(rows) > self.max_rows and table.metric.name != "precomputed":
            return self._solve_sample(table)
        solution = self._search(table, rows, table.weights[rows])
        return self._allow_blanks(solution) if table.points.has_blanks else solution

    def _solve_sample(self, table: Table) -> Solution:
        size = max(min(_SAMPLE_ROWS, self.max_rows), _ROWS_PER_MEDOID * self.k)
        rows, weights = large.draw_sample(table, self.k, size, self.rng)
        solution = self._search(table, rows, weights)
        note = (
            f"The medoids were searched for in a sample of {len(rows):,} of the "
            f"{len(table.counted):,} rows, then improved on all of them."
        )
        medoids = large.polish(table, solution.medoids, self.rng)
        return solution._replace(medoids=medoids, notes=(note,))

    def _allow_blanks(self, completed: Solution) -> Solution:
        """Let rows serve with their blanks, as R's `pam` does, if no row changes cluster."""
        table = replace(completed.table, completes=False)
        rows = table.counted
        plain = replace(self, init=completed.medoids)._search(table, rows, table.weights[rows])
        before, after = (one.table.place(one.medoids).position[rows] for one in (completed, plain))
        return plain if np.array_equal(before, after) else completed

    def _search(self, table: Table, rows: Ints, weights: Floats) -> Solution:
        rows, pool = table.pool(rows, weights)
        if not len(rows):
            raise CoveyError("No row has a value in a column that counts. Check column_weights.")
        if isinstance(self.init, str):
            runs = self._runs(pool, self.init)
            best, n_passes, converged = min(runs, key=lambda run: run[0].cost)
        else:
            found = table.points.take(self.init).nearest_two(table.points.take(rows), table.n_jobs)
            # A row with blanks can be at distance 0 from rows other than itself.
            start = np.where(np.isin(self.init, rows), rows.searchsorted(self.init), found.position)
            best = search.from_given(pool, start)
            n_passes, converged = search.swap_eagerly(best, self.max_iter)
        return Solution(table, rows[best.rows], n_passes, converged)

    def _runs(self, pool: Pool, init: str) -> Iterator[tuple[Medoids, int, bool]]:
        n_pairs = len(pool.points) ** 2
        builds = init == "build" or (init == "auto" and n_pairs * self.k <= _PAM_PAIRS)
        if builds:
            medoids = search.build(pool, self.k)
            yield medoids, *search.swap_steepest(medoids, self.max_iter)
        if init == "build":
            return
        n_starts = self.n_init or min(max(_RESTART_PAIRS // n_pairs, 1), _MOST_STARTS)
        starts = [search.at_random if init == "random" else search.spread] * n_starts
        if init == "auto" and not builds:
            starts[0] = search.spread_from_middle
        for start in starts:
            medoids = start(pool, self.k, self.rng)
            yield medoids, *search.swap_eagerly(medoids, self.max_iter)
