"""Keeps BLAS on the calling thread while Covey's own threads need the cores."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The limit holds for the whole process, so the first in sets it and the last out lifts it."""

    def __init__(self) -> None:
        self._lock, self._n_holders, self._undo = threading.Lock(), 0, ExitStack()

    def hold(self) -> None:
        with self._lock:
            if not self._n_holders:
                self._undo.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._n_holders += 1

    def release(self) -> None:
        with self._lock:
            self._n_holders -= 1
            if not self._n_holders:
                self._undo.close()


_limit = _SharedLimit()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Run matrix products on one thread. Woken BLAS threads spin on, and slow the next pass."""
    _limit.hold()
    try:
        yield
    finally:
        _limit.release()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
