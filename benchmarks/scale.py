"""Runs ``covey analyze`` on a Parquet folder, with workers limited to 3 GB in all.

``python -m benchmarks.scale [ROWS]...`` prints the time and the peak memory at each size.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.cluster import running_cluster

N_COLUMNS, K = 8, 6
ROWS_PER_FILE = 1_000_000


def write_folder(folder: Path, n_rows: int) -> None:
    rng = np.random.default_rng(0)
    centers, shares = rng.normal(scale=1.8, size=(K, N_COLUMNS)), rng.dirichlet(np.full(K, 5.0))
    folder.mkdir()
    for number, start in enumerate(range(0, n_rows, ROWS_PER_FILE)):
        groups = rng.choice(K, min(ROWS_PER_FILE, n_rows - start), p=shares)
        values = centers[groups] + rng.standard_normal((len(groups), N_COLUMNS))
        table = pd.DataFrame(values).add_prefix("x")
        table.to_parquet(folder / f"{number:04}.parquet", use_dictionary=False)


def measure(n_rows: int) -> None:
    with tempfile.TemporaryDirectory() as name, running_cluster("1.5GB") as cluster:
        write_folder(Path(name, "table"), n_rows)
        command = [Path(sys.executable).with_name("covey"), "analyze", "table", "--json"]
        began = time.perf_counter()
        with Path(name, "result.json").open("w+") as result:
            client = psutil.Popen(
                [*command, "--scheduler", cluster.address], cwd=name, stdout=result
            )
            workers = [psutil.Process(worker.pid) for worker in cluster.workers]
            peaks = np.zeros(2)
            while client.poll() is None:
                now = sum(worker.memory_info().rss for worker in workers), client.memory_info().rss
                peaks = np.maximum(peaks, now)
                time.sleep(0.05)
            seconds = time.perf_counter() - began
            if client.returncode:
                raise subprocess.CalledProcessError(client.returncode, command)
            result.seek(0)
            found = json.load(result)
    print(
        f"{found['rows']:,} rows x {N_COLUMNS}: k={found['k']} (true {K}), {seconds:.0f} s, peak "
        f"memory {peaks[0] / 1e9:.2f} GB on the workers and {peaks[1] / 1e9:.2f} GB in the command"
    )


if __name__ == "__main__":
    for size in sys.argv[1:] or (10_000_000, 100_000_000):
        measure(int(size))
