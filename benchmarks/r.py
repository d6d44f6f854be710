"""Runs a peer written in R: the `Rscript` on PATH, or the one that RSCRIPT names."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import PeerAbsentError, SelfTimed

_ABSENT = 3
_SCRIPT = """
if (!suppressMessages(require({package}, quietly = TRUE))) quit(status = {absent})
X <- matrix(readBin("x.bin", "double", {size}), ncol = {n_columns}, byrow = TRUE)
seconds <- system.time(answer <- {{ {code} }})[["elapsed"]]
writeBin(c(seconds, as.double(answer)), "answer.bin")
"""


def run_r(package: str, code: str, values: np.ndarray) -> SelfTimed:
    """Time `code`, which sees the matrix `X`, and return its value as a flat array."""
    rscript = os.environ.get("RSCRIPT") or shutil.which("Rscript")
    if not rscript:
        raise PeerAbsentError("no Rscript")
    script = _SCRIPT.format(
        package=package, absent=_ABSENT, size=values.size, n_columns=values.shape[1], code=code
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        values.astype(np.float64).tofile(folder / "x.bin")
        (folder / "peer.R").write_text(script)
        done = subprocess.run([rscript, "peer.R"], cwd=folder, stdout=subprocess.DEVNULL)
        if done.returncode == _ABSENT:
            raise PeerAbsentError(f"R has no {package}")
        done.check_returncode()
        seconds, *answer = np.fromfile(folder / "answer.bin")
    return SelfTimed(np.array(answer), seconds)
