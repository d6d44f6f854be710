"""What the user waits for, against B: the time to import scikit-learn, pandas and Numba.

Each run is a new process. A limit of 2.5 B appears as a target ratio of 1 / 2.5.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks import tables
from benchmarks.harness import Race

BASELINE = "import sklearn.cluster, pandas, numba"
MOST_GIGABYTES = 1.5

# Prints the peak memory of a command. A child of this process would inherit our own peak.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak * (1 if sys.platform == "darwin" else 1024) / 1e9)
"""


def races() -> Iterator[Race]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield _race("import covey", 0.1, partial(_python, "-c", "import covey"))
        yield _race("covey --help", 0.25, partial(_python, "-m", "covey", "--help"))
        yield _race("covey analyze, 200 rows", 2.5, lambda: _python(*_analyze(folder, 200)))
        yield _race("covey analyze, 200 rows, first run", 12, partial(_first_run, folder))
        yield _race("covey analyze, 1,000,000 by 12 mixed", 15, partial(_large_run, folder))


def _race(title: str, limit: float, ours: Callable[[], object]) -> Race:
    peers = {"B": partial(_python, "-c", BASELINE)}
    return Race(f"{title}: at most {limit:g} B", ours, peers, target=1 / limit)


def _python(*arguments: str, **environment: str) -> str:
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode()


@cache
def _analyze(folder: Path, n_rows: int) -> tuple[str, ...]:
    """Write a mixed table, and return the arguments that analyse it."""
    path = folder / f"{n_rows}.csv"
    tables.mixed(n_rows, 8, 4, k=6).round(4).to_csv(path, index=False)
    return "-m", "covey", "analyze", str(path), "-o", str(folder / "results"), "--overwrite"


def _first_run(folder: Path) -> None:
    _python(*_analyze(folder, 200), NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))


def _large_run(folder: Path) -> None:
    gigabytes = float(_python("-c", _MEASURE, sys.executable, *_analyze(folder, 1_000_000)))
    outcome = "met" if gigabytes <= MOST_GIGABYTES else "SHORT"
    print(f"  peak memory of the process {gigabytes:.2f} GB, limit {MOST_GIGABYTES} GB: {outcome}")
