"""Starts `dask scheduler` and two `dask worker` processes on loopback."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Client

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@dataclass
class Cluster:
    """The scheduler's address, and the workers' processes."""

    folder: Path
    memory_limit: str
    cleanup: ExitStack
    address: str = ""
    workers: list[subprocess.Popen] = field(default_factory=list)

    def start(self, *arguments: str) -> subprocess.Popen:
        where = ["--scheduler-file", str(self.folder / "scheduler.json")]
        command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK, *where]
        environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        self.cleanup.callback(process.wait)
        self.cleanup.callback(process.kill)
        return process

    def add_worker(self) -> None:
        limits = ["--nthreads", "1", "--memory-limit", self.memory_limit]
        self.workers.append(self.start("worker", "--no-nanny", *limits))


@contextmanager
def running_cluster(memory_limit: str = "1.5GB") -> Iterator[Cluster]:
    """Yield a cluster whose workers are up. `memory_limit` is for each of them."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        cluster = Cluster(Path(folder), memory_limit, cleanup)
        cluster.start("scheduler", "--port", "0")
        cluster.add_worker()
        cluster.add_worker()
        with Client(scheduler_file=cluster.folder / "scheduler.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            cluster.address = client.scheduler.address
        yield cluster
