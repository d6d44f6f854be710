"""Writing a CSV of a million rows back with its labels."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Race
from benchmarks.tables import mixed
from covey.table.read import read_source
from covey.table.write import write_labeled

N_ROWS = 1_000_000


def races() -> Iterator[Race]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        mixed(N_ROWS, n_numbers=8, n_categories=4, k=6).round(3).to_csv(path, index=False)
        yield _writing(path, Path(folder, "ours.csv"), Path(folder, "theirs.csv"))


def _writing(path: Path, our_path: Path, their_path: Path) -> Race:
    source = read_source(path)
    rng = np.random.default_rng(0)
    results = pd.DataFrame(
        {"cluster": rng.integers(6, size=N_ROWS), "confidence": rng.random(N_ROWS).round(4)}
    )
    return Race(
        "Write 1,000,000 labelled rows",
        ours=lambda: write_labeled(source, results, our_path),
        peers={"pandas": lambda: source.table.join(results).to_csv(their_path, index=False)},
        agree=lambda *_: pd.read_csv(our_path).equals(pd.read_csv(their_path)),
    )
