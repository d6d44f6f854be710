"""Reading a clean CSV of a million rows."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Race
from benchmarks.tables import mixed
from covey.table.read import read_table

N_ROWS = 1_000_000


def races() -> Iterator[Race]:
    table = mixed(N_ROWS, n_numbers=8, n_categories=4, k=6)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        yield _reading("numbers in full, as pandas writes them", table, path)
        yield _reading("an identifier, counts, money and accents", _customers(table), path)
        yield _reading("numbers to three places", table.round(3), path)


def _customers(table: pd.DataFrame) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    own = {
        "id": [f"C{i:07}" for i in rng.permutation(N_ROWS)],
        "age": rng.integers(18, 90, N_ROWS),
        "visits": rng.poisson(4, N_ROWS),
        "spend": rng.lognormal(6, 1, N_ROWS),
        "city": rng.choice(["Zürich", "Oslo", "São Paulo"], N_ROWS),
    }
    return pd.DataFrame(own).join(table.iloc[:, 4:11]).round(2)


def _reading(what: str, table: pd.DataFrame, path: Path) -> Race:
    table.to_csv(path, index=False)
    return Race(
        f"Read a clean CSV, 1,000,000 by 12: {what}",
        ours=lambda: read_table(path),
        peers={"pandas": lambda: pd.read_csv(path)},
        # By default pandas may get the last digit of a long number wrong.
        agree=lambda ours, _: ours.equals(pd.read_csv(path, float_precision="round_trip")),
        target=1 / 1.5,
    )
