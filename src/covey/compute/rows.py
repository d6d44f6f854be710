"""The block runner: one pass over a table's rows, with the same bits on any number of threads."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.lanes import WIDTH
from covey.compute.threads import run_each
from covey.errors import CoveyError

# A block's work, in multiply-adds: enough to repay a thread, little enough for Ctrl-C to land.
_LEAST_WORK = 1_500_000
_MOST_WORK = 400_000_000
_USUAL_BLOCKS = 16
_MOST_ROWS = 1 << 17

Arrays: TypeAlias = tuple[Any, ...]
Step: TypeAlias = Callable[..., Arrays]
"""A module-level function ``step(block, *arguments)`` that returns a tuple of arrays or numbers."""


@dataclass
class Block:
    """Consecutive rows, and their weights.

    A step may keep buffers or bounds in `memo` to speed up the next pass. The memo can vanish at
    any time, as when a worker is lost, so the step's answer must not depend on it.
    """

    values: Floats
    weights: Floats
    memo: dict[str, Any] = field(default_factory=dict)


class Rows(ABC):
    """Weighted rows that a method passes over, wherever they are held."""

    n_rows: int
    n_columns: int
    dtype: np.dtype[Any]
    spare_jobs: int | None = 1
    """The `n_jobs` for whole fits side by side, where that beats sharing out each pass."""

    @abstractmethod
    def map_blocks(self, step: Step, *arguments: Any) -> list[Arrays]:
        """Run a step that returns something small, and list its results in block order."""

    @abstractmethod
    def per_row(self, step: Step, *arguments: Any) -> Arrays:
        """Run a step that returns arrays with an entry for each row, and join them."""

    @abstractmethod
    def sample(self, size: int, rng: np.random.Generator) -> "LocalRows":
        """Draw about `size` rows evenly, or all of them if there are no more."""

    @abstractmethod
    def head(self) -> Floats:
        """Return the values of the first few rows."""

    @abstractmethod
    def afresh(self) -> Self:
        """Return the same rows with memos of their own, so that another fit can run alongside."""

    def in_memory(self) -> "LocalRows":
        """Return these rows for work that cannot be spread over machines."""
        if not isinstance(self, LocalRows):
            raise CoveyError("This method needs the table in memory, so it cannot run on Dask.")
        return self

    def add_up(self, step: Step, *arguments: Any) -> Arrays:
        """Run a step that returns sums, and add them in block order."""
        return add_in_order(self.map_blocks(step, *arguments))

    def per_row_and_sums(self, step: Step, *arguments: Any) -> tuple[Arrays, Arrays]:
        """Run a step that returns a pair: what `per_row` joins, and what `add_up` adds."""
        return self.per_row(_part, 0, step, *arguments), self.add_up(_part, 1, step, *arguments)


class LocalRows(Rows):
    """Rows in this process's memory.

    `work_per_value` is roughly the multiply-adds that a pass spends on one cell, such as the
    number of centres. It sets the blocks' size, which never depends on `n_jobs`.
    """

    def __init__(
        self,
        values: Floats,
        weights: Floats | None = None,
        *,
        work_per_value: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.n_rows, self.n_columns = values.shape
        self.dtype = values.dtype
        self.values = for_kernels(values)
        self.work_per_value = work_per_value
        self.n_jobs = n_jobs
        # Beside its arithmetic, each cell has to be fetched and each row written.
        work_per_row = (self.n_columns + 2) * (work_per_value + 8)
        spans = block_spans(self.n_rows, work_per_row)
        if self.n_rows * work_per_row > _LEAST_WORK and len(spans) < _USUAL_BLOCKS:
            self.spare_jobs = n_jobs
        parts = [self.values[span] for span in spans]
        if weights is None:  # One block's worth of ones serves them all.
            ones = for_kernels(np.ones(max(map(len, parts), default=1)))
            self.weights = np.ndarray(self.n_rows, ones.dtype, ones, strides=(0,))
            self.blocks = [Block(part, ones[: len(part)]) for part in parts]
        else:
            self.weights = for_kernels(weights)
            self.blocks = [Block(self.values[span], self.weights[span]) for span in spans]

    def map_blocks(self, step: Step, *arguments: Any) -> list[Arrays]:
        return run_each(lambda block: step(block, *arguments), self.blocks, self.n_jobs)

    def per_row(self, step: Step, *arguments: Any) -> Arrays:
        joined: list[Any] = []
        allocating = threading.Lock()

        def fill(numbered: tuple[int, Block]) -> None:
            number, block = numbered
            parts, start = step(block, *arguments), number * len(self.blocks[0].values)
            with allocating:  # Only a result tells the arrays' types and widths.
                if not joined:
                    joined.extend(np.empty((self.n_rows, *p.shape[1:]), p.dtype) for p in parts)
            for whole, part in zip(joined, parts, strict=True):
                whole[start : start + len(part)] = part

        run_each(fill, list(enumerate(self.blocks)), self.n_jobs)
        return tuple(joined)

    def per_row_and_sums(self, step: Step, *arguments: Any) -> tuple[Arrays, Arrays]:
        sums: dict[int, Arrays] = {}

        def keep_sums(block: Block) -> Arrays:
            by_row, sums[id(block)] = step(block, *arguments)
            return by_row

        return self.per_row(keep_sums), add_in_order(sums[id(block)] for block in self.blocks)

    def sample(self, size: int, rng: np.random.Generator) -> "LocalRows":
        if size >= self.n_rows:
            return self
        return self.take(np.sort(rng.choice(self.n_rows, size, replace=False, shuffle=False)))

    def head(self) -> Floats:
        return self.values[:WIDTH]

    def afresh(self) -> Self:
        twin = copy(self)
        twin.blocks = [Block(block.values, block.weights) for block in self.blocks]
        return twin

    def take(self, rows: Ints) -> "LocalRows":
        return self.like(self.values.take(rows, axis=0), self.weights[rows])

    def like(self, values: Floats, weights: Floats | None = None) -> "LocalRows":
        """Return other rows, to be run as these are."""
        return LocalRows(values, weights, work_per_value=self.work_per_value, n_jobs=self.n_jobs)


def _part(block: Block, which: int, step: Step, *arguments: Any) -> Arrays:
    return step(block, *arguments)[which]


def block_spans(n_rows: int, work_per_row: int) -> list[slice]:
    """Cut `n_rows` into nearly equal runs of whole tiles."""
    work = n_rows * work_per_row
    n_blocks = min(max(work // _LEAST_WORK, 1), _USUAL_BLOCKS)
    n_blocks = max(n_blocks, -(-work // _MOST_WORK), -(-n_rows // _MOST_ROWS))
    size = max(-(-n_rows // (n_blocks * WIDTH)), 1) * WIDTH
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def add_in_order(results: Iterable[Arrays]) -> Arrays:
    """Add tuples of sums, first to last. The answer may be the first tuple itself."""
    first, *others = results
    if not others:
        return first
    sums = [copy(part) for part in first]
    for other in others:
        for i, part in enumerate(other):
            sums[i] += part
    return tuple(sums)


def for_kernels(array: Any) -> Any:
    """Return a C-ordered, read-only view: Numba compiles once for each layout and flag."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
