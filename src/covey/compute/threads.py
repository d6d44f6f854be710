"""Runs independent tasks on threads and returns their results in order."""

import itertools
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache
from numbers import Integral
from typing import TypeVar

from joblib import cpu_count

from covey.errors import CoveyError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 256

# Set inside a task. Nested work then stays on its thread, and notices when the job is abandoned.
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs`: None or -1 is every core allowed, -2 all but one, and so on."""
    if n_jobs is None:
        return _cores()
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise CoveyError(f"n_jobs={n_jobs!r}, but it must be None or a whole number other than 0.")
    return min(n_jobs, _MOST_THREADS) if n_jobs > 0 else max(_cores() + 1 + n_jobs, 1)


def run_each(
    task: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """Return ``[task(item) for item in items]``, computed on threads.

    The calling thread works too, so Ctrl-C lands as soon as its current kernel returns. The
    other threads then stop at their next item, at any depth of nesting.
    """
    n_threads = min(thread_count(n_jobs), len(items))
    abandoned = _abandoned.get()
    if abandoned is None and n_threads > 1:
        return _share_out(task, items, n_threads)
    results = []
    for item in items:
        if abandoned is not None and abandoned.is_set():
            raise CancelledError
        results.append(task(item))
    return results


def _share_out(
    task: Callable[[Item], Result], items: Sequence[Item], n_threads: int
) -> list[Result]:
    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    tickets = itertools.count()
    abandoned = threading.Event()

    def work() -> None:
        _abandoned.set(abandoned)
        try:
            while (index := next(tickets)) < len(items) and not abandoned.is_set():
                results[index] = task(items[index])
        except BaseException as failure:
            failures.append(failure)
            abandoned.set()

    others = [_pool(os.getpid()).submit(copy_context().run, work) for _ in range(n_threads - 1)]
    try:
        copy_context().run(work)
        for other in others:
            if not other.cancel():
                other.result()
    finally:
        abandoned.set()
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(items))]


@cache
def _cores() -> int:
    return cpu_count()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Return this process's pool; a forked child inherits its parent's, but not the threads."""
    return ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix=f"covey-{process}")
