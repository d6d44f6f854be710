"""Works through a table's columns, on threads if they are long enough to repay that."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from covey.compute.threads import run_each

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS_FROM_ROWS = 20_000


def map_columns(
    task: Callable[[Item], Result], columns: Iterable[Item], n_rows: int
) -> list[Result]:
    return run_each(task, list(columns), None if n_rows >= _THREADS_FROM_ROWS else 1)
