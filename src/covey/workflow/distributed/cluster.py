"""Connects to a Dask cluster, or starts one on this machine, and runs a task on each part."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

import dask
import distributed
from distributed.system import MEMORY_LIMIT

from covey.compute.progress import stage
from covey.compute.threads import thread_count
from covey.errors import CoveyError
from covey.table.parts import Part

Result = TypeVar("Result")

_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 5
_WORKER_SECONDS = 30
_SMALL_CELLS = 20_000_000  # For fewer, starting processes would take longer than the work.
_MEMORY_SHARE = 0.6
_LEAST_WORKER_BYTES = 1_500_000_000
_SETTINGS = {
    "logging.distributed": "critical",
    # Dask's status pages ask for no key.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@contextmanager
def connected(
    scheduler: str | None, parts: list[Part], n_jobs: int | None = None
) -> Iterator[None]:
    """Make a cluster the default: the one at `scheduler`, or a local one for this block."""
    # Whatever fails reaches us as an exception, so Dask's own tracebacks would only repeat it.
    for logger in "distributed", "distributed.client":
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    n_cells = sum(part.n_cells for part in parts)
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(_SETTINGS))
        address = scheduler or stack.enter_context(_local_cluster(n_cells, thread_count(n_jobs)))
        _wait_for_a_worker(stack.enter_context(_client(address)), address)
        try:
            yield
        except distributed.KilledWorker:
            raise CoveyError(
                "Workers kept dying on one part of the table, most likely for lack of memory. "
                "Give them more, or split the table into smaller files or row groups."
            ) from None
        except distributed.CancelledError:
            raise CoveyError(
                "The Dask scheduler stopped, or dropped the work. Check it, and run this again."
            ) from None


def for_each(label: str, task: Callable[..., Result], *arguments: Sequence[Any]) -> list[Result]:
    """Return ``map(task, *arguments)``, computed on the workers."""
    client = distributed.default_client()
    futures = client.map(task, *arguments, pure=False)
    try:
        with stage(label, len(futures)) as progress:
            for future in distributed.as_completed(futures):
                if future.status == "error":
                    future.result()  # Raises now, and not after every other part.
                progress.advance()
        return client.gather(futures)
    finally:
        client.cancel(futures)


def _client(address: Any) -> distributed.Client:
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise CoveyError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Check the address, or "
            "leave --scheduler out to work on this machine."
        ) from None


def _wait_for_a_worker(client: distributed.Client, address: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except distributed.TimeoutError:
        raise CoveyError(f"The scheduler at {address} has no workers. Start some.") from None


def _local_cluster(n_cells: int, n_threads: int) -> Any:
    start = partial(
        distributed.LocalCluster,
        protocol="tls://",
        security=True,  # A key for this run alone keeps the machine's other users out.
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        worker_dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )
    if n_cells < _SMALL_CELLS:
        return start(n_workers=1, threads_per_worker=n_threads, processes=False)
    n_bytes = int(_MEMORY_SHARE * MEMORY_LIMIT)
    n_workers = max(min(n_threads, n_bytes // _LEAST_WORKER_BYTES), 1)
    each = {"threads_per_worker": 1, "memory_limit": n_bytes // n_workers}
    return start(n_workers=n_workers, **each)
