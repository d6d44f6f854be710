"""Shares a table's columns or blocks of rows among as many threads as the caller allows."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from covey.compute.threads import run_each, thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS_FROM_ROWS = 20_000
_n_jobs: ContextVar[int | None] = ContextVar("n_jobs", default=None)


@contextmanager
def table_threads(n_jobs: int | None) -> Iterator[None]:
    """Read, prepare and write tables on `n_jobs` threads, and not on every core."""
    token = _n_jobs.set(n_jobs)
    try:
        yield
    finally:
        _n_jobs.reset(token)


def may_use_threads() -> bool:
    return thread_count(_n_jobs.get()) > 1


def map_blocks(task: Callable[[Item], Result], blocks: Iterable[Item]) -> list[Result]:
    return run_each(task, list(blocks), _n_jobs.get())


def map_columns(
    task: Callable[[Item], Result], columns: Iterable[Item], n_rows: int
) -> list[Result]:
    """Use threads only if the columns are long enough to repay that."""
    return run_each(task, list(columns), _n_jobs.get() if n_rows >= _THREADS_FROM_ROWS else 1)
