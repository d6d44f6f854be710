"""Rows made ready for a metric, and the distances between them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.compute.lanes import WIDTH
from covey.compute.progress import stage
from covey.compute.rows import block_spans, for_kernels
from covey.compute.threads import run_each
from covey.compute.tiles import aligned_empty
from covey.distance.formulas import Formula, Lookup, Power, turned
from covey.distance.kernels import add_by_group, find_nearest_two, spare_lanes, write_distances
from covey.distance.memory import usable_bytes

Result = TypeVar("Result")

# The work of a pair, in multiply-adds: finishing and storing it, and each column.
_PAIR_WORK = 4
_POWER_WORK = 200
_SUM_WORK = 50
_LOOKUP_WORK = 40  # Fetching a pair's distance from a matrix.


class Nearest(NamedTuple):
    """Each row's nearest reference row (-1 for an empty row), its distance and the next one."""

    position: Ints
    distance: Floats
    next_distance: Floats


@dataclass(frozen=True, eq=False)
class Points:
    """Rows as a metric's formula reads them. `Metric.points` makes them.

    A kernel measures them with ``distances_to(points.formula, points.tiles, t, points.values, i)``.
    `formula_for(has_blanks)` gives the fastest formula for rows with or without blanks.
    """

    values: Floats
    formula_for: Callable[[bool], Formula]
    has_blanks: bool = False

    @classmethod
    def of_table(cls, distances: Floats) -> "Points":
        """Return points that look their distances up, a row of the table for each."""
        table = np.asarray(distances, dtype=np.float64).view()
        table.flags.writeable = False
        positions = for_kernels(np.arange(len(table), dtype=np.float64)[:, None])
        return cls(positions, partial(_lookup, table))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def formula(self) -> Formula:
        return self.formula_for(self.has_blanks)

    @cached_property
    def tiles(self) -> Floats:
        """The rows as tiles by columns by `WIDTH`. Spare lanes repeat the last row."""
        n_columns = self.values.shape[1]
        n_whole, n_left = divmod(len(self), WIDTH)
        tiles = aligned_empty((n_whole + bool(n_left), n_columns, WIDTH), np.float64)
        by_row = tiles.transpose(0, 2, 1)
        by_row[:n_whole] = self.values[: n_whole * WIDTH].reshape(n_whole, WIDTH, n_columns)
        if n_left:
            by_row[-1, :n_left], by_row[-1, n_left:] = self.values[-n_left:], self.values[-1]
        return for_kernels(tiles)

    @property
    def is_empty(self) -> Bools:
        """A mask of the rows that have no value to measure."""
        if not self.has_blanks:
            return np.zeros(len(self), bool)
        return np.asarray(np.isnan(self.values).all(axis=1))

    @property
    def pair_work(self) -> int:
        """Roughly the multiply-adds that one distance costs."""
        per_column = _POWER_WORK if isinstance(self.formula, Power) else 1
        return self.values.shape[1] * per_column + _PAIR_WORK

    @property
    def is_costly(self) -> bool:
        """Whether a distance takes longer to measure again than to fetch."""
        return self.pair_work > _LOOKUP_WORK

    def is_worth_storing(self) -> bool:
        """Tell whether a square matrix would save time, and there is ample memory for one."""
        return self.is_costly and 8 * len(self) ** 2 <= usable_bytes() // 2

    def take(self, rows: Any) -> "Points":
        return Points(for_kernels(self.values[rows]), self.formula_for, self.has_blanks)

    def to(self, others: "Points", n_jobs: int | None = None) -> Floats:
        """Return the distances from these rows (down) to the others (across)."""
        out = np.empty((len(self), len(others)))
        offsets = np.arange(len(self)) * len(others)
        write = self._writer(others, np.zeros_like(offsets), offsets, out)
        self.map_blocks(write, len(others), n_jobs)
        return out

    def square(self, n_jobs: int | None = None, row_length: int | None = None) -> Floats:
        """Return the distances between these rows. Call `check_fits` first.

        A greater `row_length` leaves unset cells at the end of each row.
        """
        n, rows = len(self), np.arange(len(self))
        out = np.empty((n, row_length or n))
        firsts = np.zeros_like(rows)
        write = self._writer(self, firsts, rows * out.shape[1], out)

        def write_and_mirror(span: slice) -> None:
            firsts[span] = span.start
            write(span)
            out[span.stop :, span] = out[span, span.stop : n].T

        self.map_blocks(write_and_mirror if self.is_costly else write, n, n_jobs)
        out[rows, rows] = 0
        return out

    def condensed(self, n_jobs: int | None = None) -> Floats:
        """Return the distances in the order of SciPy's `pdist`. Call `check_fits` first."""
        n = len(self)
        out = np.empty(n * (n - 1) // 2)
        self.map_blocks(self._writer(self, np.arange(1, n + 1), pair_offsets(n), out), n, n_jobs)
        return out

    def nearest_two(self, others: "Points", n_jobs: int | None = None) -> Nearest:
        """Find each row's nearest among the others. A tie goes to the first of them."""
        found = Nearest(np.empty(len(self), np.intp), np.empty(len(self)), np.empty(len(self)))
        formula, tiles = self.formula_with(others), others.tiles

        def search(span: slice) -> None:
            outputs = found.position[span], found.distance[span], found.next_distance[span]
            find_nearest_two(formula, self.values[span], tiles, len(others), *outputs)

        self.map_blocks(search, len(others), n_jobs)
        if self.has_blanks:
            empty = self.is_empty
            found.position[empty] = -1
            found.distance[empty] = found.next_distance[empty] = np.nan
        return found

    def sums_to(
        self, others: "Points", weights: Floats, groups: Ints, n_groups: int, squared: bool = False
    ) -> tuple[Floats, Floats]:
        """Add up each row's weighted distances, or their squares, to each group of the others.

        Row i of `groups` lists the groups that other i is in. Return the sums, rows by groups, and
        each row's weighted sum of squared distances to all the others. It runs on one thread.
        """
        sums = aligned_empty((len(self.tiles), n_groups + 1, WIDTH), np.float64)
        sums.fill(0)
        formula = turned(self.formula_with(others))
        weights, groups = for_kernels(weights), for_kernels(groups.astype(np.intp, copy=False))
        add_by_group(
            formula, self.tiles, others.values, weights, groups, squared, spare_lanes(), sums
        )
        by_row = sums.transpose(0, 2, 1).reshape(-1, n_groups + 1)[: len(self)]
        return by_row[:, :-1], by_row[:, -1]

    def map_blocks(
        self, task: Callable[[slice], Result], n_others: int, n_jobs: int | None, n_sums: int = 0
    ) -> list[Result]:
        """Run a task that measures a span of these rows against `n_others`, and show progress.

        A task that keeps many sums for each row gets shorter spans, which bounds its memory.
        """
        work = max(n_others, WIDTH) * self.pair_work // 4
        spans = block_spans(len(self), max(work, int(n_sums) * _SUM_WORK))
        if len(spans) == 1:
            return [task(spans[0])]
        with stage("Measuring distances", len(spans)) as progress:

            def run(span: slice) -> Result:
                result = task(span)
                progress.advance()
                return result

            return run_each(run, spans, n_jobs)

    def formula_with(self, others: "Points") -> Formula:
        """Return the formula that measures from these rows to the others."""
        return self.formula_for(True) if others.has_blanks > self.has_blanks else self.formula

    def _writer(
        self, others: "Points", firsts: Ints, offsets: Ints, out: Floats
    ) -> Callable[[slice], None]:
        """Return a task that runs `write_distances` on a span of these rows."""
        formula, tiles, flat = self.formula_with(others), others.tiles, out.reshape(-1)

        def write(span: slice) -> None:
            places = firsts[span], offsets[span], spare_lanes(), flat
            write_distances(formula, self.values[span], tiles, len(others), *places)

        return write


def pair_offsets(n_rows: int) -> Ints:
    """Return offsets such that pair (i, j), with i < j, is at offsets[i] + j in condensed order."""
    rows = np.arange(n_rows)
    return rows * (2 * n_rows - rows - 3) // 2 - 1


def _lookup(table: Floats, has_blanks: bool) -> Formula:
    return Lookup(table)
