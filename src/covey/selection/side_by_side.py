"""Runs whole fits on threads, which keeps the cores busier than sharing out a sample's passes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from covey.compute.blas import one_blas_thread
from covey.compute.progress import stage
from covey.compute.threads import run_each
from covey.methods.base import Clusterer
from covey.table.matrix import Matrix

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_CELLS = 10_000  # A smaller fit is mostly Python, so threads would only queue for the GIL.


def side_by_side(
    label: str, task: Callable[[Item], Result], items: Sequence[Item], method: Any, matrix: Matrix
) -> list[Result]:
    """Return each item's result from a task that fits `method` to a table the size of `matrix`."""
    with stage(label, len(items)) as progress:

        def run(item: Item) -> Result:
            result = task(item)
            progress.advance()
            return result

        if not isinstance(method, Clusterer):  # It has threads of its own, or may not be safe.
            return list(map(run, items))
        with one_blas_thread():
            return run_each(run, items, method.n_jobs if matrix.values.size >= _LEAST_CELLS else 1)
